"""What seats and founders are told of a kept model, and of earlier work on it."""

from bot.store import uploads
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, GROUP
from tests.harness import on_both
from tests.workbooks.books import Saved, plan, xlsx


@on_both
async def test_a_model_and_its_new_version_are_known_in_later_turns(bot):
    await bot.say(file=("model.xlsx", plan()))
    assert "I recomputed its 12 formulas and got your results" in bot.screen()
    await bot.say(file=("model.xlsx", plan(churn=0.05)))
    receipt = bot.find("is now the current version").text
    assert "Monthly churn (Inputs!B3): 2% → 5%" in receipt and "Closing cash (Plan!G3): 36\u202f094 →" in receipt

    await bot.say("/new")
    (call,) = await bot.say("/finance What if more customers leave?")
    assert "B3 Monthly churn = 0.05 (5%)" in call.prompt and "2% → 5%" in call.prompt
    assert "tools in 7 rounds" in call.prompt

    async with bot.db.write() as tx:
        await uploads.remove(tx, await uploads.among(tx, ADA, [1]))
    assert [row.changes for row in await bot.rows("workbooks")] == [""]


async def test_a_receipt_names_what_will_not_work_and_a_list_with_a_total_is_no_model(bot):
    costs = {"A1": "Item", "B1": "Cost", "A2": "Rent", "B2": 900, "A3": "Tools", "B3": 100, "A4": "Total"}
    await bot.say(file=("costs.xlsx", xlsx(Costs=costs | {"B4": Saved("SUM(B2:B3)", 1000)})))
    assert "What-ifs" not in bot.screen()
    await bot.say(file=("model.xlsx", plan(A6="Valuation", B6=Saved("ADDIN(B4)", 7))))
    assert "except through 1 of its 13 formulas, such as Inputs!B6" in bot.screen()


async def test_the_next_turn_is_told_the_last_script_and_what_it_printed(bot):
    bot.models.script = lambda call: Say(tools=[("run_python", {"code": "7919 * 104729"})] if call.number == 1 else [])
    await bot.say("/finance Work it out")
    (call,) = await bot.say("And what was that number?")
    assert "7919 * 104729\n\nIt printed:\n829348951" in call.prompt


async def test_a_model_saved_as_v2_says_what_changed_and_is_not_offered_for_appending(bot):
    await bot.say(file=("Our model.xlsx", plan()))
    await bot.say(file=("Our model v2.xlsx", plan(churn=0.05)))
    offer = bot.find("looks like a new version of our_model.")
    assert "Monthly churn (Inputs!B3): 2% → 5%" in offer.text and list(offer.buttons) == ["Replace", "Keep both"]
    assert [row.changes for row in await bot.rows("workbooks")] == ["", ""]  # or forgetting the first would leave them
    await bot.press("Replace")
    await bot.say("/files")
    assert list(bot.last().buttons) == ["📊 our_model"]


async def test_a_groups_question_about_a_models_inputs_has_it_offered_in_private(bot):
    await bot.say(file=("tidewater.xlsx", plan()))
    await bot.say("/finance What does monthly churn do to closing cash?", chat=GROUP)
    assert "tidewater.xlsx" in bot.find("may need this").text and "tidewater" not in bot.screen(GROUP)
