"""Telling a database that is away from a statement that is wrong, and waiting for the first."""

import asyncio
import functools
import sqlite3
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

import sqlalchemy as sa
import structlog

from bot.core.retries import retry

log = structlog.get_logger()
P = ParamSpec("P")
T = TypeVar("T")

# A lost connection, a session ended as idle, a deadlock, too many connections, a shutdown.
_PASSING = ("08", "25P03", "40", "53", "57P")
# Hosts make a database read-only when its disk fills. SQLite calls a spent quota an I/O error.
_FULL_POSTGRES, _FULL_SQLITE = ("53100", "25006"), (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class DatabaseDown(Exception):
    """The database cannot be reached just now."""


class DiskFull(DatabaseDown):
    """The database answers, and cannot store anything."""


def outage(error: Exception, *, connected: bool) -> DatabaseDown | None:
    """The outage that an error stands for, or None if another try would not help."""
    cause = getattr(error, "orig", error)
    state = str(getattr(cause, "sqlstate", ""))
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF  # without its detail
    if state in _FULL_POSTGRES or code in _FULL_SQLITE:
        return DiskFull(f"The database's disk is full, or takes no writes ({cause}). Free some space: nothing is lost.")
    if isinstance(error, TimeoutError):
        return DatabaseDown("it did not answer in time")
    lost = isinstance(error, ConnectionError) or (isinstance(error, sa.exc.DBAPIError) and error.connection_invalidated)
    if lost or not connected or state.startswith(_PASSING) or code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return DatabaseDown(str(cause) or type(error).__name__)
    return None


async def outwait(work: Callable[[], Awaitable[T]]) -> T:
    """Try again until the database is back. A commit may have landed unheard, so `work` must be safe to repeat."""
    return await retry(work, DatabaseDown, pause=0.1, longest_pause=2, report=_report)


def until_available(work: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Decorate a function that runs one transaction, so that it is tried again until the database is back."""

    @functools.wraps(work)
    async def persist(*args: P.args, **kwargs: P.kwargs) -> T:
        return await outwait(lambda: _whole(work(*args, **kwargs)))

    return persist


def _report(error: DatabaseDown) -> None:
    report = log.error if isinstance(error, DiskFull) else log.warning
    report("waiting for the database", cause=str(error))


async def _whole(work: Coroutine[Any, Any, T]) -> T:
    """Let a transaction end before a cancellation takes effect: the drivers leak a connection cut in mid-statement."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.wait([task], timeout=1)
        task.cancel()
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        raise
