"""Standing queries: a decision's tripwire and a metric's queries run again whenever a table that they name changes.

The write that changes a table only marks them, so a slow query holds up no writer and a check outlives a crash.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.core.items import Item
from bot.core.posts import Place
from bot.store.database import Tx
from bot.store.datasets import words_in
from bot.store.schema import decisions, metrics

BATCH = 100  # of each kind, in one round of checks

_CLOCK = re.compile(r"(?i)\b(current_date|current_timestamp|localtimestamp|now\s*\(|today\s*\()")
_TABLES = {"decision": decisions, "metric": metrics}
_QUERIES: dict[str, sa.Select[Any]] = {
    "decision": sa.select(decisions.c.tripwire_sql.label("sql"), sa.null().label("plan_sql")).where(
        decisions.c.tripwire_sql.is_not(None), decisions.c.replaced_by.is_(None)
    ),
    "metric": sa.select(metrics.c.sql, metrics.c.plan_sql).where(metrics.c.sql.is_not(None)),
}


@dataclass(frozen=True)
class Unchecked:
    """The signal that a standing query is waiting to be run."""


@dataclass(frozen=True)
class StandingQuery:
    """A tripwire or a metric."""

    item: Item
    place: Place
    sql: str
    plan_sql: str | None
    unchecked_since: datetime | None
    broken_since: datetime | None

    @property
    def reads_the_clock(self) -> bool:
        """Whether the query uses the current date or time, and so would date an old table's figures to today."""
        return bool(_CLOCK.search(self.sql))

    def reads(self, tables: Collection[str]) -> bool:
        return not words_in(f"{self.sql} {self.plan_sql or ''}").isdisjoint(tables)


async def tables_changed(tx: Tx, chat_id: int, names: Collection[str]) -> set[str]:
    """Mark the queries that read any of these tables. Returns their kinds."""
    marked = set()
    for kind, table in _TABLES.items():
        if due := [each.item.id for each in await _selected(tx, kind, table.c.chat_id == chat_id) if each.reads(names)]:
            await tx.run(table.update().where(table.c.id.in_(due)).values(unchecked_since=tx.now))
            tx.signal(Unchecked())
            marked.add(kind)
    return marked


async def recheck_metrics(tx: Tx, chat_id: int) -> None:
    with_a_query = metrics.update().filter_by(chat_id=chat_id).where(metrics.c.sql.is_not(None))
    if await tx.run(with_a_query.values(unchecked_since=tx.now)):
        tx.signal(Unchecked())


async def due(tx: Tx) -> list[StandingQuery]:
    """The standing queries that are waiting to be run, up to `BATCH` of each kind.

    The column is indexed, and null for all that is done, so history costs nothing.
    """
    found = []
    for kind, table in _TABLES.items():
        found += await _selected(tx, kind, table.c.unchecked_since <= tx.now, BATCH)
    return found


async def settle(tx: Tx, query: StandingQuery, *, broken: bool) -> bool:
    """Record that a query has been run. False if another worker was first, or a newer table is waiting."""
    table = _TABLES[query.item.kind]
    broken_since = (query.broken_since or tx.now) if broken else None
    unchanged = table.update().filter_by(id=query.item.id, unchecked_since=query.unchecked_since)
    return await tx.run(unchanged.values(unchecked_since=None, broken_since=broken_since)) > 0


async def _selected(tx: Tx, kind: str, which: sa.ColumnElement[bool], most: int | None = None) -> list[StandingQuery]:
    table = _TABLES[kind]
    query = _QUERIES[kind].add_columns(*table.c["id", "chat_id", "thread_id", "unchecked_since", "broken_since"])
    return [
        StandingQuery(
            item=Item(kind, row.id),
            place=Place(chat=row.chat_id, thread=row.thread_id),
            sql=row.sql,
            plan_sql=row.plan_sql,
            unchecked_since=row.unchecked_since,
            broken_since=row.broken_since,
        )
        for row in await tx.all(query.where(which).order_by(table.c.unchecked_since, table.c.id).limit(most))
    ]
