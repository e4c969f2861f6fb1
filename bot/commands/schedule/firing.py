"""Hands each entry that has come due to its kind's handler, as if its author had just asked."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

import structlog

from bot.commands.manage.members import standing
from bot.core.errors import UserError
from bot.core.language import _, speaking
from bot.core.posts import Post, literal
from bot.routing.event import AlreadyHandled, Event, Services
from bot.routing.incoming import Incoming, Person
from bot.routing.routes import Routes
from bot.runs.gates import TurnedAway
from bot.schedule.repeats import MORNING, Repeat
from bot.store import chats, groups, schedule
from bot.store.database import Tx
from bot.store.outages import DatabaseDown
from bot.store.schedule import Entry

log = structlog.get_logger()
routes = Routes()

CHATS_AT_ONCE = 10
WAKING_HOURS = range(9, 22)


@routes.duty
async def fire_what_is_due(services: Services) -> None:
    """Fire the due entries: each chat's in order, and the chats concurrently, since one may wait for a slow link."""
    by_chat = defaultdict(list)
    for entry in await services.db.look(schedule.due):
        by_chat[entry.place.chat].append(entry)
    room = asyncio.Semaphore(CHATS_AT_ONCE)

    async def fire_in_order(entries: Sequence[Entry]) -> None:
        async with room:
            for entry in entries:
                with suppress(AlreadyHandled, DatabaseDown):  # it is another worker's, or still due in a minute
                    await _fire(services, entry)

    await asyncio.gather(*map(fire_in_order, by_chat.values()))


async def put_off_until_morning(tx: Tx, entry: Entry) -> bool:
    """If it is night, move the entry to the next morning and return True, since nobody asked for it at this hour."""
    if tx.now.hour in WAKING_HOURS:
        return False
    await schedule.update(tx, entry.id, due_at=next_morning(tx))
    return True


def next_morning(tx: Tx) -> datetime:
    return Repeat.daily(MORNING, tx.today).next_after(tx.now)


async def _fire(services: Services, entry: Entry) -> None:
    async with services.db.read() as tx:
        language, owner = await chats.language(tx, entry.place.chat), await standing(tx, services, entry.user_id)
        is_there = not entry.personal or await services.groups.has(tx, entry.place.chat, entry.user_id)
    if not is_there:
        await services.db.transact(groups.leave, entry.place.chat, entry.user_id)
        return
    if entry.personal and owner is None:
        await services.db.transact(schedule.end_those_of, entry.user_id)
        return
    # The rate limit goes by `sent_at`, so what was missed during an outage does not count as asked all at once.
    incoming = Incoming(place=entry.place, person=Person(id=entry.user_id, name=entry.user_name), sent_at=entry.due_at)
    event = Event(services, incoming, owner=bool(owner), once=[partial(_claim, entry=entry)])
    with speaking(language):
        complaint = await _attempt(event, entry)
        if complaint or event.once:
            event.with_commit = []
            await event.reply(*([Post(text=f"⚠️ {literal(complaint)}", ring=True)] if complaint else []))


async def _claim(tx: Tx, entry: Entry) -> None:
    if not await schedule.claim(tx, entry):
        raise AlreadyHandled


async def _attempt(event: Event, entry: Entry) -> str | None:
    """Run the entry's handler, and return the error to tell the chat, if any."""
    try:
        await event.services.routes.entries[entry.kind](event, entry)
    except TurnedAway as refusal:
        await event.turn_away(refusal)
    except UserError as error:
        return str(error)
    except (DatabaseDown, AlreadyHandled):
        raise
    except Exception:
        log.exception("an entry of the schedule failed", kind=entry.kind)
        return _("Something that was due now went wrong in the bot, and its log says what.")
    return None
