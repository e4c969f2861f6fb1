"""The copy of a SQLite database that is made beside it before a migration."""

import glob
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

import sqlalchemy as sa

from bot.core.errors import SettingsError

KEPT = timedelta(days=7)
_MARK = ".before-"  # then the revision that the database was about to get


def make(url: sa.URL, revision: str) -> Path:
    """Copy the database, whose writers the caller keeps out. The copy gets its name only once it is whole."""
    database = Path(url.database or "")
    copy = database.with_name(f"{database.name}{_MARK}{revision}")
    partial = copy.with_name(f"{copy.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(database)) as source:
            source.execute("VACUUM INTO ?", [str(partial)])
        return partial.replace(copy)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink()
        needed, free = database.stat().st_size // 2**20 + 1, shutil.disk_usage(database.parent).free // 2**20
        raise SettingsError(
            f"The database was not upgraded, because it could not be copied to {copy} first: {error}. "
            f"That folder must be writable and have {needed} MB free. It has {free} MB."
        ) from None


def of(url: sa.URL) -> list[Path]:
    """The database's copies on disk. They hold whatever has been forgotten since, so forgetting deletes them."""
    if url.get_backend_name() != "sqlite":
        return []
    database = Path(url.database or "")
    return sorted(database.parent.glob(f"{glob.escape(database.name)}{_MARK}*"))


def remove_old(url: sa.URL, now: datetime) -> None:
    for copy in of(url):
        with suppress(FileNotFoundError):
            if copy.stat().st_mtime < (now - KEPT).timestamp():
                copy.unlink()
