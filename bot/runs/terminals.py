"""Runs that a terminal carries out in its own process, and that end when it does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from bot.core.posts import LOCAL_CHATS
from bot.runs import lifecycle
from bot.runs.heartbeat import Heartbeat
from bot.runs.services import RunServices
from bot.store import runs, workers
from bot.store.database import Database
from bot.store.outages import until_available

UNCLAIMED = timedelta(seconds=30)


@until_available
async def release_dead_terminals(db: Database, turn_status: str = "interrupted") -> None:
    """Cancel the open runs whose terminal has gone, and so free their holds."""
    async with db.read() as tx:
        here = [run for chat_id in LOCAL_CHATS for run in await runs.having(tx, runs.OPEN, chat_id)]
        alive = await workers.alive(tx) if here else set()
    for orphan in here:
        newly_queued = not orphan.worker and tx.now - orphan.changed_at <= UNCLAIMED
        if orphan.worker in alive or newly_queued:
            continue
        async with db.write() as tx:
            await lifecycle.cancel_if_open(tx, orphan.id, turn_status)


@asynccontextmanager
async def attending(services: RunServices) -> AsyncIterator[str]:
    """Make this process a worker, and yield its id. A run that it leaves open is cancelled, freeing its hold."""
    heartbeat = Heartbeat(services.db, services.settings.council_worker_timeout_seconds, sends=False)
    await heartbeat.beat()  # once: someone at a terminal wants the error, not a wait
    beating = asyncio.create_task(heartbeat.keep_beating())
    try:
        await release_dead_terminals(services.db)
        yield heartbeat.id
    finally:  # also after Ctrl-C
        beating.cancel()
        await heartbeat.leave()
        await release_dead_terminals(services.db, "cancelled")
