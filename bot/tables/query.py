"""Read-only SQL over a chat's tables, and nothing else."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.core.isolation import Stopped, isolated
from bot.core.text import shorten, storable
from bot.tables import summary

if TYPE_CHECKING:  # the child process imports this module, and has no use for SQLAlchemy
    from bot.store.database import Database
    from bot.store.datasets import Listed

MAX_ROWS = 200
MAX_CHARACTERS = 500_000
SECONDS = 15
_CATALOGUE = re.compile(r"information_schema|\b(duckdb|pg|sqlite)_|\bshow\b", re.IGNORECASE)
_NARROW = "Filter or aggregate more, and check that every join has a condition."


class QueryError(Exception):
    """Why a query gave no result, in words that help its author mend it."""


@dataclass(frozen=True)
class Result:
    """The first rows of a query."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    more: bool  # there were rows beyond these


async def query(db: "Database", chat_id: int, sql: str, instead: Mapping[str, str] | None = None) -> Result:
    """Only the tables that it names are loaded. `instead` gives some of them another table's rows."""
    from bot.store import datasets

    async with db.read() as tx:
        kept = await datasets.listed(tx, chat_id)
        tables = {}
        for table in named(sql, kept):
            if found := await datasets.get(tx, chat_id, (instead or {}).get(table.name, table.name)):
                tables[table.name] = found.parquet
    if not kept:
        raise QueryError("This chat has no tables. They come from the spreadsheets that are sent to it.")
    unnamed = [table for table in kept if table.name not in tables] if _CATALOGUE.search(sql) else []
    empty = {table.name: summary.columns(table.summary) for table in unnamed}
    known = shorten(", ".join(table.name for table in kept), 1000)
    try:
        return await isolated(_run, tables, empty, storable(sql), known, seconds=SECONDS)
    except Stopped as reason:
        raise QueryError(f"The query was stopped: it {reason}. {_NARROW}") from None


def named(sql: str, kept: Sequence["Listed"]) -> list["Listed"]:
    return [table for table in kept if re.search(rf"(?<!\w){re.escape(table.name)}(?!\w)", sql.lower())]


def _run(tables: dict[str, bytes], empty: dict[str, list[summary.Column]], sql: str, known: str) -> Result:
    import duckdb

    from bot.tables.duck import connect, quoted

    db = connect()
    try:
        statements = db.extract_statements(sql)
        # A PIVOT is parsed as MULTI. Whatever else hides there can only touch this throwaway copy.
        if [statement.type.name for statement in statements] not in (["SELECT"], ["MULTI"]):
            raise QueryError("Send exactly one SELECT statement. The tables are read-only.")
        for number, (name, parquet) in enumerate(tables.items()):
            Path(f"{number}.parquet").write_bytes(parquet)
            db.execute(f"CREATE TABLE {quoted(name)} AS FROM '{number}.parquet'")
        for name, columns in empty.items():
            listed = ", ".join(f"{quoted(column.name)} {column.type}" for column in columns)
            db.execute(f"CREATE TABLE {quoted(name)} ({listed or '_row INTEGER'})")
        db.execute("SET enable_external_access = false; SET lock_configuration = true")
        rows = db.execute(sql).fetchmany(MAX_ROWS + 1)
    except duckdb.OutOfMemoryException:
        raise Stopped("needed too much memory") from None
    except duckdb.PermissionException:
        raise QueryError(f"Files and the network are out of reach. The tables are: {known}.") from None
    except duckdb.CatalogException as error:
        raise QueryError(f"{str(error).splitlines()[0][:1000]} The tables are: {known}.") from None
    except duckdb.Error as error:
        raise QueryError(str(error)[:1000]) from None
    if len(repr(rows)) > MAX_CHARACTERS:
        raise QueryError("The result is too large. Select fewer columns or shorter values.")
    return Result(tuple(column[0] for column in db.description), tuple(rows[:MAX_ROWS]), more=len(rows) > MAX_ROWS)
