"""Every page with a long history in one chat: `uv run python -m tests.benchmarks.dashboard [COUNCILS]`."""

import asyncio
import gc
import random
import sys
import tempfile
import time
from contextlib import aclosing
from pathlib import Path

import sqlalchemy as sa
import structlog

from bot.store import notes, schema, sign_ins
from bot.store.migrate import migrate
from tests.benchmark import TIMES, median
from tests.fakes.models import Models
from tests.fakes.postgres import Postgres
from tests.fakes.telegram import ADA, Telegram
from tests.harness import Bot
from tests.web import sample
from tests.web.browsing import PAGES, browser, publish

LIMIT = 200  # milliseconds
BATCH = 250
PADDING = " The rest of the answer, which brings it to its usual length." * 14
VIEWS = (
    *PAGES,
    f"/runs/{sample.LAST}",
    "?q=pricing+word7",
    "/spend?days=365",
    "/audit?status=timeout",
    "/audit?persona=finance&since=7d",
    "/audit?run=1",
    "/audit?page=1500",
    "/audit?upto=300",
    "/audit?persona=Nobody",
    "/runs?upto=300",
    "/library?table=funnel",
    "?q=pricing&upto=300",
)


async def fill(db, councils):
    """All within the last 30 days, so that the spend page sums every turn."""
    await migrate(db)
    for first in range(1, councils + 1, BATCH):
        numbers = range(first, min(first + BATCH, councils + 1))
        await db.transact(sample.councils, numbers, lambda number: 29 * (1 - number / councils), padding=PADDING)
        await db.transact(index, numbers)
    if db.postgres:
        await db.transact(lambda tx: tx.value(sa.text(f"SELECT setval('notes_id_seq', {councils})")))
    await db.transact(sample.decided, 500)
    await db.transact(sample.library)
    if db.postgres:  # as autovacuum would have, in a history that took longer to make
        async with db.read() as tx:
            await tx.run(sa.text("COMMIT"))
            await tx.run(sa.text("VACUUM ANALYZE"))


async def index(tx, numbers):
    """A note for each run, with one word that all of them have."""
    made, terms = [], []
    for number in numbers:
        text = "The pricing question\n" + " ".join(f"word{n}" for n in random.Random(number).sample(range(3000), 10))
        made.append({"id": number, "source_id": number, "text": text})
        terms += [{"term": term, "note_id": number} for term in notes.indexed_under(text)]
    await tx.run(schema.notes.insert().values(chat_id=ADA, kind="verdict", created_at=tx.now), made)
    await tx.run(schema.note_terms.insert().values(chat_id=ADA), terms)


async def measure(bot, councils):
    """Whether every page was within the limit."""
    publish(bot)
    await fill(bot.db, councils)
    slowest, stalls = 0, []

    async def watch():
        while True:
            before = time.monotonic()
            await asyncio.sleep(0.02)
            stalls.append((time.monotonic() - before - 0.02) * 1000)

    async with browser(bot) as web:

        async def visit(view):
            (await web.get(f"/app{view}")).raise_for_status()

        await bot.start()
        await visit(f"/enter/{await bot.db.transact(sign_ins.link, sign_ins.Grant(ADA, ADA))}")
        watching = asyncio.create_task(watch())
        for view in VIEWS:
            await visit(view)  # compiles its template
            before = time.process_time()
            took = await median(visit, view) * 1000
            working = (time.process_time() - before) / TIMES * 1000
            slowest = max(slowest, took)
            print(
                f"  /app{view:<40}{took:>7.0f} ms   limit {LIMIT}   ({working:.0f} ms of this process's CPU)",
                flush=True,
            )
        started = time.monotonic()
        async with web.stream("GET", "/app/audit.csv") as download:
            size = sum([len(chunk) async for chunk in download.aiter_raw()])
        watching.cancel()
    print(f"  /app/audit.csv, {size / 10**6:.0f} MB: {time.monotonic() - started:.1f} s")
    print(f"  longest stall of the bot: {max(stalls):.0f} ms")
    return slowest < LIMIT


async def main(councils=15_000):
    gc.set_threshold(20_000)  # as the command does
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("error"))
    within = []
    with Postgres() as postgres:
        for name, database in (("SQLite", None), ("Postgres", postgres.create_database())):
            print(f"{councils:,} councils on {name}", flush=True)
            with tempfile.TemporaryDirectory() as home:
                async with Telegram() as telegram, Models() as models:
                    bot = Bot(Path(home), telegram, models, database)
                    async with aclosing(bot):
                        within.append(await measure(bot, councils))
    return 0 if all(within) else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*map(int, sys.argv[1:]))))
