"""A chat with a long history: `uv run python -m tests.benchmarks.library [COUNCILS]`."""

import asyncio
import random
import sys
import tempfile
import time
from contextlib import aclosing
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path

import structlog

from bot.core.evidence import Document
from bot.core.posts import Place
from bot.library import search
from bot.store import audit, chats, datasets, documents, metrics, notes, runs
from tests.fakes.models import Models
from tests.fakes.telegram import ADA, BEN, Telegram
from tests.harness import Bot
from tests.tables.keeping import keep_table

DICE = random.Random(1)
WORDS = ["".join(DICE.choices("abcdefghijklmnoprstu", k=DICE.randint(3, 9))) for _ in range(8_000)]
WEIGHTS = [1 / rank for rank in range(1, len(WORDS) + 1)]  # as in a real language


def prose(words):
    return " ".join(DICE.choices(WORDS, WEIGHTS, k=words))


async def a_council(tx, number):
    """Every tenth comes with a note, a document and a table."""
    who = {"chat_id": ADA, "thread_id": 0, "user_id": ADA, "command": "council", "format": "council"}
    ended = {"status": "completed", "conclusion": prose(200), "finished_at": tx.now}
    run = await runs.create(tx, **who, **ended, question=prose(20), multi_seat=True, headroom_usd=0)
    for seat in "abcdef":
        turn, text = await audit.begin(tx, run, seat, seat, "anthropic/a", {"seat": seat}), prose(150)
        await audit.update(tx, turn, status="success", assistant_response=text)
        await runs.save(tx, run.id, seat, {"text": text})
    await search.index(tx, run)
    if number % 10 == 0:
        await notes.add(tx, ADA, "note", f"Mark{number} {prose(30)}")
        await documents.keep(tx, Place(chat=ADA), BEN, [Document(name=f"{number}.txt", text=prose(10_000))])
        await keep_table(tx, ADA, datasets.Dataset(f"week_{number}", prose(400), DICE.randbytes(2_000_000)))


async def a_year_of_metrics(tx):
    """Twenty, with three years of values and plans. A watched sheet has moved each one's last month every day."""
    months = [date(2024 + number // 12, number % 12 + 1, 1) for number in range(36)]
    for number in range(20):
        metric = await metrics.add(tx, Place(chat=ADA), ADA, f"Metric {number}", unit="$", sql="FROM week_0")
        record = partial(metrics.record_read, tx, ADA, metric.id, read=(), gaps_only=False)
        for planned in (False, True):
            await record({month: Decimal(DICE.randrange(10**6)) for month in months}, planned=planned)
        for day in range(365):
            await metrics.record_typed(tx, metric, ADA, months[24 + day // 31], Decimal(day), planned=False)


async def longest_wait(bot, work):
    """Of another chat's small write, while the work is done. Then the work's own time."""
    started, task, longest = time.monotonic(), asyncio.create_task(work), 0
    while not task.done():
        asked = time.monotonic()
        await bot.services.db.transact(chats.configure, BEN, mark=asked)
        longest = max(longest, time.monotonic() - asked)
        await asyncio.sleep(0.02)
    await task
    return longest, time.monotonic() - started


async def asked(bot):
    started = time.monotonic()
    (call,) = await bot.say(f"/finance {prose(20)}")
    return len(call.prompt), call.started - started


async def measure(bot, councils):
    bot.patience = 900
    await asked(bot)
    size, seconds = await asked(bot)
    for number in range(councils):
        await bot.services.db.transact(a_council, number)
    await bot.services.db.transact(a_year_of_metrics)
    later_size, later_seconds = await asked(bot)
    yield "prompt growth, characters", later_size - size, 16_000
    yield "seconds more before the model is asked", later_seconds - seconds, 0.5
    for command, label in (("/forget mark0", "🗑 1"), ("/forget everything", "Yes, forget")):
        await bot.say(command)
        longest, seconds = await longest_wait(bot, bot.press(label))
        yield f"another chat's longest wait in {command} ({seconds:.1f} s)", longest, 0.5
    assert not await bot.rows("notes")


async def main(councils):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))
    with tempfile.TemporaryDirectory() as home:
        async with Telegram() as telegram, Models() as models, aclosing(Bot(Path(home), telegram, models)) as bot:
            async for name, value, limit in measure(bot, councils):
                print(f"{name:<62}{value:>10.2f}  (at most {limit:,})", flush=True)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 1_000))
