"""The company's numbers.

No value is overwritten. Each belongs to a reading, which is one run of a metric's queries or one figure that was typed,
and a month shows its latest. A reading goes with the file that it was read from, and the value before it shows again.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from bot.core.errors import UserError
from bot.core.items import Item
from bot.core.language import _
from bot.core.metrics import ByMonth, Metric
from bot.core.posts import Place
from bot.store import datasets, items, uploads, watches
from bot.store.database import Row, Tx
from bot.store.schema import metric_readings, metric_values, metrics

MOST_METRICS = 40  # in one chat
LONGEST_NAME = 40  # characters
_VERSIONS_LOOKED_BACK, _VERSIONS_REMEMBERED = 24, 500


async def listed(tx: Tx, chat_id: int) -> Sequence[Row]:
    """The chat's rows of `metrics`, oldest first."""
    return await tx.all(metrics.select().filter_by(chat_id=chat_id).order_by(metrics.c.id))


async def named(tx: Tx, chat_id: int, name: str) -> Row | None:
    return next((row for row in await listed(tx, chat_id) if row.name.casefold() == name.casefold()), None)


async def of_chat(tx: Tx, chat_id: int) -> list[Metric]:
    """Each metric with its values, oldest first."""
    if not (rows := await listed(tx, chat_id)):
        return []
    values = defaultdict(list)
    for value in await _latest(tx, [row.id for row in rows]):
        values[value.metric_id].append(value)
    dead = await watches.dead_tables(tx, chat_id)
    return [_metric(tx, row, values[row.id], dead) for row in rows]


async def get(tx: Tx, chat_id: int, metric_id: int) -> Metric | None:
    return next((metric for metric in await of_chat(tx, chat_id) if metric.id == metric_id), None)


async def sources(tx: Tx, chat_id: int) -> set[Item]:
    """The items that hold what `of_chat` gives."""
    return {item for metric in await of_chat(tx, chat_id) for item in metric.items}


async def check_room(tx: Tx, chat_id: int, name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise UserError(_("A metric's name has room for {most} characters. Shorten it.", most=LONGEST_NAME))
    if len(await listed(tx, chat_id)) >= MOST_METRICS:
        raise UserError(_("A chat has room for {most} metrics. Forget one in /numbers first.", most=MOST_METRICS))


async def add(tx: Tx, place: Place, user_id: int, name: str, **values: Any) -> Row:
    await check_room(tx, place.chat, name)
    values |= {"chat_id": place.chat, "thread_id": place.thread, "user_id": user_id, "created_at": tx.now}
    return await tx.one(metrics.insert().values(name=name, **values).returning(metrics))


async def update(tx: Tx, metric_id: int, **values: Any) -> None:
    await tx.run(metrics.update().filter_by(id=metric_id).values(values))


async def record_typed(tx: Tx, metric: Row, user_id: int, month: date, value: Decimal, *, planned: bool) -> int:
    """Store a value that a person typed for one month, and return the reading's id."""
    return await _add_reading(tx, metric.chat_id, metric.id, user_id, {(planned, month): value})


async def record_read(
    tx: Tx, chat_id: int, metric_id: int, values: ByMonth, read: Collection[Item], *, planned: bool, gaps_only: bool
) -> None:
    """Keep what a query gave, where that differs from what it gave before. So a typed correction stands until then.

    With `gaps_only`, as for an older export, it only fills the months that have no value.
    """
    before = await _latest(tx, [metric_id], typed=gaps_only)
    known = {row.month: Decimal(row.value) for row in before if row.planned == planned}
    new = {month: value for month, value in values.items() if month not in known or not gaps_only}
    if changed := {(planned, month): value for month, value in new.items() if known.get(month) != value}:
        reading_id = await _add_reading(tx, chat_id, metric_id, None, changed)
        await items.link(tx, chat_id, Item("reading", reading_id), read)


async def unread_versions(tx: Tx, chat_id: int, metric_id: int) -> list[int]:
    """The ids of the uploads of a metric's tables that its query has not run on, newest first.

    They came before it was tracked, or too quickly to be read.
    """
    if not (metric := await items.get(tx, chat_id, Item("metric", metric_id))):
        return []
    words, unread = datasets.words_in(metric.sql or ""), []
    lineages = {lineage for name, lineage in (await datasets.names(tx, chat_id)).items() if name in words}
    for series in {table.series for table in await datasets.listed(tx, chat_id) if table.lineage in lineages}:
        versions = await uploads.of_series(tx, series, _VERSIONS_LOOKED_BACK)
        unread += [each.id for each in versions if each.rank and each.id not in metric.versions_read]
    return sorted(unread, reverse=True)


async def versions_read(tx: Tx, metric_id: int) -> set[int]:
    return set(await tx.value(sa.select(metrics.c.versions_read).filter_by(id=metric_id)))


async def mark_read(tx: Tx, metric_id: int, versions: Collection[int]) -> None:
    await update(tx, metric_id, versions_read=sorted(versions)[-_VERSIONS_REMEMBERED:])


async def take_back(tx: Tx, chat_id: int, readings: Collection[int]) -> None:
    """Delete readings, and the metrics that are left with neither a value nor a query."""
    await tx.run(metric_readings.delete().filter_by(chat_id=chat_id).where(metric_readings.c.id.in_(readings)))
    for reading_id in readings:
        await items.unlink(tx, chat_id, Item("reading", reading_id))
    has_values = sa.exists().where(metric_values.c.metric_id == metrics.c.id)
    await tx.run(metrics.delete().filter_by(chat_id=chat_id, sql=None).where(~has_values))


async def withdraw(tx: Tx, chat_id: int, upload: Item) -> None:
    """Take back what was read from a file that has been undone, or that proved not to be the next export."""
    if readings := [each.id for each in await items.made_from(tx, chat_id, [upload]) if each.kind == "reading"]:
        await take_back(tx, chat_id, readings)


async def typed_between(tx: Tx, chat_id: int, first: int, last: int) -> Sequence[Row]:
    typed = metric_readings.select().filter_by(chat_id=chat_id).where(metric_readings.c.user_id.is_not(None))
    return await tx.all(typed.where(metric_readings.c.id.between(first, last)))


async def _add_reading(
    tx: Tx, chat_id: int, metric_id: int, user_id: int | None, values: dict[tuple[bool, date], Decimal]
) -> int:
    insert = metric_readings.insert().values(chat_id=chat_id, metric_id=metric_id, user_id=user_id, taken_at=tx.now)
    reading_id: int = await tx.value(insert.returning(metric_readings.c.id))
    rows = [{"planned": planned, "month": month, "value": f"{value:f}"} for (planned, month), value in values.items()]
    await tx.run(metric_values.insert().values(metric_id=metric_id, reading_id=reading_id), rows)
    return reading_id


async def _latest(tx: Tx, metric_ids: Collection[int], *, typed: bool = True) -> Sequence[Row]:
    """The value that stands for each month."""
    month = metric_values.c["metric_id", "planned", "month"]
    newest = sa.select(*month, sa.func.max(metric_values.c.reading_id).label("reading_id"))
    newest = newest.where(metric_values.c.metric_id.in_(metric_ids)).group_by(*month)
    if not typed:
        newest = newest.join(metric_readings).where(metric_readings.c.user_id.is_(None))
    keys = newest.subquery()
    return await tx.all(
        metric_values.select().join(keys, sa.and_(*(metric_values.c[key.name] == key for key in keys.c)))
    )


def _metric(tx: Tx, row: Row, values: Sequence[Row], dead: dict[str, datetime]) -> Metric:
    tables = {word.removesuffix(datasets.HISTORY) for word in datasets.words_in(row.sql or "")}
    stale = [since for since in (row.broken_since, *map(dead.get, tables)) if since]
    return Metric(
        id=row.id,
        name=row.name,
        unit=row.unit,
        values={each.month: Decimal(each.value) for each in values if not each.planned},
        plan={each.month: Decimal(each.value) for each in values if each.planned},
        stale_since=tx.day_of(min(stale)) if stale else None,
        readings=tuple(sorted({each.reading_id for each in values})),
    )
