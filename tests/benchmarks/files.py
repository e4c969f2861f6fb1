"""The bot's peak memory on the largest files: `uv run python -m tests.benchmarks.files [NAME…]`. Needs Linux."""

import asyncio
import random
import re
import sys
import tempfile
from contextlib import aclosing
from pathlib import Path

import PIL.Image

from bot.files.limits import MAX_CHARACTERS, MAX_FILE_BYTES, MAX_IMAGES
from tests.fakes.models import Models
from tests.fakes.telegram import Telegram
from tests.files.samples import saved, zipped
from tests.harness import Bot

LIMIT = 400  # MiB


def prose(length):
    """One emoji makes Python keep every character in four bytes."""
    dice = random.Random(1)
    words = ["".join(dice.choices("abcdefghijklmnop", k=7)) for _ in range(5000)]
    lines = (" ".join(dice.choices(words, k=10)) for _ in range(length // 80 - 1))
    return "🚀\n" + "\n".join(lines)


def longest_text():
    return "notes.txt", prose(MAX_CHARACTERS).encode()


def zip_of_texts():
    return "notes.zip", zipped({f"{number}.txt": "🚀 the same line\n" * 180_000 for number in range(30)})


def zip_of_exports():
    rows = "".join(f"2026-01-15,customer {number % 90},{number % 70}.50,{'x' * 40}\n" for number in range(330_000))
    export = "day,customer,amount,plan\n" + rows[: MAX_FILE_BYTES - 100].rpartition("\n")[0]
    return "exports.zip", zipped({f"{name}.csv": export for name in "abcde"})


def longest_scan():
    first, *rest = (PIL.Image.effect_noise((800, 1100), 60) for _ in range(MAX_IMAGES))
    return "scan.pdf", saved(first, "PDF", save_all=True, append_images=rest, quality=50)


def largest_photo():
    return "photo.png", saved(PIL.Image.new("L", (12_000, 10_000)), "PNG")


FILES = {each.__name__: each for each in (longest_text, zip_of_texts, zip_of_exports, longest_scan, largest_photo)}


async def measure(bot, name):
    bot.env["COUNCIL_CALL_CAP_USD"] = "5"
    bot.poll = 0.5
    process = await bot.serve()
    await bot.say("/finance Do we hire?")
    before = peak(process)
    file = FILES[name]()
    for command in ("/review --extended --dry-run", "/council What do you make of this?"):  # a review abridges nothing
        await bot.send(command, file=file)
        await bot.settle(seconds=900)
    outcome = "completed" if (await bot.statuses())[1:] == ["completed"] else bot.last().text[:150]
    print(f"{name:<16}{peak(process):>5.0f} MiB (limit {LIMIT}; {before:.0f} before the file)  {outcome}", flush=True)


def peak(process):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


async def main(names):
    for name in names or FILES:
        with tempfile.TemporaryDirectory() as home:
            async with Telegram() as telegram, Models() as models, aclosing(Bot(Path(home), telegram, models)) as bot:
                await measure(bot, name)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
