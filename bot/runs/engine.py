"""Queues, recovery and the schedule. The one module that knows DBOS.

DBOS replays steps by position, which parallel turns would confuse. So a workflow here is one step
that runs a format from the top, and the checkpoints, by name, are in our own tables.
"""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import structlog
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID

from bot.posts import TERMINAL
from bot.runs.lifecycle import Cancelled, Queued
from bot.runs.presence import Presence, release_dead_terminals
from bot.runs.runner import Runner
from bot.store import runs, workers
from bot.store.database import Database, wall_clock
from bot.store.runs import Run

log = structlog.get_logger()

FLOOR, SINGLE = "floor", "single"  # one multi-seat run at a time in each place; single turns never wait
AT_ONCE = 500
VERSION = "1"  # constant, or a deploy would strand the runs in flight
KEPT = timedelta(days=1)


class Engine:
    def __init__(self, db: Database, runner: Runner, presence: Presence, tick: Callable[[], Awaitable[None]]) -> None:
        self._db, self._runner, self._presence, self._tick = db, runner, presence, tick
        self._orders: asyncio.Queue[Queued | Cancelled] = asyncio.Queue()
        self._busy: set[asyncio.Task[Any] | None] = set()
        db.listen(Queued, self._orders.put_nowait)
        db.listen(Cancelled, self._orders.put_nowait)

    @asynccontextmanager
    async def launched(self) -> AsyncIterator[None]:
        logging.getLogger("dbos").addHandler(logging.NullHandler())  # or it adds a handler that redacts nothing
        DBOS(config=self._config())
        try:
            tick = self._register()
            DBOS.launch()  # on the running loop, so that workflows run on it too
            await DBOS.register_queue_async(FLOOR, partition_concurrency=1, worker_concurrency=AT_ONCE)
            await DBOS.register_queue_async(SINGLE, worker_concurrency=AT_ONCE)
            await DBOS.apply_schedules_async([{"schedule_name": "tick", "workflow_fn": tick, "schedule": "* * * * *"}])
            yield
        finally:
            # Destroyed first, DBOS records nothing of the cancellation, and the runs stay pending for the next start.
            await _in_own_thread(lambda: DBOS.destroy(destroy_registry=True))
            for task in filter(None, busy := list(self._busy)):
                task.cancel()
            await asyncio.gather(*filter(None, busy), return_exceptions=True)

    async def take_orders(self) -> None:
        while True:
            order = await self._orders.get()
            try:
                if isinstance(order, Queued):
                    await self._enqueue(order.run)
                else:
                    await DBOS.cancel_workflow_async(_workflow_id(order.run))
                    DBOS.wake_queue(FLOOR)
            except Exception as error:  # the sweep enqueues it, and a cancelled run is fenced off anyway
                log.warning("the engine missed an order", run_id=order.run.id, cause=str(error))

    async def keep_sweeping(self) -> None:
        while True:
            try:
                await self._sweep()
            except Exception as error:
                log.warning("the sweep failed", cause=str(error))
            await asyncio.sleep(self._presence.interval)

    async def _sweep(self) -> None:
        """Take over from dead workers, and enqueue runs whose process died between admitting and enqueueing them."""
        await release_dead_terminals(self._db)
        flows = await DBOS.list_workflows_async(status=["PENDING", "ENQUEUED"], load_input=False, load_output=False)
        async with self._db.read() as tx:
            active, alive = await runs.having(tx, runs.ACTIVE), await workers.alive(tx)
        if dead := {flow.executor_id for flow in flows if flow.status == "PENDING" and flow.executor_id} - alive:
            log.info("taking over", workers=sorted(dead))
            await DBOS.recover_workflows_async(sorted(dead))
            for queue in (FLOOR, SINGLE):
                DBOS.wake_queue(queue)
        known = {flow.workflow_id for flow in flows}
        for run in active:
            if run.chat_id != TERMINAL and _workflow_id(run) not in known:
                await self._enqueue(run)

    async def _enqueue(self, run: Run) -> None:
        queue, place = (FLOOR, f"{run.chat_id}/{run.thread_id}") if run.multi_seat else (SINGLE, None)
        with SetWorkflowID(_workflow_id(run)), SetEnqueueOptions(queue_partition_key=place):
            await DBOS.enqueue_workflow_async(queue, self._workflow, run.id, run.ticket)
        DBOS.wake_queue(queue)

    def _register(self) -> Callable[[datetime, Any], Coroutine[Any, Any, None]]:
        @DBOS.step(name="pass", preemptible=True)
        async def one_pass(run_id: int, ticket: int) -> None:
            await self._tracked(self._runner.run(run_id, ticket))

        @DBOS.workflow(name="run")
        async def run(run_id: int, ticket: int) -> None:
            await one_pass(run_id, ticket)

        @DBOS.step(name="duties")
        async def duties() -> None:
            await self._tracked(self._tick())

        @DBOS.workflow(name="tick")
        async def tick(due: datetime, context: Any) -> None:
            await duties()
            old = await DBOS.list_workflows_async(
                status=["SUCCESS", "ERROR", "CANCELLED"],
                end_time=(wall_clock() - KEPT).isoformat(),
                limit=1000,
                load_input=False,
                load_output=False,
            )
            if old:
                await DBOS.delete_workflows_async([flow.workflow_id for flow in old])

        self._workflow = run
        return tick

    async def _tracked(self, work: Awaitable[None]) -> None:
        self._busy.add(task := asyncio.current_task())
        try:
            await work
        finally:
            self._busy.discard(task)

    def _config(self) -> DBOSConfig:
        url = self._db.url
        if not self._db.postgres:  # a file of its own, so that its writes never queue behind ours
            url = url.set(database=str(Path(url.database or "").with_suffix(".engine.db")))
            with closing(sqlite3.connect(str(url.database))) as connection:
                connection.execute("PRAGMA journal_mode=WAL")
        return {
            "name": "council",
            "system_database_url": url.render_as_string(hide_password=False),
            "sys_db_pool_size": 5,
            "application_version": VERSION,
            "executor_id": self._presence.id,
            "serializer": DBOSPortableJSONSerializer(),
            "enable_otlp": False,
            "max_executor_threads": 32,
            "log_level": "WARNING",
        }


def _workflow_id(run: Run) -> str:
    return f"run-{run.id}-{run.ticket}-{run.created_at.timestamp():.0f}"


async def _in_own_thread(work: Callable[[], None]) -> None:
    """DBOS has made its own pool the loop's default, and is about to shut it down."""
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor())
    await asyncio.to_thread(work)
