from datetime import date
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.commands.decisions.memo_text import Memo
from bot.documents.writing import written
from bot.figures.figure import Figure
from bot.formats.outcome import FounderReply, Mark, Option, Outcome, Position
from bot.store import decisions
from tests.commands.decisions.script import card, decide, script
from tests.documents.opening import one_page
from tests.fakes.telegram import GROUP
from tests.web import sample

DAY = date(2026, 12, 1)


def memo_of(question="Do we hire?", conclusion="Hire one.", figures=(), **outcome):
    outcome = Outcome(question=question, conclusion=conclusion, **outcome)
    memo = Memo(DAY, outcome, [SimpleNamespace(step="", figures=figures)])
    return one_page(written("memo.pdf", memo.markdown(), one_page=True).file.data)


async def test_a_verdicts_memo_has_every_part_and_nothing_of_the_machinery(bot):
    await bot.say("/help")
    await bot.db.transact(sample.councils, [4], lambda number: 0)
    assert await bot.press_again((bot.last(), "memo:4")) == []
    name, pdf = bot.last().file
    memo = one_page(pdf)
    assert name == f"memo-4-{bot.now().date()}.pdf" and bot.last().text == ""
    parts = [
        *sample.VERDICTS[-1],
        "Why Marta and Olena agree",
        "$49 for new teams only 3 votes · Oleksii, Artem, Olena",
        "$11,200 A query of the company's tables",
        "$310,000 The company brief",
        "Dissent Iryna: Wait for the round",
        "Next steps 1. Change the pricing page",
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
    memo = one_page(bot.last().file[1])
    for part in ("Do we raise the price to $49?", "Charge new teams $49.", "Staying at $29", "churn will jump"):
        assert part in memo
    assert "1. Change the pricing page this week" in memo and "Forecast Ten teams pay $49" in memo

    first = await bot.db.look(decisions.get, card(bot).chat, 1)
    later = await bot.db.transact(decisions.add, first.place, 1, topic="Price", decision="Back to $29.", rationale="")
    await bot.db.transact(decisions.update, 1, replaced_by=later.id, outcome=False)
    await bot.press_again((card(bot), "decision_memo:1"))
    assert "has replaced this one: Back to $29." in one_page(bot.last().file[1])
    await bot.press_again((card(bot), "decision_memo:2"))
    assert "Back to $29." in one_page(bot.last().file[1])


async def test_a_decision_corrected_to_another_course_has_the_boards_advice_but_not_its_steps(bot):
    script(bot)
    await decide(bot)
    await bot.db.transact(decisions.update, 1, decision="Keep the price.", next_steps=None)
    decision = await bot.db.look(decisions.get, card(bot).chat, 1)
    options = [Option(text="Raise", backers=["Iryna"], chosen=True), Option(text="Keep")]
    outcome = Outcome(question="Price?", conclusion="Raise it.", options=options, next_steps=["Change the page."])
    text = Memo(DAY, outcome, (), decision).markdown()
    assert "> **Keep the price.**" in text and "said\n\nRaise it." in text and "Raise (the board's choice)" in text
    assert "✓" not in text and "Change the page" not in text


def test_what_qualifies_the_count_is_on_the_page_and_no_warning_or_working_is():
    marks = [
        Mark(kind="split", name="Serhii", subject="Hire"),
        Mark(kind="unverified_quote", name="Artem", subject="x"),
    ]
    figures = [Figure(written="49%", source="a sum", working="45/92"), Figure(written="$900", assumed=True)]
    memo = memo_of(
        reasons="49% pay $900, says [the survey](https://example.com/survey).",
        marks=marks,
        figures=figures,
        replies=[FounderReply(question="How much cash?", reply="Enough for a year")],
    )
    assert "The board was split" in memo and "example.com/survey" in memo and "How much cash? Enough for a year" in memo
    assert memo.count("49%") == 2 and memo.count("$900") == 1 and "45" not in memo and "unverified" not in memo


def test_every_script_of_the_interface_is_drawn_and_markup_stays_text():
    words = "Ґанок, їжа й п’ять; Größe; ¿señal? ₴5 €6 青空商事 <b>x</b> &amp; *a* | <br> ![b](c)"
    assert memo_of(conclusion=words, options=[Option(text=words)]).count("€6 青空商事 <b>x</b> &amp; *a* | <br>") == 2
    assert words in memo_of(question=words)


def test_however_much_there_is_it_is_one_page_that_says_it_was_shortened():
    long = "A long sentence of 1,000,000 words. " * 300
    memo = memo_of(
        long,
        long,
        reasons=f"{long}\n" * 5,
        options=[Option(text=long, backers=["Iryna"] * 40)] * 5,
        positions=[Position(step="", name="Iryna", dissent=long)] * 20,
        next_steps=["The first step.", *[long] * 20],
    )
    assert "The first step." in memo and "Shortened to fit one page." in memo


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.text(max_size=400), st.text("W<&>`|\\\n ", max_size=400))
def test_any_words_make_one_page(some, others):
    seats = [Position(step="", name=some, words=others)]
    assert "Prepared with Council" in memo_of(some, others, reasons=others, positions=seats, next_steps=[others])
