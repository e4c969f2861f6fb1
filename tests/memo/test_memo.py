from dataclasses import replace
from datetime import date

import pypdfium2
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.figures.figure import Figure
from bot.formats.outcome import Option, Position
from bot.memo.contents import Memo
from bot.memo.page import draw
from bot.store import decisions
from tests.decisions.script import card, decide, script
from tests.fakes.telegram import GROUP
from tests.web import sample

PLAIN = Memo(day=date(2026, 12, 1), question="Do we hire?", decision="Hire one.")


def read(pdf):
    """The words of its one page, none of which may lie outside the margins."""
    (page,) = pypdfium2.PdfDocument(pdf)
    text = page.get_textpage()
    boxes = [text.get_rect(index) for index in range(text.count_rects())]
    assert all(left > 45 and bottom > 45 and right < 550 and top < 800 for left, bottom, right, top in boxes)
    return " ".join(text.get_text_range().split())


async def test_a_verdicts_memo_has_every_part_and_nothing_of_the_machinery(bot):
    await bot.say("/help")
    await bot.db.transact(sample.councils, [4], lambda number: 0)
    assert await bot.press_again((bot.last(), "memo:4")) == []
    name, pdf = bot.last().file
    memo = read(pdf)
    assert name == f"memo-4-{bot.now().date()}.pdf" and bot.last().text == ""
    parts = [
        *sample.VERDICTS[-1],
        "WHY Marta and Olena agree",
        "$49 for new teams only 3 votes · Oleksii, Artem, Olena",
        "$11,200 A query of the company's tables",
        "$310,000 The company brief",
        "DISSENT Iryna: Wait for the round",
        "NEXT STEPS 1. Change the pricing page",
    ]
    assert [memo.count(part) for part in parts] == [1] * len(parts), memo
    assert not any(each in memo for each in ("anthropic", "$0.", "75%", "$40,000", "Next steps:", "**"))

    await bot.say("/help", chat=GROUP)
    await bot.press_again((bot.last(GROUP), "memo:4"))
    assert "no run 4" in bot.toast and not bot.last(GROUP).file


async def test_a_decisions_memo_follows_the_record_and_says_when_it_was_replaced(bot):
    script(bot)
    await decide(bot)
    assert await bot.press_again((card(bot), card(bot).buttons["Memo"])) == []
    memo = read(bot.last().file[1])
    for part in ("Do we raise the price to $49?", "Charge new teams $49.", "Staying at $29", "churn will jump"):
        assert part in memo
    assert "1. Change the pricing page this week" in memo and "Forecast Ten teams pay $49" in memo

    first = await bot.db.look(decisions.get, card(bot).chat, 1)
    later = await bot.db.transact(decisions.add, first.place, 1, topic="Price", decision="Back to $29.", rationale="")
    await bot.db.transact(decisions.update, 1, replaced_by=later.id, outcome=False)
    await bot.press_again((card(bot), "decision_memo:1"))
    assert "has replaced this one: Back to $29." in read(bot.last().file[1])
    await bot.press_again((card(bot), "decision_memo:2"))
    assert "Back to $29." in read(bot.last().file[1])


def test_every_script_of_the_interface_is_drawn_and_markup_stays_text():
    words = "Ґанок, їжа й п’ять; Größe; ¿señal? ₴5 €6 <b>x</b> &amp; <img src='x'/>"
    page = draw(replace(PLAIN, reasons=f"{words} 🚀"))
    assert words in read(page.pdf) and not page.lost_letters and not page.shortened
    assert draw(replace(PLAIN, reasons="价格")).lost_letters and draw(replace(PLAIN, reasons="מחיר")).lost_letters


def test_however_much_there_is_it_is_one_page_that_says_it_was_shortened():
    long = "A long sentence of 1,000,000 words. " * 300
    page = draw(
        Memo(
            day=PLAIN.day,
            question=long,
            decision=long,
            reasons=f"{long}\n" * 5,
            options=[Option(text=long, backers=["Iryna"] * 40)] * 5,
            figures=[Figure(written="$1", source=long)] * 40,
            dissent=[long] * 20,
            next_steps=["The first step.", *[long] * 20],
        )
    )
    assert page.shortened and "The first step." in read(page.pdf) and "Shortened to fit one page." in read(page.pdf)


@settings(max_examples=25)
@given(st.text(max_size=400), st.text("W<&>\n ", max_size=400))
def test_any_words_make_one_page(some, others):
    seats = [Position(step="", name=some, words=others)]
    memo = replace(PLAIN, question=some, decision=others, reasons=some, positions=seats, next_steps=[others])
    assert "Prepared with Council" in read(draw(memo).pdf)
