"""The lists on the dashboard's pages. Each comes a page at a time, with its count."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.core.posts import TERMINAL
from bot.store import audit, schema
from bot.store.database import Row, Tx
from bot.store.decisions import Decision, selected
from bot.store.paging import Listing, page, page_of
from bot.store.runs import BOOKKEEPING
from bot.store.schedule import LISTED, Entry
from bot.store.schema import decisions, forecasts, invocations, notes, runs, schedule

NOTICE = timedelta(days=7)  # that a review gets


async def chats(tx: Tx) -> list[int]:
    """Every chat that has something to show. Each decision and document has a note."""
    tables = (runs, schema.notes, schema.datasets)
    found = await tx.all(sa.union(*(sa.select(table.c.chat_id).distinct() for table in tables)))
    return sorted(chat_id for (chat_id,) in found)


async def names(tx: Tx) -> dict[int, str]:
    """The names of people and groups, by id, where they are known."""
    people = sa.select(schema.members.c.user_id, schema.members.c.name)
    groups = sa.select(schema.group_members.c.chat_id, schema.group_members.c.title)
    private = sa.select(schema.chats.c.chat_id, schema.chats.c.settings["name"].as_string())
    return {key: name for query in (people, groups, private) for key, name in await tx.all(query) if name}


async def name_in(tx: Tx, chat_id: int, user_id: int) -> str:
    """What the person was last called in a group."""
    query = sa.select(runs.c.user_name).where(
        runs.c.user_id == user_id, runs.c.chat_id + 0 == chat_id
    )  # + 0: by person
    return await tx.value(query.order_by(runs.c.created_at.desc()).limit(1)) or ""


async def chat_of(tx: Tx, run_id: int | None) -> int:
    """The chat of the given run or, with none, of the latest. The terminal's if there is no such run."""
    query = sa.select(runs.c.chat_id).order_by(runs.c.id.desc()).limit(1)
    return int(await tx.value(query.where(runs.c.id == run_id) if run_id else query) or TERMINAL)


async def ended(tx: Tx, chat_id: int, size: int, upto: int | None, *, multi_seat: bool | None) -> Listing[Row]:
    """A page of the chat's runs, latest to end first. With `multi_seat`, only completed ones of that kind."""
    query = sa.select(*(column for column in runs.c if column.name not in ("conclusion", "pause")))
    query = query.where(runs.c.chat_id == chat_id)
    if multi_seat is not None:
        query = query.where(runs.c.multi_seat == multi_seat, runs.c.format.not_in(BOOKKEEPING))
        query = query.where(runs.c.status == "completed", runs.c.question != "")
    return await page(tx, query, size, upto, by=sa.func.coalesce(runs.c.finished_at, runs.c.created_at))


async def timeline(tx: Tx, chat_id: int, size: int, upto: int | None = None) -> Listing[Decision]:
    """A page of the chat's decisions, newest first."""
    return await _decisions(tx, await page(tx, _ids(chat_id), size, upto))


async def reviews_due(tx: Tx, chat_id: int, size: int, upto: int | None = None) -> Listing[Decision]:
    """A page of the open decisions whose review is due or near, the longest overdue first."""
    query = _ids(chat_id).where(decisions.c.outcome.is_(None), decisions.c.replaced_by.is_(None))
    query = query.where(decisions.c.review_on <= tx.today + NOTICE)
    return await _decisions(tx, await page(tx, query, size, upto, by=decisions.c.review_on, ascending=True))


async def tripped(tx: Tx, chat_id: int, size: int, upto: int | None = None) -> Listing[Decision]:
    query = _ids(chat_id).where(decisions.c.tripped_at.is_not(None), decisions.c.replaced_by.is_(None))
    return await _decisions(tx, await page(tx, query, size, upto, by=decisions.c.tripped_at))


async def scheduled(tx: Tx, chat_id: int, size: int, upto: int | None) -> Listing[Entry]:
    """A page of the chat's scheduled entries, the soonest first."""
    query = schedule.select().filter_by(chat_id=chat_id).where(schedule.c.kind.in_(LISTED))
    query = query.where(schedule.c.due_at.is_not(None))
    coming = await page(tx, query, size, upto, by=schedule.c.due_at, ascending=True)
    return coming.of([Entry.of(tx, row) for row in coming.rows])


async def founders_notes(tx: Tx, chat_id: int, size: int, upto: int | None) -> Listing[Row]:
    return await page(tx, notes.select().filter_by(chat_id=chat_id, kind="note"), size, upto)


async def notes_among(tx: Tx, ids: Collection[int], size: int, upto: int | None) -> Listing[Row]:
    """A page of the notes with these ids, newest first."""
    found = page_of(sorted(ids, reverse=True), int, size, upto)
    return found.of(await tx.all(notes.select().where(notes.c.id.in_(found.rows)).order_by(notes.c.id.desc())))


async def kin(tx: Tx, chat_id: int, shown: Sequence[Decision]) -> list[Decision]:
    """The decisions that these replaced, and those that replaced them."""
    earlier = decisions.c.replaced_by.in_([each.id for each in shown])
    later = decisions.c.id.in_([each.replaced_by for each in shown if each.replaced_by])
    return await selected(tx, decisions.select().where(decisions.c.chat_id == chat_id, earlier | later))


async def odds(tx: Tx, shown: Sequence[Decision]) -> dict[int, list[Row]]:
    """The probabilities by decision, advisers first. A sealed one has no percentage."""
    sealed = forecasts.c.human & forecasts.c.decision_id.in_([each.id for each in shown if each.sealed])
    percent = sa.case((~sealed, forecasts.c.percent)).label("shown")
    query = sa.select(forecasts.c.decision_id, forecasts.c.name, forecasts.c.human, percent)
    query = query.where(forecasts.c.decision_id.in_([each.id for each in shown]))
    given = defaultdict(list)
    for row in await tx.all(query.order_by(forecasts.c.human, percent.desc(), forecasts.c.name)):
        given[row.decision_id].append(row)
    return given


async def turns(tx: Tx, which: audit.Filter, size: int, upto: int | None) -> Listing[Row]:
    """A page of the turns that match a filter, newest first."""
    return await page(tx, which.query(), size, upto, by=invocations.c.invoked_at)


async def turn_at(tx: Tx, which: audit.Filter, place: int) -> int | None:
    """The id of the turn that has so many newer ones, for an address that names a page by its number."""
    newest = (invocations.c.invoked_at.desc(), invocations.c.id.desc())
    row = await tx.first(which.query().with_only_columns(invocations.c.id).order_by(*newest).offset(place).limit(1))
    return row.id if row else None


async def _decisions(tx: Tx, ids: Listing[Row]) -> Listing[Decision]:
    query = decisions.select().where(decisions.c.id.in_([row.id for row in ids.rows]))
    found = {decision.id: decision for decision in await selected(tx, query)}
    return ids.of([found[row.id] for row in ids.rows if row.id in found])


def _ids(chat_id: int) -> sa.Select[Any]:
    return sa.select(decisions.c.id).where(decisions.c.chat_id == chat_id)
