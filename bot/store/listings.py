"""The lists on the dashboard's pages. Each is bounded, or read from an index alone."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any

import sqlalchemy as sa

from bot.core.posts import TERMINAL
from bot.store import audit, schema
from bot.store.database import Row, Tx
from bot.store.decisions import Decision, selected
from bot.store.runs import BOOKKEEPING
from bot.store.schema import decisions, forecasts, invocations, runs

FEW = 10


async def chats(tx: Tx) -> list[int]:
    """Every chat that has something to show. Each decision and document has a note."""
    tables = (runs, schema.notes, schema.datasets)
    found = await tx.all(sa.union(*(sa.select(table.c.chat_id).distinct() for table in tables)))
    return sorted(chat_id for (chat_id,) in found)


async def names(tx: Tx) -> dict[int, str]:
    """Of people and groups, where they are known."""
    people = sa.select(schema.members.c.user_id, schema.members.c.name)
    groups = sa.select(schema.group_members.c.chat_id, schema.group_members.c.title)
    return {key: name for key, name in await tx.all(sa.union(people, groups)) if name}


async def name_in(tx: Tx, chat_id: int, user_id: int) -> str:
    """What the person was last called in a group."""
    query = sa.select(runs.c.user_name).where(
        runs.c.user_id == user_id, runs.c.chat_id + 0 == chat_id
    )  # + 0: by person
    return await tx.value(query.order_by(runs.c.created_at.desc()).limit(1)) or ""


async def chat_of(tx: Tx, run_id: int | None) -> int:
    """That run's chat, or the latest run's."""
    query = sa.select(runs.c.chat_id).order_by(runs.c.id.desc()).limit(1)
    return int(await tx.value(query.where(runs.c.id == run_id) if run_id else query) or TERMINAL)


async def concluded(tx: Tx, chat_id: int, most: int, *, multi_seat: bool) -> Sequence[Row]:
    """Newest first."""
    query = runs.select().filter_by(chat_id=chat_id, multi_seat=multi_seat)
    query = query.where(runs.c.conclusion != "", runs.c.format.not_in(BOOKKEEPING))
    return await tx.all(query.order_by(runs.c.id.desc()).limit(most))


async def reviews_due(tx: Tx, chat_id: int, by: date) -> list[Decision]:
    """In order of their days. Of too many, the latest, so that a backlog hides nothing new."""
    query = _of(chat_id).where(decisions.c.outcome.is_(None), decisions.c.replaced_by.is_(None))
    query = query.where(decisions.c.review_on <= by).order_by(decisions.c.review_on.desc())
    return (await selected(tx, query.limit(FEW)))[::-1]


async def tripped(tx: Tx, chat_id: int) -> list[Decision]:
    query = _of(chat_id).where(decisions.c.tripped_at.is_not(None), decisions.c.replaced_by.is_(None))
    return await selected(tx, query.order_by(decisions.c.tripped_at.desc()).limit(FEW))


async def timeline(tx: Tx, chat_id: int, upto: int | None, most: int) -> list[Decision]:
    """Newest first."""
    query = _of(chat_id).order_by(decisions.c.id.desc()).limit(most)
    return await selected(tx, query.where(decisions.c.id <= upto) if upto else query)


async def kin(tx: Tx, chat_id: int, shown: Sequence[Decision]) -> list[Decision]:
    """The decisions that these replaced, and those that replaced them."""
    earlier = decisions.c.replaced_by.in_([each.id for each in shown])
    later = decisions.c.id.in_([each.replaced_by for each in shown if each.replaced_by])
    return await selected(tx, _of(chat_id).where(earlier | later))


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


async def turns(tx: Tx, which: audit.Filter, most: int, skip: int) -> Sequence[Row]:
    """Newest first. The page is found in an index, and only its own rows are read."""
    newest = (invocations.c.invoked_at.desc(), invocations.c.id.desc())
    page = which.query().with_only_columns(invocations.c.id).order_by(*newest).limit(most).offset(skip)
    return await tx.all(invocations.select().where(invocations.c.id.in_(page.correlate(None))).order_by(*newest))


def _of(chat_id: int) -> sa.Select[Any]:
    return decisions.select().where(decisions.c.chat_id == chat_id)
