"""Transactions on SQLite or Postgres."""

import asyncio
import functools
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from datetime import UTC, date, datetime, tzinfo
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store.connections import open_engine, write_opening
from bot.store.outages import outage, until_available

P = ParamSpec("P")
T = TypeVar("T")
Row = sa.Row[*tuple[Any, ...]]
Clock = Callable[[], datetime]

CROWD = 8  # writes under way or waiting: more than one run's seats make


def wall_clock() -> datetime:
    return datetime.now(UTC)


class Tx:
    """One transaction, at one moment.

    Building a statement costs more than running it, so the commonest are built once, and get `bound` values:
    for their `bindparam`s, and for the columns that an insert or update writes.
    """

    def __init__(self, connection: AsyncConnection, now: datetime) -> None:
        self.connection = connection
        self.now = now  # in the installation's time zone
        self.signals: list[object] = []

    @property
    def today(self) -> date:
        return self.now.date()

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.now.tzinfo).date()

    @property
    def postgres(self) -> bool:
        return self.connection.dialect.name == "postgresql"

    async def run(self, statement: sa.Executable, rows: Sequence[dict[str, Any]] | None = None, **bound: Any) -> int:
        """Execute, and count the rows that changed."""
        return (await self.connection.execute(statement, rows or bound)).rowcount

    async def all(self, /, statement: sa.Executable, **bound: Any) -> Sequence[Row]:
        return (await self.connection.execute(statement, bound)).all()

    async def first(self, statement: sa.Executable, **bound: Any) -> Row | None:
        return (await self.connection.execute(statement, bound)).first()

    async def one(self, statement: sa.Executable, **bound: Any) -> Row:
        return (await self.connection.execute(statement, bound)).one()

    async def value(self, statement: sa.Executable, **bound: Any) -> Any:
        return (await self.connection.execute(statement, bound)).scalar()

    def insert(self, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
        """An insert that has `on_conflict_…`."""
        return insert_into(table, self.postgres)

    async def put(self, table: sa.Table, **values: Any) -> None:
        """Insert a row, or replace the one with its primary key. The values are plain, not SQL expressions."""
        await self.run(_upsert(self.postgres, table, tuple(values)), [values])

    async def lock(self, name: str) -> None:
        """Hold the lock called `name` until this transaction ends. It does nothing on SQLite, which has one writer."""
        if self.postgres:
            await self.value(
                sa.select(sa.func.pg_advisory_xact_lock(sa.cast(zlib.crc32(name.encode()), sa.BigInteger)))
            )

    def signal(self, signal: object) -> None:
        """Tell this process's listeners, if and when the transaction commits."""
        self.signals.append(signal)


class Database:
    """Hands out transactions, and passes on their signals."""

    def __init__(
        self, url: sa.URL, zone: tzinfo = UTC, clock: Clock = wall_clock, silence: float | None = None
    ) -> None:
        self.url, self.zone, self.clock = url, zone, clock
        self._writer = open_engine(url, writes=True, silence=silence)
        self._reader = open_engine(url, writes=False, silence=silence)
        self._listeners: dict[type, list[Callable[[Any], object]]] = defaultdict(list)
        self._writing: set[asyncio.Task[Any] | None] = set()

    @property
    def postgres(self) -> bool:
        return self.url.get_backend_name() == "postgresql"

    @property
    def crowded(self) -> bool:
        """Whether work is queueing up, so that what is optional should wait."""
        return len(self._writing) >= CROWD

    def listen(self, kind: type[T], listener: Callable[[T], object]) -> None:
        self._listeners[kind].append(listener)

    @contextmanager
    def listening(self, kind: type[T], listener: Callable[[T], object]) -> Iterator[None]:
        self.listen(kind, listener)
        try:
            yield
        finally:
            self._listeners[kind].remove(listener)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Tx]:
        """Open a write transaction, and pass on its signals once it commits.

        Keep it short: on SQLite every other writer waits.
        """
        task = asyncio.current_task()
        if task in self._writing:
            raise RuntimeError("a write inside a write would wait for itself")
        self._writing.add(task)
        try:
            async with self._begin(self._writer, write_opening(self.url)) as tx:
                yield tx
        finally:
            self._writing.discard(task)
        for signal in tx.signals:
            self._announce(signal)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Tx]:
        async with self._begin(self._reader) as tx:
            yield tx

    async def transact(self, work: Callable[Concatenate[Tx, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do the work in a write transaction, and again after an outage."""
        return await _within(self.write, lambda tx: work(tx, *args, **kwargs))

    async def look(self, work: Callable[Concatenate[Tx, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do the work in a read transaction, and again after an outage."""
        return await _within(self.read, lambda tx: work(tx, *args, **kwargs))

    async def pages(self, query: sa.Select[Any], size: int) -> AsyncIterator[Sequence[Row]]:
        """Yield a query's rows a page at a time, in the order of their ids. No transaction is held between pages."""
        key, last = query.selected_columns.id, 0
        while page := await self.look(Tx.all, query.where(key > last).order_by(key).limit(size)):
            yield page
            last = page[-1].id

    async def close(self) -> None:
        await self._writer.dispose()
        await self._reader.dispose()

    @asynccontextmanager
    async def _begin(self, engine: AsyncEngine, opening: str | None = None) -> AsyncIterator[Tx]:
        connected = False
        try:
            async with engine.begin() as connection:
                if opening:
                    await connection.exec_driver_sql(opening)
                connected = True
                yield Tx(connection, self.clock().astimezone(self.zone))
        except Exception as error:
            if not (cause := outage(error, connected=connected)):
                raise
            self._announce(cause)
            raise cause from error

    def _announce(self, signal: object) -> None:
        for listener in self._listeners[type(signal)]:
            listener(signal)


def insert_into(table: sa.Table, postgres: bool) -> postgresql.Insert | sqlite.Insert:
    return postgresql.insert(table) if postgres else sqlite.insert(table)


@functools.cache
def _upsert(postgres: bool, table: sa.Table, columns: tuple[str, ...]) -> sa.Executable:
    insert = insert_into(table, postgres)
    replaced = {name: insert.excluded[name] for name in columns}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=replaced)


@until_available
async def _within(begin: Callable[[], AbstractAsyncContextManager[Tx]], work: Callable[[Tx], Awaitable[T]]) -> T:
    async with begin() as tx:
        return await work(tx)
