"""Queues, recovery and the schedule. The one module that knows DBOS.

DBOS replays steps by position, which parallel turns would confuse. So a workflow here is one step
that runs a format from the top, and the checkpoints, by name, are in our own tables.
"""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import structlog
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID, WorkflowStatus
from dbos import error as dbos_error

from bot.core.posts import LOCAL_CHATS
from bot.runs import lifecycle
from bot.runs.heartbeat import Heartbeat
from bot.runs.lifecycle import Cancelled, Queued
from bot.runs.runner import Runner
from bot.runs.terminals import release_dead_terminals
from bot.store import home, postgres, runs, workers
from bot.store.database import Database, wall_clock
from bot.store.runs import Run

log = structlog.get_logger()

MULTI_SEAT, SINGLE = "floor", "single"  # one multi-seat run at a time in each place; single turns never wait
AT_ONCE = 500
VERSION = "1"  # constant, or a deploy would strand the runs in flight
SCHEDULE = "* * * * *"
STALLED = 20  # seconds
KEPT = timedelta(days=1)
LIVE, ENDED = ["PENDING", "ENQUEUED"], ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class Engine:
    """Sees that each queued run is taken by one worker, and that the minute's duties are done."""

    def __init__(self, db: Database, runner: Runner, heartbeat: Heartbeat, tick: Callable[[], Awaitable[None]]) -> None:
        self._db, self._runner, self._heartbeat, self._tick = db, runner, heartbeat, tick
        self._orders: asyncio.Queue[Queued | Cancelled] = asyncio.Queue()
        self._busy: dict[asyncio.Task[Any] | None, int | None] = {}  # each task's run
        self._swept = time.monotonic()
        self._idle_since: dict[str, float] = {}  # of workflows that are ours, and are not running
        db.listen(Queued, self._orders.put_nowait)
        db.listen(Cancelled, self._orders.put_nowait)

    def trouble(self) -> str | None:
        stalled = time.monotonic() - self._swept > self._heartbeat.interval + STALLED
        return "The queue of runs is not moving." if stalled else None

    @asynccontextmanager
    async def launched(self) -> AsyncIterator[None]:
        logging.getLogger("dbos").addHandler(logging.NullHandler())  # or it adds a handler that redacts nothing
        logging.getLogger("dbos").addFilter(_is_news)
        config = self._config()
        DBOS(config=config)
        try:
            tick = self._register()
            DBOS.launch()  # on the running loop, so that workflows run on it too
            await DBOS.register_queue_async(MULTI_SEAT, partition_concurrency=1, worker_concurrency=AT_ONCE)
            await DBOS.register_queue_async(SINGLE, worker_concurrency=AT_ONCE)
            await DBOS.apply_schedules_async([{"schedule_name": "tick", "workflow_fn": tick, "schedule": SCHEDULE}])
            yield
        finally:
            # Destroyed first, DBOS records nothing of the cancellation, and the runs stay pending for the next start.
            await _in_own_thread(lambda: DBOS.destroy(destroy_registry=True))
            busy = [task for task in self._busy if task]
            for task in busy:
                task.cancel()
            await asyncio.gather(*busy, return_exceptions=True)
            if connections := config.get("system_database_engine"):
                connections.dispose()

    async def take_orders(self) -> None:
        while True:
            order = await self._orders.get()
            try:
                if isinstance(order, Queued):
                    await self._enqueue(order.run)
                else:
                    await DBOS.cancel_workflow_async(_workflow_id(order.run))
                    DBOS.wake_queue(MULTI_SEAT)
            except Exception as error:  # the sweep enqueues it, and a cancelled run is fenced off anyway
                log.warning("the engine missed an order", run_id=order.run.id, cause=str(error))

    async def keep_sweeping(self) -> None:
        while True:
            try:
                await self._sweep()
                self._swept = time.monotonic()
            except Exception as error:
                log.warning("the sweep failed", cause=str(error))
            await asyncio.sleep(self._heartbeat.interval)

    async def _sweep(self) -> None:
        """Take over from dead workers, and see that every active run has a workflow."""
        await release_dead_terminals(self._db)
        flows = await _flows(status=LIVE)
        async with self._db.read() as tx:
            active, others = await runs.having(tx, runs.ACTIVE), await workers.alive(tx) - {self._heartbeat.id}
        executors = {flow.executor_id for flow in flows if flow.status == "PENDING" and flow.executor_id}
        if dead := sorted(executors - others - {self._heartbeat.id}):
            log.info("taking over", workers=dead)
            await DBOS.recover_workflows_async(dead)
            for queue in (MULTI_SEAT, SINGLE):
                DBOS.wake_queue(queue)
        await self._end_stalled(flows)
        known = {flow.workflow_id for flow in flows}
        for run in active:
            elsewhere = run.chat_id in LOCAL_CHATS or (run.status == "running" and run.worker in others)
            if not elsewhere and _workflow_id(run) not in known and run.id not in self._busy.values():
                await self._rescue(run)

    async def _end_stalled(self, flows: list[WorkflowStatus]) -> None:
        """Cancel this worker's workflows that have been pending too long with nothing running.

        One that could not record its start or end, as on a full disk, would block its queue for ever.
        """
        now, running = time.monotonic(), tuple(f"run-{run_id}-" for run_id in self._busy.values())
        ours = [
            flow
            for flow in flows
            if (flow.name, flow.status, flow.executor_id) == ("run", "PENDING", self._heartbeat.id)
        ]
        idle = [flow.workflow_id for flow in ours if not flow.workflow_id.startswith(running)]
        self._idle_since = {workflow_id: self._idle_since.get(workflow_id, now) for workflow_id in idle}
        for workflow_id, since in self._idle_since.items():
            if now - since > STALLED:
                log.warning("ending a stalled workflow", workflow=workflow_id)
                await DBOS.cancel_workflow_async(workflow_id)

    async def _rescue(self, run: Run) -> None:
        """Enqueue an active run that has no live workflow, as after a crash between admitting and enqueueing it."""
        if all(flow.status in LIVE for flow in await _flows(workflow_ids=[_workflow_id(run)])):
            await self._enqueue(run)
            return
        async with self._db.write() as tx:
            if await runs.get(tx, run.id, lock=True) == run:
                log.warning("queueing a run again", run_id=run.id)
                await lifecycle.queue(tx, run)

    async def _enqueue(self, run: Run) -> None:
        queue, place = (MULTI_SEAT, f"{run.chat_id}/{run.thread_id}") if run.multi_seat else (SINGLE, None)
        with SetWorkflowID(_workflow_id(run)), SetEnqueueOptions(queue_partition_key=place):
            await DBOS.enqueue_workflow_async(queue, self._workflow, run.id, run.ticket)
        DBOS.wake_queue(queue)

    def _register(self) -> Callable[[datetime, Any], Coroutine[Any, Any, None]]:
        @DBOS.step(name="pass", preemptible=True)
        async def one_pass(run_id: int, ticket: int) -> None:
            await self._tracked(self._runner.run(run_id, ticket), run_id)

        @DBOS.workflow(name="run")
        async def run(run_id: int, ticket: int) -> None:
            await one_pass(run_id, ticket)

        @DBOS.step(name="duties")
        async def duties() -> None:
            await self._tracked(self._tick())
            if old := await _flows(status=ENDED, end_time=(wall_clock() - KEPT).isoformat(), limit=1000):
                await DBOS.delete_workflows_async([flow.workflow_id for flow in old])

        @DBOS.workflow(name="tick")
        async def tick(due: datetime, context: Any) -> None:
            await duties()

        self._workflow = run
        return tick

    async def _tracked(self, work: Awaitable[None], run_id: int | None = None) -> None:
        task = asyncio.current_task()
        self._busy[task] = run_id
        try:
            await work
        finally:
            del self._busy[task]

    def _config(self) -> DBOSConfig:
        config: DBOSConfig = {
            "name": "council",
            "use_listen_notify": False,  # nothing here waits for a message, and a pooler would not deliver one
            "application_version": VERSION,
            "executor_id": self._heartbeat.id,
            "serializer": DBOSPortableJSONSerializer(),
            "enable_otlp": False,
            "max_executor_threads": 32,
            "log_level": "WARNING",
        }
        if self._db.postgres:
            config["system_database_engine"] = postgres.open_blocking(self._db.url)
            return config
        file = home.engine_file(Path(self._db.url.database or ""))
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        config["system_database_url"], config["sys_db_pool_size"] = str(self._db.url.set(database=str(file))), 5
        return config


def _is_news(record: logging.LogRecord) -> bool:
    """Whether a DBOS log record is worth keeping. It logs each /cancel as an error, with a traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], dbos_error.DBOSAwaitedWorkflowCancelledError))


async def _flows(**which: Any) -> list[WorkflowStatus]:
    return await DBOS.list_workflows_async(load_input=False, load_output=False, **which)


def _workflow_id(run: Run) -> str:
    return f"run-{run.id}-{run.ticket}-{run.created_at.timestamp():.0f}"


async def _in_own_thread(work: Callable[[], None]) -> None:
    """Run `work` in a fresh thread pool, since DBOS made its own the loop's default and is about to shut it down."""
    loop = asyncio.get_running_loop()
    loop.set_default_executor(ThreadPoolExecutor())
    await asyncio.to_thread(work)
