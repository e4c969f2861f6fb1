"""Running one read-only query on a throwaway copy of some tables. This is the child process's part."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.core.isolation import Stopped
from bot.core.items import Item
from bot.tables import appending
from bot.tables.appending import Export
from bot.tables.summary import Column

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class QueryError(Exception):
    """Why a query gave no result, in words that help its author mend it."""

    def __init__(self, message: str, sources: frozenset[Item] = frozenset()) -> None:
        super().__init__(message)
        self.sources = sources  # the uploads whose names or cells it may quote


@dataclass
class QueryTables:
    """What a query can see."""

    zone: str  # the founder's, in which `current_date` is told
    tables: dict[str, Sequence[Export]] = field(default_factory=dict)
    histories: dict[str, Sequence[Export]] = field(default_factory=dict)
    empty: dict[str, list[Column]] = field(default_factory=dict)  # only for the catalogue to list


class UnknownTable(QueryError):
    """The query names a table, function or file that it cannot reach."""


class Rows(NamedTuple):
    """What the child process hands back."""

    columns: tuple[str, ...]
    rows: list[tuple[Any, ...]]
    other_spellings: tuple[str, ...]


def run(contents: QueryTables, sql: str, most: int, room: int) -> Rows:
    """Run one SELECT, and return up to `most` rows. Raises QueryError if it fails or exceeds `room` characters."""
    import duckdb

    from bot.tables import spellings
    from bot.tables.duck import connect

    with connect() as db:
        try:
            statements = db.extract_statements(sql)
            # A PIVOT is parsed as MULTI. Whatever else hides there can only touch this throwaway copy.
            if [statement.type.name for statement in statements] not in (["SELECT"], ["MULTI"]):
                raise QueryError("Send exactly one SELECT statement. The tables are read-only.")
            _load(db, contents)
            with suppress(duckdb.NotImplementedException):  # a zone that is newer than its list
                db.execute("SET TimeZone = ?", [contents.zone])
            db.execute("SET enable_external_access = false; SET lock_configuration = true")
            other_spellings = spellings.missed(db, [*contents.tables, *contents.histories], sql)
            rows = db.execute(sql).fetchmany(most)
        except duckdb.OutOfMemoryException:
            raise Stopped("needed too much memory") from None
        except duckdb.PermissionException:
            raise UnknownTable("Files and the network are out of reach.") from None
        except duckdb.CatalogException as error:
            raise UnknownTable(str(error).splitlines()[0][:1000]) from None
        except duckdb.Error as error:
            raise QueryError(str(error)[:1000]) from None
        if len(repr(rows)) > room:
            raise QueryError("The result is too large. Select fewer columns or shorter values.")
        return Rows(tuple(column[0] for column in db.description), rows, other_spellings)


def tables_among(words: set[str], sql: str) -> set[str]:
    """Those of the words that the query reads as tables. All of them if its syntax tree does not show that."""
    from bot.tables.duck import connect

    with connect() as db:
        [(tree,)] = db.execute("SELECT json_serialize_sql(?::VARCHAR)", [sql]).fetchall()
    nodes: list[dict[str, Any]] = []
    try:
        json.loads(tree, object_hook=nodes.append)
    except RecursionError:
        return words
    if any(node.get("error") or node.get("function_name") in ("query", "query_table") for node in nodes):
        return words
    return words & {node["table_name"].lower() for node in nodes if "table_name" in node}


def _load(db: "DuckDBPyConnection", contents: QueryTables) -> None:
    from bot.tables.duck import SCRATCH, quoted

    for name, exports in contents.tables.items():
        appending.load(db, name, exports)
    for name, exports in contents.histories.items():
        appending.load_history(db, name, exports)
    for name, columns in contents.empty.items():
        listed = ", ".join(f"{quoted(column.name)} {column.type}" for column in columns)
        db.execute(f"CREATE TABLE {quoted(name)} ({listed or '_row INTEGER'})")
    db.unregister_filesystem(SCRATCH)
