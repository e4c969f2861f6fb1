"""Connection settings for each database."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.config.settings import Settings
from bot.core.errors import SettingsError
from bot.store import postgres
from bot.store.types import to_json

# Hidden parameters keep people's words out of logged errors. No pool timeout: under load, waiting beats failing.
_SHARED: dict[str, Any] = {"json_serializer": to_json, "hide_parameters": True, "max_overflow": 0, "pool_timeout": None}


def database_url(settings: Settings) -> sa.URL:
    """The database's URL without a driver, whichever way the host spelled it. By default, SQLite in the home."""
    if not settings.database_url:
        return sa.URL.create("sqlite", database=str(settings.council_home / "council.db"))
    try:
        url = sa.make_url(settings.database_url)
    except ValueError:
        raise SettingsError("DATABASE_URL cannot be read. Percent-encode any @, / or : in its password.") from None
    return url.set(drivername="sqlite") if url.get_backend_name() == "sqlite" else postgres.portable(url)


def open_engine(url: sa.URL, *, writes: bool, silence: float | None) -> AsyncEngine:
    if url.get_backend_name() == "sqlite":
        return _sqlite(url, writes)
    return postgres.open_async(url, silence=silence, **_SHARED)


def write_opening(url: sa.URL) -> str:
    """The first statement of every write."""
    # A plain BEGIN fails, rather than waits, when a read turns into a write while another process writes.
    return "BEGIN IMMEDIATE" if url.get_backend_name() == "sqlite" else postgres.UNFREEZE


def _sqlite(url: sa.URL, writes: bool) -> AsyncEngine:
    engine = create_async_engine(
        url.set(drivername="sqlite+aiosqlite"),
        connect_args={"timeout": 30, "isolation_level": None},  # only `write_opening` begins a transaction
        pool_size=1 if writes else 3,
        **_SHARED,
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        for pragma in ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine
