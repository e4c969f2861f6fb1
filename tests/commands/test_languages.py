"""A founder who does not read English meets none of the bot's own."""

import html
import re
from datetime import UTC, date, datetime

import pytest
from matplotlib.axes import Axes

from bot.core.days import day_named, written
from bot.core.language import _, speaking
from tests import catalogues
from tests.commands.decisions.script import QUESTION, script
from tests.documents.opening import one_page
from tests.fakes.telegram import ADA, forwarded
from tests.formats.decide.script import SEAT, board
from tests.web.browsing import PAGES, browser, link, publish

FILLER = re.compile(r"View \d{4}.*")  # the scripted model's
NAMES = "Council|Telegram|UTC|CSV|DevOps"
STORED = "success|completed|refused|devops|eng|pm|growth|cofounder"  # statuses and ids
NOT_WORDS = re.compile(rf"\S*[/@_]\S*|--\S+|\b(?:{NAMES}|{STORED})\b")  # also addresses, commands and flags


def latin(text):
    return set(re.findall(r"[a-z]{2,}", NOT_WORDS.sub(" ", FILLER.sub("", text)).lower()))


async def test_a_ukrainian_founder_reads_no_english_but_what_people_and_models_wrote(bot, monkeypatch):
    drawn = []
    draw = Axes.draw

    def watch(axes, renderer):
        draw(axes, renderer)
        drawn.extend(each.get_text() for each in axes.figure.findobj(lambda part: hasattr(part, "get_text")))

    monkeypatch.setattr(Axes, "draw", watch)
    bot.telegram.languages[ADA] = "uk"
    publish(bot)
    choice = "Flat, per seat or by usage?"

    await bot.say("/help")
    await bot.say("/help plan")
    script(bot)
    await bot.say(f"/council {QUESTION}")
    await bot.press("Записати рішення")
    await bot.press("65%")
    await bot.press("Записка")
    memo = one_page(bot.last().file[1])
    await bot.pass_time(days=29, hours=12 - datetime.now(UTC).hour)  # nobody is asked at night
    await bot.press("^Так$")
    await bot.press("Точність прогнозів")
    bot.models.script = board({"Ірина": SEAT})
    await bot.say(f"/decide {choice}")
    await bot.say("/budget")
    bot.env["COUNCIL_DAILY_BUDGET_USD"] = "0.01"
    await bot.restart()
    await bot.say(f"/council {QUESTION}")
    assert "в бюджеті на сьогодні вільно" in bot.last().text

    async with browser(bot) as web:
        await web.get(await link(bot))
        pages = [(await web.get(f"/app{path}")).text for path in (*PAGES, "/runs/1") if path != "/audit"]
    pages = [html.unescape(re.sub(r"<[^>]*>", " ", page)) for page in pages]
    chat = [text for shown in bot.messages() for text in (*dict(shown.history).values(), *shown.buttons)]
    shown = "\n".join([*chat, memo, *drawn, *pages])

    answers = [turn.assistant_response or "" for turn in await bot.rows("invocations")]
    theirs = latin("\n".join([QUESTION, choice, "Ada", *answers]))
    english = {word for word in latin(shown) if not any(each.startswith(word) for each in theirs)}  # previews cut words
    assert not english, "\n".join({line.strip() for line in shown.splitlines() if latin(line) & english})
    assert "Ірина · Фінанси" in shown and "Записка про рішення" in memo and "Чи справді 80% — це 80%?" in drawn


async def test_material_that_has_no_name_of_its_own_is_named_in_the_founders_language(bot):
    bot.telegram.languages[ADA] = "uk"
    await bot.say("/help")
    await bot.say("/review Що тут не так? --dry-run", reply_to=bot.last())
    assert "цитоване повідомлення" in bot.last().text
    await bot.send("/review --dry-run")
    await bot.say("Застосунок повільний", **forwarded("Ольга"))
    assert "переслане повідомлення від Ольга" in bot.last().text


@pytest.mark.parametrize("language", catalogues.TRANSLATED)
def test_the_dates_that_the_bot_suggests_are_understood(language):
    today = date(2027, 1, 10)
    with speaking(language):
        asked = _("When shall I ask what happened? Say, “1 June” or “in 6 weeks”.")
        june, later = re.findall(r"[«„](.+?)[»“]", asked)
        assert day_named(june, today) == date(2027, 6, 1) and day_named(later, today) == date(2027, 2, 21)
        for day in (date(2027, month, 15) for month in range(1, 13)):
            assert day_named(written(day), today) == day
