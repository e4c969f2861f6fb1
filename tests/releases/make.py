"""Store what this version writes, for every later one to open: `uv run python -m tests.releases.make`."""

import asyncio
import tarfile
import tempfile
from contextlib import aclosing
from pathlib import Path

from bot import __version__
from tests.commands.decisions.script import CHURN_SQL, EXPORT, decide, script
from tests.fakes.models import Models, Say
from tests.fakes.telegram import BEN, EVE, GROUP, Telegram
from tests.formats.debate.script import debater
from tests.formats.decide.script import USAGE, all_for, board
from tests.formats.review.script import BILLING, EPIC, answering
from tests.harness import Bot

MODEL = Path(__file__).parents[2] / "bot/intake/lantern-sample.xlsx"
TERMS = ("terms.txt", b"Clinics may leave on a month's notice, under the AVOCET clause.")


async def live(bot):
    """Something of every kind, and each format stopped short of its end."""
    await bot.serve()
    script(bot, tripwire_sql=CHURN_SQL)
    for said in ("/company We sell HERON.", "/remember KESTREL is a secret", f"/invite {EVE}", "/digest on"):
        await bot.say(said)
    await bot.say("/numbers cash 789k")
    await bot.say("/remind in 2 weeks Call WAGTAIL")
    await bot.say(file=("model.xlsx", MODEL.read_bytes()))
    await bot.say(file=("mrr.csv", EXPORT))
    await decide(bot)
    await bot.press("80%")
    bot.models.script = answering(BILLING)
    await bot.say("/review --no-confirm", file=EPIC)

    for said, answer, fails in (
        ("/roundtable --preset=single Which CRM?", lambda _: None, "Captain"),
        ("/debate Split billing?", debater, "Chair"),
        (f"/review --no-confirm --agents=cso,qa,po {EPIC[1].decode()}", answering({}), "CSO QA"),
    ):
        bot.models.script = lambda call, answer=answer, fails=fails: (
            Say(status=400) if call.seat in fails.split() and call.shape in (None, "Review") else answer(call)
        )
        await bot.say(said, user=BEN)
    await bot.say("/council --confirm Do we raise?", chat=GROUP)

    bot.models.script = board(all_for(USAGE))
    await bot.say("/decide Flat, per seat or metered?", file=TERMS)
    bot.models.script = lambda _: Say(status=400)
    await bot.say("And for a chain of clinics?")

    bot.models.script = lambda call: Say(seconds=600 if call.seat == "Olena" else 0)
    await bot.send("/council Do we hire?")
    await bot.until(lambda: bot.models.calls[-1].seat == "Olena")
    await bot.kill()


async def main(home, export):
    async with Telegram() as telegram, Models() as models, aclosing(Bot(home, telegram, models)) as bot:
        await live(bot)
        exported = await bot.terminal("export", export)
        assert exported.status == 0, exported.err


if __name__ == "__main__":
    here = Path(__file__).parent
    with tempfile.TemporaryDirectory() as home:
        asyncio.run(main(Path(home), here / f"{__version__}.zip"))
        with tarfile.open(here / f"{__version__}.tar.xz", "x:xz") as packed:
            for path in (*Path(home).glob("*.db"), *Path(home).glob("*.db-wal")):
                packed.add(path, path.name)
