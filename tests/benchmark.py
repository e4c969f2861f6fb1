"""Speed and size, measured against the fakes: `uv run python -m tests.benchmark [NAME…]`. Needs Linux."""

import asyncio
import os
import random
import re
import shutil
import statistics
import string
import subprocess
import sys
import tempfile
import time
from contextlib import aclosing
from datetime import timedelta
from pathlib import Path

import sqlalchemy as sa
import structlog

from bot import files
from bot.store import notes, schema
from bot.store.migrate import migrate
from tests.benchmarks import what_ifs
from tests.benchmarks.tables import plain
from tests.fakes.models import PRICE, Models, Say
from tests.fakes.telegram import ADA, Telegram
from tests.harness import Bot

TIMES = 7  # for a median
TURN = 5  # seconds that the scripted model takes


def report(name, value, unit=""):
    print(f"  {name:<58}{value:>9.3f} {unit}", flush=True)


async def warm(bot):
    bot.models.seconds, bot.telegram.flood_control = TURN, True
    process = await bot.serve()
    await asyncio.sleep(3)
    return process


def first_shown(bot, text):
    return min(at for message in bot.messages() for at, shown in message.history if text in shown)


async def latency(bot):
    await warm(bot)
    for command, rounds in (("/council", 6), ("/council --parallel", 2), ("/roundtable --preset=single", 3)):
        asked = time.monotonic()
        calls = await bot.say(f"{command} Do we hire?")
        if rounds == 6:
            report("first words / one turn", (first_shown(bot, "View") - asked) / TURN)
        report(f"{command} / model time", (first_shown(bot, calls[-1].answer) - asked) / (rounds * TURN))
        await asyncio.sleep(10)  # the chat's flood allowance refills


async def board(bot):
    """Twenty metrics. The model's own time is two turns: the advisers at once, then the cofounder."""
    await warm(bot)
    for letter in string.ascii_lowercase[:20]:
        await bot.say(f"/numbers metric {letter} 789k")
    await asyncio.sleep(10)  # the chat's flood allowance refills
    asked = time.monotonic()
    calls = await bot.say("/board")
    card = first_shown(bot, calls[-1].answer)
    report("/board, to its card / model time", (card - asked) / (2 * TURN))
    report("from the card to the pack", first_shown(bot, "The board pack") - card, "s")


async def councils_at_once(bot, number):
    founders = range(1, number + 1)
    bot.env |= {"COUNCIL_DAILY_BUDGET_USD": "10000", "COUNCIL_ALLOWED_USERS": ",".join(map(str, founders))}
    process = await warm(bot)
    asked = time.monotonic()
    for founder in founders:
        await bot.send("/council Do we hire?", user=founder)
    bot.poll = 1  # each look at the database takes the processor from the bot
    await bot.settle(900)
    changes = [at for message in bot.telegram.shown for at, _ in message.history]
    seconds = max(changes) - asked
    assert await bot.statuses() == ["completed"] * number
    report("to the last closing message", seconds, "s")
    report("that / model time", seconds / (6 * TURN))
    report("that / (14 messages a council at 30 a second)", seconds / (14 * number / 30))
    report("sends and edits a council", len(changes) / number)
    report("requests that flood control refused", len(bot.telegram.refusals))
    report("peak memory", int(re.search(r"VmHWM:\s+(\d+)", _proc(process, "status"))[1]) / 1024, "MiB")


async def load50(bot):
    await councils_at_once(bot, 50)


async def load500(bot):
    await councils_at_once(bot, 500)


async def cache(bot):
    calls = await bot.say(
        "/council What does it say?", file=("memo.txt", b"Signups rose while churn held up.\n" * 2400)
    )
    prompt = [(kind, tokens) for call in calls for kind, tokens in call.usage.items() if kind != "output"]
    billed = sum(PRICE[kind] * tokens for kind, tokens in prompt)
    report("input bill / uncached, 20,000-token memo", billed / (PRICE["input"] * sum(tokens for _, tokens in prompt)))


async def history(bot):
    """A million audit rows, all of one person in one chat, which is the worst case for the indexes."""

    steps = []

    async def say(command):
        bot.ahead += timedelta(minutes=2)  # past the rate limit, which is still checked
        await bot.say(command)

    async def measure(label):
        for command in ("/council @eng Do we hire?", "/audit", "/audit 1"):
            steps.clear()
            report(f"{command.split(' @')[0]}, {label}", await median(say, command) * 1000, "ms")
            report("  SQLite's steps, which a busy machine does not change", len(steps) * 10 / TIMES)

    def count_steps(connection, *_):
        connection.run_async(lambda driver: driver.set_progress_handler(lambda: steps.append(1), 10))

    bot.env["COUNCIL_RATE_LIMIT_SECONDS"], bot.poll = "60", 0.003
    await bot.say("/council Do we hire?")
    for engine in (bot.services.db._reader, bot.services.db._writer):
        sa.event.listen(engine.sync_engine, "checkout", count_steps)
    await measure("empty")
    async with bot.db.write() as tx:
        for table, copies, changed in (("runs", 170_000, {}), ("invocations", 1_000_000, {"run_id": "n / 6 + 9"})):
            columns = [column.name for column in schema.metadata.tables[table].columns if column.name != "id"]
            values = ", ".join(changed.get(name, name) for name in columns)
            counting = f"WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n < {copies})"
            copying = f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM c, {table} WHERE id = 1"
            await tx.run(sa.text(f"{counting} {copying}"))
    await measure("a million rows")
    assert not await bot.rows("runs", status="refused")


async def recall(bot):
    await migrate(bot.db)
    dice = random.Random(1)
    words = ["".join(dice.choices("abcdefghijklmnop", k=7)) for _ in range(5000)]
    async with bot.db.write() as tx:
        for _ in range(10_000):
            await notes.add(tx, ADA, "note", "the pricing " + " ".join(dice.choices(words, k=12)))
    for label, query in (("rare words", " ".join(words[:3])), ("a word in every note", f"pricing {words[0]}")):
        report(f"recall over 10,000 notes, {label}", await median(bot.db.look, notes.search, ADA, query) * 1000, "ms")


async def table(bot):
    pauses = []

    async def watch():
        while True:
            before = time.monotonic()
            await asyncio.sleep(0.005)
            pauses.append(time.monotonic() - before)

    upload, watching = files.Upload("orders.csv", plain(random.Random(1)).encode()), asyncio.create_task(watch())
    await median(files.read, [upload])
    watching.cancel()
    report("longest stall of other chats", max(pauses) * 1000, "ms")


async def scripts(bot):
    """From a seat's asking for a script to its having the result."""

    async def seconds(code):
        bot.models.script = lambda call: Say(tools=[("run_python", {"code": code})] if call.number % 2 else [])
        gaps = []
        for _ in range(TIMES):
            asked, told = await bot.say("/finance Work it out")
            assert not (await bot.rows("invocations"))[-1].tool_calls[0]["failed"]
            gaps.append(told.started - asked.ended)
        return statistics.median(gaps)

    await bot.say(file=("sales.csv", b"customer,amount\nAcme,100\nBirch,250\n"))
    await bot.say(file=("plan.xlsx", what_ifs.workbook()))
    report("a script with a query / one turn", await seconds("sql('SELECT sum(amount) AS total FROM sales')") / TURN)
    draws = await seconds(what_ifs.DRAWS)
    report("1,000 what-ifs on 4,200 formulas / one turn", draws / TURN)
    report("that / the bare engine's", draws / what_ifs.bare_engine())
    if shutil.which("soffice"):
        report(
            "one what-if in LibreOffice, started for it",
            await median(asyncio.to_thread, what_ifs.libreoffice, bot.home),
            "s",
        )


async def footprint(bot):
    def run(*command):
        subprocess.run(command, check=True, capture_output=True)

    report("python -c pass", await median(asyncio.to_thread, run, sys.executable, "-c", "pass"), "s")
    report(
        "council --help", await median(asyncio.to_thread, run, Path(sys.executable).with_name("council"), "--help"), "s"
    )
    process = await warm(bot)
    before = _cpu_seconds(process)
    await asyncio.sleep(60)
    report("an idle bot, over a minute", (_cpu_seconds(process) - before) / 60 * 100, "% of a core")


async def median(work, *arguments):
    times = []
    for _ in range(TIMES):
        started = time.monotonic()
        await work(*arguments)
        times.append(time.monotonic() - started)
    return statistics.median(times)


def _proc(process, name):
    return Path(f"/proc/{process.pid}/{name}").read_text()


def _cpu_seconds(process):
    return sum(map(int, _proc(process, "stat").split()[13:15])) / os.sysconf("SC_CLK_TCK")


BENCHMARKS = {
    each.__name__: each for each in (latency, board, load50, load500, cache, history, recall, table, scripts, footprint)
}


async def main(names):
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger("error"))
    for name in names or BENCHMARKS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as home:
            async with Telegram() as telegram, Models() as models, aclosing(Bot(Path(home), telegram, models)) as bot:
                await BENCHMARKS[name](bot)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
