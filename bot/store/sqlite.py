"""aiosqlite, with one trip to its thread for most statements.

It makes four by itself: to open a cursor, execute, fetch and close. On a busy event loop a trip takes far longer than
the statement, and every other writer waits meanwhile.
"""

import sqlite3
from typing import Any

import aiosqlite
from aiosqlite.context import contextmanager

AHEAD = 20  # rows that come back with the statement; a longer result is fetched as usual


async def connect(path: str) -> aiosqlite.Connection:
    return await _Connection(path)


class _Connection(aiosqlite.Connection):
    """Skips the trip where there is nothing for the thread to do."""

    def __init__(self, path: str) -> None:
        super().__init__(lambda: sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False), 64)
        self._thread.daemon = True  # a thread that waits for a locked file must not hold up the exit

    @contextmanager
    async def cursor(self) -> aiosqlite.Cursor:
        return _Cursor(self, self._conn.cursor())

    async def commit(self) -> None:
        if self.in_transaction:
            await super().commit()

    async def rollback(self) -> None:
        if self.in_transaction:
            await super().rollback()


class _Cursor(aiosqlite.Cursor):
    """Brings the first rows back on the trip that executes."""

    def __init__(self, connection: aiosqlite.Connection, cursor: sqlite3.Cursor) -> None:
        super().__init__(connection, cursor)
        self._ahead: list[Any] = []
        self._unfinished = False  # a statement keeps its locks until it is read to the end, or closed

    async def execute(self, sql: str, parameters: Any = None) -> "_Cursor":
        def run() -> list[Any]:
            return self._cursor.execute(sql, parameters or ()).fetchmany(AHEAD)

        self._unfinished = True
        self._ahead = await self._execute(run)  # type: ignore[no-untyped-call]
        self._unfinished = len(self._ahead) == AHEAD
        return self

    async def fetchone(self) -> Any:
        return next(iter(await self.fetchmany(1)), None)

    async def fetchmany(self, size: int | None = None) -> list[Any]:
        size = size or self.arraysize
        rows, self._ahead = self._ahead[:size], self._ahead[size:]
        return [*rows, *await super().fetchmany(size - len(rows))] if self._unfinished and len(rows) < size else rows

    async def fetchall(self) -> list[Any]:
        rows, self._ahead = self._ahead, []
        return [*rows, *await super().fetchall()] if self._unfinished else rows

    async def close(self) -> None:
        if self._unfinished:
            await super().close()
