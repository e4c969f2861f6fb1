"""One run of every format, through the real handlers."""

from tests.commands.decisions.script import QUESTION, script
from tests.formats.debate.script import debater
from tests.formats.decide.script import FLAT, SEAT, all_for, board
from tests.formats.review.script import BILLING, EPIC, answering
from tests.formats.test_roundtable import in_sections


async def hold_each(bot):
    """Yields each format's name once its run has ended."""
    script(bot)
    scripts = {
        f"/council {QUESTION}": bot.models.script,
        "/decide Flat, per seat or by usage?": board(all_for(SEAT, Iryna=FLAT)),
        "/debate Do we split billing off?": debater,
        "/roundtable --preset=single SQLite or Postgres?": in_sections,
        "/review --no-confirm": answering(BILLING),
    }
    for message, answers in scripts.items():
        bot.models.script, name = answers, message.split()[0][1:]
        await bot.say(message, file=EPIC if name == "review" else None)
        yield name
