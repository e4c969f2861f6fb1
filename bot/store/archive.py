"""Every table as lines of JSON, and back.

A dump describes itself: it names its schema's revision and each column's kind. Loading builds that
revision, fills it, and migrates from there, so a later release needs no code for an earlier dump.
"""

import base64
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import IO, Any

import sqlalchemy as sa
from pydantic import BaseModel

from bot.store import migrate
from bot.store.database import Database, Tx
from bot.store.schema import invites, lanes, metadata, sign_ins, workers
from bot.store.types import Dollars, Json, Micros, Moment, Words

BATCH_BYTES = 2**20


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Kind:
    """A column's type, and how its values go to JSON and back."""

    type: sa.types.TypeEngine[Any]
    write: Callable[[Any], Any] = _same
    read: Callable[[Any], Any] = _same


# Archives carry these names for ever: add kinds, and change none.
KINDS = {
    "integer": Kind(sa.BigInteger()),
    "boolean": Kind(sa.Boolean()),
    "text": Kind(Words()),
    "json": Kind(Json),
    "date": Kind(sa.Date(), date.isoformat, date.fromisoformat),
    "moment": Kind(Moment(), datetime.isoformat, datetime.fromisoformat),
    "dollars": Kind(Dollars(), str, Decimal),
    "micros": Kind(Micros(), str, Decimal),
    "bytes": Kind(sa.LargeBinary(), lambda data: base64.b64encode(data).decode(), base64.b64decode),
}


class Dump(BaseModel):
    """What an archive says about one table."""

    columns: dict[str, str]  # each name's kind
    rows: int
    last_id: int | None  # may be a deleted row's, which an old button still carries


def stored_tables() -> list[sa.Table]:
    """The tables that an archive holds, parents first.

    Parents first. Heartbeats, lanes and sign-ins belong to processes and browsers, which do not move.
    """
    return [table for table in metadata.sorted_tables if table not in (workers, lanes, sign_ins)]


@asynccontextmanager
async def snapshot(db: Database) -> AsyncIterator[Tx]:
    """Open a read transaction that sees one moment, however long it lasts, and holds up no writer."""
    async with db.read() as tx:
        if tx.postgres:
            await tx.run(sa.text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"))
            await tx.run(sa.text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        else:
            await tx.run(sa.text("BEGIN"))
        yield tx


async def dump(tx: Tx, table: sa.Table, out: IO[bytes]) -> Dump:
    columns = {column.name: _kind_of(column) for column in table.columns}
    writers, count = [KINDS[kind].write for kind in columns.values()], 0
    query = table.select().order_by(*table.primary_key).execution_options(yield_per=50)
    async with tx.connection.stream(query) as result:
        async for rows in result.partitions():
            for row in rows:
                values = [None if value is None else write(value) for write, value in zip(writers, row, strict=True)]
                out.write(json.dumps(values, ensure_ascii=False).encode() + b"\n")
            count += len(rows)
    return Dump(columns=columns, rows=count, last_id=await _last_id(tx, table))


async def occupied(tx: Tx) -> list[str]:
    """Lock the archive's tables, and return the names of those that hold data.

    Invitations do not count, since a bot that was only started has left one.
    """
    if tx.postgres:
        await tx.run(sa.text(f"LOCK TABLE {', '.join(table.name for table in stored_tables())} IN EXCLUSIVE MODE"))
    return [
        t.name for t in stored_tables() if t is not invites and await tx.value(sa.select(sa.exists().select_from(t)))
    ]


@asynccontextmanager
async def loading(tx: Tx, revision: str) -> AsyncIterator[None]:
    """Give an unoccupied database the schema of `revision` for the length of the block."""
    await tx.run(invites.delete())  # or its pairing link would make an owner of the installation that moves in
    if revision != await migrate.revision_of(tx):
        await tx.connection.run_sync(metadata.drop_all)
        await tx.run(sa.text("DROP TABLE alembic_version"))
        await migrate.upgrade(tx, revision)
    yield
    await migrate.upgrade(tx)


async def load(tx: Tx, name: str, dumped: Dump, lines: Iterable[bytes]) -> None:
    kinds = {column: KINDS[kind] for column, kind in dumped.columns.items()}
    table, count = sa.table(name, *(sa.column(column, kind.type) for column, kind in kinds.items())), 0
    for batch in _batches(lines):
        await tx.run(table.insert(), [_row(kinds, line) for line in batch])
        count += len(batch)
    if count != dumped.rows:
        raise ValueError(f"{name} has {count} of its {dumped.rows} rows")
    if dumped.last_id:
        await _set_last_id(tx, name, dumped.last_id)


def _kind_of(column: sa.Column[Any]) -> str:
    if isinstance(column.type, sa.Integer):
        return "integer"
    return {type(kind.type): name for name, kind in KINDS.items()}[type(column.type)]


def _row(kinds: dict[str, Kind], line: bytes) -> dict[str, Any]:
    cells = zip(kinds.items(), json.loads(line), strict=True)
    return {column: None if value is None else kind.read(value) for (column, kind), value in cells}


def _batches(lines: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


_SQLITE_SEQUENCES = sa.table("sqlite_sequence", sa.column("name"), sa.column("seq"))


async def _last_id(tx: Tx, table: sa.Table) -> int | None:
    if table.autoincrement_column is None:
        return None
    if tx.postgres:
        query = sa.select(sa.func.pg_sequence_last_value(sa.func.pg_get_serial_sequence(table.name, "id")))
    else:
        query = sa.select(_SQLITE_SEQUENCES.c.seq).filter_by(name=table.name)
    return await tx.value(query) or None


async def _set_last_id(tx: Tx, name: str, last: int) -> None:
    if tx.postgres:
        await tx.value(sa.select(sa.func.setval(sa.func.pg_get_serial_sequence(name, "id"), last)))
    else:
        await tx.run(_SQLITE_SEQUENCES.delete().filter_by(name=name))
        await tx.run(_SQLITE_SEQUENCES.insert().values(name=name, seq=last))
