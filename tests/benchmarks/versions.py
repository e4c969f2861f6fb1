"""Sending and forgetting a file that has many versions: `uv run python -m tests.benchmarks.versions [FEW]`."""

import asyncio
import itertools
import statistics
import sys
import tempfile
import time
from contextlib import aclosing
from pathlib import Path

import structlog

from tests.fakes.models import Models
from tests.fakes.telegram import Telegram
from tests.harness import Bot

NUMBERS = itertools.count()
TRIES = 5


async def send(bot):
    version = next(NUMBERS)
    rows = "".join(f"2026-01-{row % 28 + 1:02},client {version}-{row},{row}\n" for row in range(200))
    await bot.say(file=("sales.csv", f"date,client,amount\n{rows}".encode()))


async def processor_time(work):
    """In milliseconds, of the bot's own process: reading the file in a child takes the same for any version."""
    started = time.process_time()
    await work
    return 1000 * (time.process_time() - started)


async def press(bot, action):
    await bot.say("/files")
    return await processor_time(bot.press_again((bot.last(), action)))


async def measure(bot, versions):
    for _ in range(versions):
        await send(bot)
    sending = [await processor_time(send(bot)) for _ in range(TRIES)]
    ids = [row.id for row in await bot.rows("uploads")]
    forgetting = [await press(bot, f"forget-item:upload:{ids.pop()}") for _ in range(TRIES)]
    everything = await press(bot, f"forget-table:{ids[-1]}")
    assert not await bot.rows("uploads")
    return statistics.median(sending), forgetting[0], statistics.median(forgetting), everything


async def main(few):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("warning"))
    with tempfile.TemporaryDirectory() as home:
        async with Telegram() as telegram, Models() as models, aclosing(Bot(Path(home), telegram, models)) as bot:
            bot.poll = 0.1
            await measure(bot, 2)
            results = [await measure(bot, versions) for versions in (few, 10 * few)]
    print(f"{'ms of processor time':<32}{few:>8}{10 * few:>8} versions")
    names = ("send one more", "forget one, the first time", "forget one", "forget them all")
    for name, before, after in zip(names, *results, strict=True):
        print(f"{name:<32}{before:>8.0f}{after:>8.0f}")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 10))
