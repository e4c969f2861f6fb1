"""Mixed runs under random faults, then an audit of what is left: `uv run python -m tests.soak`. Needs POSIX."""

import argparse
import asyncio
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, aclosing, contextmanager, nullcontext
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlsplit

import sqlalchemy as sa
import structlog

from bot.store import ledger
from tests.fakes.models import Models
from tests.fakes.postgres import Postgres
from tests.fakes.site import Site
from tests.fakes.telegram import Telegram
from tests.harness import Bot
from tests.soak import checks, links, reminders
from tests.soak.faults import Faults
from tests.soak.founders import USERS, Founders
from tests.soak.model import Model
from tests.soak.network import Courier, Line

AMPLE, SCARCE = Decimal(1000), Decimal(3)  # dollars left at the start of each part


async def soak(bot, postgres, lines, site, options):
    """Returns the faults found, by check."""
    seed, runs = options.seed, options.runs
    bot.env |= {
        "OPENAI_API_KEY": "a-key-for-tests-and-nothing-else",
        "COUNCIL_ALLOWED_USERS": ",".join(map(str, (*USERS, *reminders.USERS, *links.USERS))),
        "COUNCIL_PRIVATE_LINKS": "true",
        "COUNCIL_WORKER_TIMEOUT_SECONDS": "10",
        "COUNCIL_HEADROOM_USD": "0.30",
        "COUNCIL_TIMEZONE": f"Etc/GMT{datetime.now(UTC).hour - 12:+d}",  # about noon, so that it is all one day
    }
    bot.models.script = model = Model(seed)
    faults, founders, overdrafts = Faults(bot, postgres, lines, seed), Founders(bot, seed), []
    courier = Courier(bot, seed, faults.counts) if options.webhook else None
    reminded, linked, budget = reminders.Reminders(bot, seed), links.Links(bot, site), AMPLE
    for number, scarce in ((runs, False), (runs // 4, True)):
        if scarce:
            budget, model.thinks = (await bot.db.look(ledger.balance, budget)).spent + SCARCE, True
        bot.env["COUNCIL_DAILY_BUDGET_USD"] = str(budget)
        async with faults.running(), asyncio.TaskGroup() as group:
            helpers = [group.create_task(watch(bot, budget, overdrafts))]
            if courier:
                helpers.append(group.create_task(courier.run()))
            async with faults.striking():
                setting = group.create_task(reminded.keep_setting())
                changing = group.create_task(linked.keep_changing())
                await founders.ask(number, confirming=not scarce)
                setting.cancel()
                linked.stop()
            await changing
            await reminded.see_out()
            await founders.see_out()
            for helper in helpers:
                helper.cancel()
    outcome = await checks.Outcome.of(bot, founders, reminded, linked, faults, budget, overdrafts)
    describe(outcome, model.faults + faults.counts)
    return {check.__name__.replace("_", " "): list(check(outcome)) for check in checks.ALL}


@contextmanager
def relayed(bot):
    """Puts a line between the bot and each of Telegram and Postgres. The checks' own connection goes round it."""
    with ExitStack() as stack:
        lines = {"Telegram": stack.enter_context(Line(urlsplit(bot.telegram.url).port))}
        bot.env["TELEGRAM_API_URL"] = f"http://127.0.0.1:{lines['Telegram'].port}"
        if bot.db.postgres:
            direct = sa.make_url(bot.env["DATABASE_URL"])
            lines["Postgres"] = stack.enter_context(Line(direct.port))
            bot.env["DATABASE_URL"] = str(direct.set(port=lines["Postgres"].port))
        yield lines


async def watch(bot, budget, overdrafts):
    while True:
        balance = await bot.db.look(ledger.balance, budget)
        if balance.spent + balance.held > budget:
            overdrafts.append(balance)
        await asyncio.sleep(0.1)


def describe(outcome, faults):
    runs, turns = outcome.runs.values(), outcome.turns
    for name, counts in {
        "requests": Counter(case.fate or "ordinary" for case in outcome.founders.cases),
        "formats": Counter(run.format for run in runs),
        "runs": Counter(run.status for run in runs),
        "turns": Counter(turn.status for turn in turns),
        "steering": outcome.founders.counts,
        "faults": faults,
    }.items():
        print(f"{name}: {', '.join(f'{count} {what}' for what, count in sorted(counts.items()))}")
    print(f"reminders: {len(outcome.reminders.set)}")
    print(f"versions of watched links: {sum(outcome.links.served.values())}")
    guessed = [turn for turn in turns if turn.metadata.get("estimated")]
    billed = sum(call.cost for turn in guessed for call in outcome.calls[turn.id])
    print(f"ledger: ${outcome.spent:.2f} of ${outcome.budget:.2f}, in {len(turns)} turns")
    print(f"estimated: {len(guessed)} turns at ${sum(turn.cost_usd for turn in guessed):.2f}, billed ${billed:.2f}")


async def main(options):
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)  # and clean up
    home, started = Path(tempfile.mkdtemp(prefix="council-soak-")), time.monotonic()
    print(f"{options.database}, seed {options.seed}. The log is in {home}, which is kept if a check fails.", flush=True)
    with Postgres() if options.database == "postgres" else nullcontext() as postgres:
        url = postgres and postgres.create_database()
        async with Telegram() as telegram, Models() as models, aclosing(Bot(home, telegram, models, url)) as bot:
            with relayed(bot) as lines:
                async with Site() as site:
                    found = await soak(bot, postgres, lines, site, options)
    for check, faults in found.items():
        print(f"{f'FAILED ({len(faults)})' if faults else 'ok'}: {check}", *faults[:10], sep="\n    ")
    print(f"{time.monotonic() - started:.0f} s")
    if any(found.values()):
        return 1
    shutil.rmtree(home)
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.soak", description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    parser.add_argument("--webhook", action="store_true", help="receive updates by webhook, instead of polling")
    parser.add_argument("--seed", type=int, default=1, help="fixes the requests and the draws, but not the timing")
    parser.add_argument("--runs", type=int, default=200, help="a quarter as many again follow, on a scarce budget")
    sys.exit(asyncio.run(main(parser.parse_args())))
