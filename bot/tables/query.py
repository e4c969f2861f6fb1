"""Read-only SQL over a chat's tables, and nothing else."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bot.core.isolation import Stopped, isolated
from bot.core.items import Item
from bot.core.text import shorten, storable
from bot.store import datasets
from bot.store.database import Database, Row, Tx
from bot.store.datasets import HISTORY, Listed, words_in
from bot.tables import execution, exports, summary
from bot.tables.appending import Export
from bot.tables.execution import QueryError as QueryError
from bot.tables.execution import QueryTables, UnknownTable
from bot.tables.summary import Column

MAX_ROWS = 200
MAX_CHARACTERS = 500_000
MAX_HISTORY_BYTES = 100 * 2**20  # as Parquet
SECONDS = 15
_CATALOGUE = re.compile(r"information_schema|\b(duckdb|pg|sqlite)_|\bshow\b", re.IGNORECASE)
_NARROW = "Filter or aggregate more, and check that every join has a condition."
_HISTORY_COLUMNS = [Column("_file", "VARCHAR", ""), Column("_version", "INTEGER", ""), Column("_sent", "DATE", "")]


@dataclass(frozen=True)
class QueryResult:
    """The first rows of a query."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    more: bool  # there were rows beyond these
    sources: frozenset[Item] = field(default=frozenset(), compare=False)  # the uploads that it read
    stand_ins: tuple[str, ...] = ()  # the next exports that it read in place of the tables it names
    doubted: bool = False  # it read an older export, or one that its sender may not put in a table's place
    other_spellings: tuple[str, ...] = ()  # of the values that it quotes


class _Loader:
    """Gathers the tables that one query names."""

    def __init__(self, tx: Tx, chat_id: int, kept: Sequence[Listed], stand_ins: dict[str, Listed]) -> None:
        self._tx, self._chat_id, self._stand_ins = tx, chat_id, stand_ins
        self._kept = {table.lineage: table for table in kept}
        self.contents = QueryTables(zone=str(tx.now.tzinfo))
        self.uploads: set[int] = set()
        self.stood_in: list[str] = []
        self.doubted = False

    async def load(self, words: set[str], names: dict[str, str]) -> None:
        for name, lineage in names.items():
            if name in words and lineage in self._kept:
                await self._table(name, self._kept[lineage])
            if name + HISTORY in words and name + HISTORY not in names:
                await self._history(name + HISTORY, lineage)

    async def _table(self, name: str, table: Listed) -> None:
        if table.lineage in self._stand_ins:
            table = self._stand_ins[table.lineage]
            self.stood_in.append(table.name)
        parts = await datasets.parts(self._tx, table)
        self.doubted |= any(part.doubted for part in parts[-1:])
        self.contents.tables[name] = self._read(parts)

    async def _history(self, name: str, lineage: str) -> None:
        if await datasets.bytes_of_history(self._tx, self._chat_id, lineage) > MAX_HISTORY_BYTES:
            raise QueryError(f"{name} is too large to load. The founder can reply to one of its files to ask about it.")
        self.contents.histories[name] = self._read(await datasets.history(self._tx, self._chat_id, lineage))

    def _read(self, parts: Sequence[Row]) -> list[Export]:
        if not parts:
            raise QueryError("One of the tables has just been replaced or forgotten. Try again.")
        self.uploads.update(part.upload_id for part in parts)
        return exports_of(self._tx, parts)

    async def catalogue(self) -> None:
        """Add the other tables, with no rows."""
        listed = {table.name: (table, summary.columns(table.summary)) for table in self._kept.values()}
        for lineage in await datasets.with_history(self._tx, self._chat_id):
            table = self._kept.get(lineage) or await datasets.last_of(self._tx, self._chat_id, lineage)
            listed.setdefault(table.name + HISTORY, (table, [*summary.columns(table.summary), *_HISTORY_COLUMNS]))
        for name, (table, columns) in listed.items():
            if name not in self.contents.tables and name not in self.contents.histories:
                self.contents.empty[name] = columns
                self.uploads.add(table.upload_id)


async def query(
    db: Database,
    chat_id: int,
    sql: str,
    *,
    versions: Collection[int] = (),
    next_exports: bool = False,
    most: int = MAX_ROWS,
    room: int = MAX_CHARACTERS,
) -> QueryResult:
    """Run a query, loading only the tables that it names. It returns at most `most` rows and `room` characters.

    The uploads in `versions` take the place of their files' current ones, and so, with `next_exports`, does a next
    export that still waits for a tap.
    """
    named = await _tables_named(db, chat_id, storable(sql))
    async with db.read() as tx:
        kept = await datasets.listed(tx, chat_id, versions)
        if not kept:
            raise QueryError("This chat has no tables. They come from the spreadsheets that are sent to it.")
        loader = _Loader(tx, chat_id, kept, exports.stand_ins(kept) if next_exports else {})
        await loader.load(named, await datasets.names(tx, chat_id))
        if _CATALOGUE.search(sql):
            await loader.catalogue()
    sources = frozenset(Item("upload", each) for each in loader.uploads)
    try:
        found = await isolated(execution.run, loader.contents, storable(sql), most + 1, room, seconds=SECONDS)
    except Stopped as reason:
        raise QueryError(f"The query was stopped: it {reason}. {_NARROW}", sources) from None
    except UnknownTable as error:
        known = shorten(", ".join(table.name for table in kept), 1000)
        listed = {Item("upload", table.upload_id) for table in kept}
        raise QueryError(f"{error} The tables are: {known}.", sources | listed) from None
    except QueryError as error:
        raise QueryError(str(error), sources) from None
    rows, more = tuple(found.rows[:most]), len(found.rows) > most
    return QueryResult(
        found.columns, rows, more, sources, tuple(loader.stood_in), loader.doubted, found.other_spellings
    )


async def _tables_named(db: Database, chat_id: int, sql: str) -> set[str]:
    """The tables that a query names. Where several words match, one may be a column, so DuckDB's parser is asked."""
    names = await db.look(datasets.names, chat_id)
    words = {word for word in words_in(sql) if word in names or word.removesuffix(HISTORY) in names}
    if len(words) > 1:
        with suppress(Stopped):
            return await isolated(execution.tables_among, words, sql, seconds=SECONDS)
    return words


def exports_of(tx: Tx, parts: Sequence[Row]) -> list[Export]:
    return [
        Export(each.parquet, each.summary, each.source, tx.day_of(each.stored_at), each.key_column) for each in parts
    ]
