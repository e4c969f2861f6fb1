"""The invented company that /start offers."""

import pytest

from bot.intake.sample import WORKBOOK
from bot.workbooks.overview import overview
from tests.fakes.models import Say
from tests.forget.traces import tables_with
from tests.harness import on_both
from tests.workbooks.books import plan

WHAT_IF = """
cash = recalc("lantern-sample.xlsx", {"Inputs!B7": 0.05}, ["Plan!B10:Y10"])["Plan!B10:Y10"]
chart("Cash", list(range(1, 25)), cash, unit="$")
print(cash[0])
"""


def runs_the_model(call):
    is_first = "lantern-sample.xlsx" in call.prompt and not call.after_tools
    return Say("", tools=[("run_python", {"code": WHAT_IF})]) if is_first else None


async def see_a_what_if(bot):
    await bot.say("/start")
    return await bot.press("See a what-if")


def test_the_workbook_has_saved_results_and_the_engine_gets_them_all():
    found = overview(WORKBOOK.read_bytes())
    assert found.compared and found.formulas > 200 and not found.doubtful
    assert all(figure in found.outline for figure in ("420", "89", "260"))  # which the introduction quotes


@on_both
async def test_one_tap_shows_a_what_if_with_its_chart_and_one_removes_all_of_it(bot):
    bot.models.script = runs_the_model
    await see_a_what_if(bot)
    (turn,) = await bot.rows("invocations")
    first_month = 260_000 + (420 * 0.95 + 40) * 89 * 0.85 - 40 * 300 - 48_000
    assert float(turn.tool_calls[0]["result"].split()[0]) == pytest.approx(first_month)
    assert bot.last().file[1].startswith(b"\x89PNG")

    follow_up, _answer = await bot.say("And at QUADRUPLE churn?")
    assert "What if churn doubles?" in follow_up.prompt
    remove = bot.button("Remove the sample")
    await bot.press_again(remove)
    assert await tables_with(bot, "lantern-sample", "yoga", "churn", "QUADRUPLE") <= {"outbox"}
    assert not any([await bot.rows(table) for table in ("uploads", "workbooks", "attachments", "checkpoints")])
    assert "yoga" not in bot.screen() and "Send your own model" in bot.last().text
    await bot.press_again(remove)
    assert "has been removed" in bot.toast
    assert len(await bot.press("Try a council")) == 6


async def test_the_sample_and_the_founders_company_never_meet(bot):
    await bot.say("/company We sell HERON to dentists.")
    await bot.say("/remember The OSPREY deal is at risk if churn doubles.")
    await bot.say("/finance Can we afford KESTREL?", file=("model.xlsx", plan()))
    (first,) = await see_a_what_if(bot)
    (in_reply,) = await bot.say("What if we raise the price?", reply_to=bot.find("yoga studios"))
    (second_opinion,) = await bot.say("/growth Do you agree?", reply_to=bot.last())
    for call in (first, in_reply, second_opinion):
        assert "Workbook: lantern-sample.xlsx" in call.prompt and "🗂" not in call.prompt
        assert not any(word in call.prompt for word in ("HERON", "OSPREY", "KESTREL", "Workbook: model.xlsx"))
        assert set(call.tools) == {"calculate", "run_python", "write_document"}
    assert list(bot.last().buttons) == ["Remove the sample"]

    (own,) = await bot.say("And with MY customers?", file=("customers.csv", b"name,mrr\nAcme,100\n"))
    assert "HERON" in own.prompt and "KESTREL" in own.prompt
    assert not any(word in own.prompt.lower() for word in ("lantern", "chart our cash", "do you agree"))
    for listing in ("/files", "/recall chart cash"):
        await bot.say(listing)
        assert "lantern" not in bot.last().text.lower() and "Chart our cash" not in bot.last().text

    await bot.press("Remove the sample")
    assert [run.question for run in await bot.rows("runs") if run.question] == [
        "Can we afford KESTREL?",
        "And with MY customers?",
    ]
    assert [upload.name for upload in await bot.rows("uploads")] == ["model.xlsx", "customers.csv"]


async def test_a_refusal_keeps_the_button_and_a_second_showing_shares_the_workbook(bot):
    bot.env["COUNCIL_RATE_LIMIT_SECONDS"] = "600"
    for _ in range(10):
        await bot.say("/finance Hire?")
    assert await see_a_what_if(bot) == [] and "yoga" not in bot.screen()
    await bot.pass_time(minutes=11)
    assert len(await bot.press("See a what-if")) == 1
    assert len(await see_a_what_if(bot)) == 1
    assert len(await bot.rows("uploads")) == 1 and bot.find("yoga studios")


@pytest.mark.parametrize("command", ["/company", "/remember"])
async def test_telling_of_ones_own_company_leaves_the_sample(bot, command):
    await see_a_what_if(bot)
    await bot.say(f"{command} We have $310,000 at HERON bank")
    assert not await bot.say("How long is our runway?")
    (call,) = await bot.press("Ask Serhii")
    assert "HERON" in call.prompt and "lantern" not in call.prompt.lower()
