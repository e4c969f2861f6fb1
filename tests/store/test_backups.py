import sqlite3
from contextlib import closing

import pytest

from bot.core.errors import SettingsError
from bot.store import backups
from bot.store.migrate import migrate, revision_of, upgrade


@pytest.fixture
async def old(bot):
    """A database as release 0.2.0 left it."""
    await bot.db.transact(upgrade, "0007")
    return bot.db


async def test_a_database_is_copied_before_it_is_migrated_and_the_copy_goes_after_a_week(bot, old):
    await bot.start()
    (copy,) = backups.of(old.url)
    with closing(sqlite3.connect(copy)) as copied:
        assert copied.execute("SELECT version_num FROM alembic_version").fetchall() == [("0007",)]
    assert copy.stat().st_mode & 0o077 == 0
    await bot.pass_time(days=6)
    assert copy.exists()
    await bot.pass_time(days=2)
    await migrate(old)
    assert not backups.of(old.url)


async def test_without_a_copy_nothing_is_migrated(bot, old, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("No space left on device")

    monkeypatch.setattr(backups.Path, "touch", refuse)
    with pytest.raises(SettingsError, match=r"not upgraded.*No space left"):
        await migrate(old)
    assert await old.look(revision_of) == "0007"
