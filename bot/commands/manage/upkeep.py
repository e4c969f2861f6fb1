"""Duties that keep an installation tidy."""

import asyncio
from datetime import timedelta

import structlog

from bot.core.language import _, speaking
from bot.core.posts import Post
from bot.routing.event import Services
from bot.routing.routes import Duty, Routes
from bot.runs import lifecycle
from bot.store import backups, chats, pruning, runs

log = structlog.get_logger()
routes = Routes()

PATIENCE = timedelta(hours=24)


async def tick(services: Services) -> None:
    for duty in services.routes.duties:
        await _do(services, duty)


async def stand_by(services: Services, signal: type, duty: Duty) -> None:
    """Do a duty as soon as this process gives the signal, rather than at the next minute."""
    given = asyncio.Event()
    services.db.listen(signal, lambda heard: given.set())
    while await given.wait():
        given.clear()
        await _do(services, duty)


async def _do(services: Services, duty: Duty) -> None:
    try:
        await duty(services)
    except Exception:  # the others still run, and this one gets another go in a minute
        log.exception("a duty failed", duty=duty.__name__)


@routes.duty
async def end_stale_waits(services: Services) -> None:
    async with services.db.read() as tx:
        stale = [run for run in await runs.having(tx, ["waiting"]) if tx.now - run.changed_at > PATIENCE]
    for run in stale:
        async with services.db.write() as tx:
            if await runs.get(tx, run.id, lock=True) == run:
                await lifecycle.cancel(tx, run)
                with speaking(await chats.language(tx, run.chat_id)):
                    text = _("Run {run} waited a day for an answer, and is cancelled.", run=run.id)
                await lifecycle.tell(tx, run, Post(text=text))


@routes.duty
async def prune(services: Services) -> None:
    async with services.db.write() as tx:
        await pruning.prune(tx)
    backups.remove_old(services.db.url, tx.now)
