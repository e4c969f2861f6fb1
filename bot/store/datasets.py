"""The tables of each uploaded spreadsheet, kept as Parquet in the database so that every worker has them.

The versions of one table share a `lineage`. Every name that any of them has had means the current one.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import sqlalchemy as sa

from bot.core.posts import paragraphs
from bot.store.database import Row, Tx
from bot.store.schema import datasets, uploads
from bot.store.uploads import Version

HISTORY = "_history"  # after a table's name: the rows of all its versions


@dataclass(frozen=True)
class Dataset:
    """A table that has been read, with its rows."""

    name: str
    summary: str  # what seats are told: a headline, then columns, types and first rows
    parquet: bytes = field(repr=False)
    displayed: str = ""  # its sheet as the founder sees it, where the summary does not say it all
    source: str = ""  # the file's name
    latest: date | None = None  # in its first column of dates
    conventions: Sequence[str] = ()  # such as "day first", where its cells leave no doubt
    digest: str = ""  # of the file's name and bytes
    workbook: bytes | None = field(default=None, repr=False)  # the file as it was sent, unless it is text
    outline: str = ""  # of that file, if it is a financial model
    changes: str = ""  # to that model, since the version that it replaces

    @property
    def in_full(self) -> str:
        return paragraphs(self.summary, self.displayed)


@dataclass(frozen=True)
class Listed:
    """A kept table without its rows."""

    id: int
    lineage: str
    name: str
    summary: str
    latest: date | None
    conventions: Sequence[str]
    upload_id: int
    series: str
    source: str
    follows: str | None  # the series whose next export it is, until someone says what to do with it
    stored_at: datetime
    current: bool
    uploads: tuple[int, ...]  # all that it has rows of, oldest first: more than one after an append

    @property
    def headline(self) -> str:
        return self.summary.partition("\n")[0]


_JOINED = datasets.join(uploads)
_PLACES = sa.select(datasets.c.id, datasets.c.lineage, datasets.c.upload_id, uploads.c.series).select_from(_JOINED)
_DETAILS = sa.select(
    *datasets.c["id", "lineage", "name", "summary", "latest", "conventions", "upload_id", "joined_summary"],
    *uploads.c["series", "follows", "stored_at", "current"],
    uploads.c.name.label("source"),
).select_from(_JOINED)
_PARTS = sa.select(
    *datasets.c["upload_id", "summary", "key_column", "parquet"],
    *uploads.c["stored_at", "doubted"],
    uploads.c.name.label("source"),
).select_from(_JOINED)


def words_in(sql: str) -> set[str]:
    """The words of a query, in lower case: all that could be a table's name."""
    return set(re.findall(r"(?:\w|[^\0-\x7f\s])+", sql.lower()))


async def add(tx: Tx, version: Version, dataset: Dataset, name: str, lineage: str) -> None:
    content = {part: getattr(dataset, part) for part in ("summary", "displayed", "parquet", "latest", "conventions")}
    place = {"chat_id": version.chat_id, "upload_id": version.id, "lineage": lineage, "name": name}
    await tx.run(datasets.insert().values(place | content))


async def listed(tx: Tx, chat_id: int, versions: Collection[int] = ()) -> list[Listed]:
    """The current tables, newest first. The uploads in `versions` take the place of their files' current ones."""
    in_chat = _PLACES.where(uploads.c.chat_id == chat_id).order_by(uploads.c.rank)
    chosen = await tx.all(in_chat.where(uploads.c.id.in_(versions))) if versions else ()
    replaced = {row.series for row in chosen}
    current = [row for row in await tx.all(in_chat.where(uploads.c.current == sa.true())) if row.series not in replaced]
    return await _described(tx, [*current, *chosen])


async def of_upload(tx: Tx, upload_id: int) -> list[Listed]:
    """An upload's own tables, without any that it is appended to."""
    return await _described(tx, await tx.all(_PLACES.where(uploads.c.id == upload_id)))


async def as_of(tx: Tx, version: Version) -> list[Listed]:
    """A file's tables as they stood when this version was current."""
    stack = (uploads.c.series == version.series) & (uploads.c.rank <= version.rank)
    base = await tx.value(sa.select(sa.func.max(uploads.c.rank)).where(stack, ~uploads.c.appended))
    return await _described(tx, await tx.all(_PLACES.where(stack, uploads.c.rank >= base).order_by(uploads.c.rank)))


async def last_of(tx: Tx, chat_id: int, lineage: str) -> Listed:
    """The newest version of a table, current or not."""
    query = _PLACES.where(datasets.c.chat_id == chat_id, datasets.c.lineage == lineage).order_by(datasets.c.id.desc())
    return (await _described(tx, await tx.all(query.limit(1))))[0]


async def names(tx: Tx, chat_id: int) -> dict[str, str]:
    """Every name that a table of the chat has had, and its lineage."""
    query = sa.select(datasets.c.lineage, datasets.c.name, datasets.c.alias).filter_by(chat_id=chat_id).distinct()
    return {name: lineage for lineage, *known_as in await tx.all(query) for name in known_as if name}


async def lineages(tx: Tx, series: str) -> set[str]:
    """The tables that any version of a file has had."""
    query = sa.select(datasets.c.lineage).select_from(_JOINED).where(uploads.c.series == series).distinct()
    return {row.lineage for row in await tx.all(query)}


async def with_history(tx: Tx, chat_id: int) -> set[str]:
    """The lineages that have rows besides their current ones."""
    query = sa.select(datasets.c.lineage).select_from(_JOINED).where(uploads.c.chat_id == chat_id).distinct()
    return {row.lineage for row in await tx.all(query.where(~uploads.c.current | uploads.c.appended))}


async def displayed(tx: Tx, table: Listed) -> str:
    return str(await tx.value(sa.select(datasets.c.displayed).filter_by(id=table.id)) or "")


async def in_full(tx: Tx, table: Listed) -> str:
    return paragraphs(table.summary, await displayed(tx, table) if len(table.uploads) == 1 else "")


async def parts(tx: Tx, table: Listed) -> Sequence[Row]:
    """A table's rows, as one Parquet file for each upload, oldest first."""
    query = _PARTS.where(datasets.c.upload_id.in_(table.uploads), datasets.c.lineage == table.lineage)
    return await tx.all(query.order_by(uploads.c.rank))


async def history(tx: Tx, chat_id: int, lineage: str) -> Sequence[Row]:
    """A table's rows in all its versions, as one Parquet file for each upload, oldest first."""
    query = _PARTS.where(datasets.c.chat_id == chat_id, datasets.c.lineage == lineage)
    return await tx.all(query.order_by(uploads.c.id))


async def bytes_of_history(tx: Tx, chat_id: int, lineage: str) -> int:
    query = sa.select(sa.func.sum(sa.func.length(datasets.c.parquet))).filter_by(chat_id=chat_id, lineage=lineage)
    return int(await tx.value(query) or 0)


async def update(tx: Tx, table: Listed, **values: Any) -> None:
    await tx.run(datasets.update().filter_by(id=table.id).values(values))


async def join(tx: Tx, chat_id: int, table: Listed, lineage: str, name: str) -> None:
    """Make a table a version of another `lineage`, under the given name. Its old name goes on working."""
    await tx.run(datasets.update().filter_by(chat_id=chat_id, lineage=table.lineage).values(lineage=lineage))
    await update(tx, table, name=name, alias=table.name)


async def make_way(tx: Tx, old_chat: int, new_chat: int) -> None:
    """Before one chat's tables move to another, rename those whose names are taken there."""
    taken = list(await names(tx, new_chat))
    for column in (datasets.c.name, datasets.c.alias):
        clashing = datasets.update().filter_by(chat_id=old_chat).where(column.in_(taken))
        await tx.run(clashing.values({column: column + "_before"}))


async def _described(tx: Tx, places: Sequence[Row]) -> list[Listed]:
    stacks = defaultdict(list)
    for place in places:
        stacks[place.lineage].append(place)
    if not stacks:
        return []
    query = _DETAILS.where(datasets.c.id.in_([stack[-1].id for stack in stacks.values()]))
    found = await tx.all(query.order_by(uploads.c.id.desc(), datasets.c.id))
    return [_listed(row, tuple(place.upload_id for place in stacks[row.lineage])) for row in found]


def _listed(row: Row, upload_ids: tuple[int, ...]) -> Listed:
    columns = row._asdict()
    joined = columns.pop("joined_summary")
    if len(upload_ids) > 1:  # the joined summary is dropped when one of the exports is forgotten
        warning = f"The last of {len(upload_ids)} appended exports is described here. A query reads them all."
        columns["summary"] = joined or f"{warning}\n{row.summary}"
    return Listed(**columns, uploads=upload_ids)
