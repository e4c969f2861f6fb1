"""The SQLite connection reads ahead, which must lose no row and keep no lock."""

import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from bot.store.database import Database
from bot.store.sqlite import AHEAD

NUMBERS = sa.text("SELECT n FROM numbers ORDER BY n")


@pytest.fixture(params=[0, 1, AHEAD - 1, AHEAD, AHEAD + 1, 5 * AHEAD])
def size(request):
    return request.param


@pytest.fixture
async def db(tmp_path, size):
    with closing(sqlite3.connect(tmp_path / "numbers.db")) as connection, connection:
        connection.execute("CREATE TABLE numbers (n)")
        connection.executemany("INSERT INTO numbers VALUES (?)", [(n,) for n in range(size)])
    db = Database(sa.URL.create("sqlite", database=str(tmp_path / "numbers.db")))
    yield db
    await db.close()


async def test_every_row_arrives_however_it_is_fetched(db, size):
    async with db.write() as tx:
        assert [row.n for row in await tx.all(NUMBERS)] == list(range(size))
        for batch in (1, 7, AHEAD, 50):
            async with tx.connection.stream(NUMBERS.execution_options(yield_per=batch)) as result:
                assert [row.n async for row in result] == list(range(size))
        assert len(await tx.all(sa.text("DELETE FROM numbers RETURNING n"))) == size


async def test_a_result_left_unread_keeps_no_lock(db, size):
    async with db.read() as tx, tx.connection.stream(NUMBERS.execution_options(yield_per=1)) as result:
        await result.fetchone()
    async with db.write() as tx:
        assert await tx.run(sa.text("DELETE FROM numbers")) == size
    with closing(sqlite3.connect(db.url.database, timeout=0)) as other:
        assert other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
