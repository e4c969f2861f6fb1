"""A cap is a bound for any text, and an estimate is near the cost for prose."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.models import tokens
from tests.fakes.models import Say

PROSE = "The team met two customers, and wrote down what they asked for. Nobody wanted the new report.\n"
FIGURES = "".join(f"{day},{day * 37 % 977}.{day % 100:02d}\n" for day in range(25_000))


@given(st.text(st.characters(exclude_categories=["Ll", "Cs"])))
def test_what_is_not_a_word_may_take_a_token_for_every_byte(text):
    assert tokens.at_most(text) == len(text.encode())


@given(st.text("abc 1,"), st.permutations([first + second for first in "abc " for second in "abc"]))
def test_a_tokenizer_that_knows_only_pairs_of_letters_stays_within_the_bound(text, merges):
    counted = text
    for pair in merges:
        counted = counted.replace(pair, "#")
    assert len(counted) <= tokens.at_most(text)


@pytest.mark.parametrize(("text", "measured"), [(PROSE * 50, 2.6), (FIGURES, 1.2)], ids=["prose", "csv"])
def test_the_estimate_is_near_the_published_measurements(text, measured):
    assert len(text) / tokens.likely(text, claude=True) == pytest.approx(measured, rel=0.1)


async def test_figures_at_a_token_a_character_keep_within_the_cap(bot):
    bot.models.script = lambda call: Say(usage={"input_tokens": len(call.prompt)})
    (call,) = await bot.say("/finance What does this say?", file=("log.md", FIGURES.encode()))
    (turn,) = await bot.rows("invocations")
    assert turn.input_tokens == len(call.prompt) and turn.cost_usd <= Decimal("0.50")
    assert "too long for one call" in bot.screen()


@pytest.mark.parametrize("command", ["/finance", "/council"])
async def test_the_estimate_for_a_memo_is_within_a_fifth_of_its_cost(bot, command):
    bot.models.characters, bot.models.script = 2.6, lambda call: Say(thinking=880)
    memo = ("memo.md", (PROSE * 900).encode())
    await bot.say(f"{command} --dry-run What should we build?", file=memo)
    estimate = Decimal(re.search(r"\$(\d+\.\d+)", bot.last().text)[1])
    await bot.say(f"{command} What should we build?", file=memo)
    cost = sum(turn.cost_usd for turn in await bot.rows("invocations"))
    assert cost == pytest.approx(estimate, rel=Decimal("0.2"))
