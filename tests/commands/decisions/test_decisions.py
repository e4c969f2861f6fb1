from datetime import timedelta

from bot.core.posts import Place
from bot.store import decisions, forecasts, notes
from bot.store.forecasts import Forecast
from bot.tools.record_decision import RECORD_DECISION
from bot.tools.tool import Scope
from tests.commands.decisions.script import BAD_EXPORT, CHURN_SQL, EXPORT, card, correct, council, decide, script
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.harness import on_postgres


async def test_the_decision_is_kept_when_its_minutes_fail_or_are_refused(bot):
    answer = script(bot)
    bot.models.script = lambda call: Say(status=400) if call.shape else answer(call)
    await decide(bot)
    assert "Raise the price to $49 for new teams." in card(bot).text and "churn will jump" in card(bot).text
    assert "The decision is recorded" in bot.last().text

    await correct(bot, "Topic", "My *own* words")
    script(bot)
    await bot.press("Resume")
    assert "My *own* words" in card(bot).text and "Ten teams pay $49" in card(bot).text

    record = await council(bot)
    bot.env["COUNCIL_CALL_CAP_USD"] = "0.0001"
    await bot.restart()
    assert not await bot.press_again(record)
    assert len(await bot.rows("decisions")) == 2 and (await bot.statuses())[-1] == "refused"


async def test_correcting_and_deleting(bot):
    script(bot)
    await decide(bot)
    await bot.press("65%")

    await correct(bot, "Review date", "03/04/2099")
    assert "cannot tell which day" in bot.last().text
    await bot.say("3 April 2099")
    assert bot.last() == card(bot) and "review 3 Apr 2099" in card(bot).text and "Ada 65%" in card(bot).text
    await correct(bot, "Decision", "-")
    assert "needs some text" in bot.last().text
    await bot.say("Charge <b>PELICAN</b>_s yearly")
    assert "Charge <b>PELICAN</b>_s yearly" in card(bot).text
    assert [note.kind for note in await bot.db.look(notes.search, ADA, "pelican")] == ["decision"]
    await correct(bot, "Instead of", "-")
    await correct(bot, "Forecast", "Twenty teams")
    assert "Instead of" not in card(bot).text and not await bot.rows("forecasts")

    vote = bot.button("65%")
    await bot.press("Correct")
    await bot.press("Delete")
    assert await bot.rows("decisions")
    await bot.press("Delete it")
    assert not await bot.rows("decisions") and not await bot.rows("notes", kind="decision")
    await bot.press_again(vote)
    assert "gone" in bot.toast


@on_postgres
async def test_in_a_group_votes_are_sealed_and_decisions_stay_there(bot):
    script(bot)
    record = await council(bot, GROUP)
    for user in (ADA, BEN):  # both at once
        bot.telegram.press(*record, user)
    await bot.until(lambda: len(bot.telegram.toasts) == 2)
    await bot.settle()
    assert len(await bot.rows("decisions")) == 1

    await bot.press("20%", chat=GROUP)
    await bot.press("35%", chat=GROUP)
    assert "Sealed: Ada" in card(bot, GROUP).text and "35%" not in bot.screen(GROUP)
    await bot.press("95%", chat=GROUP, user=BEN)
    assert "Ada 35%" in card(bot, GROUP).text and "Ben 95%" in card(bot, GROUP).text
    await bot.press("95%", chat=GROUP)
    assert "yours stands" in bot.toast

    await bot.press("Correct", chat=GROUP)
    await bot.press("^Forecast$", chat=GROUP)
    await bot.say("Twenty teams", chat=GROUP, reply_to=bot.last(GROUP))
    await bot.press("50%", chat=GROUP)
    assert "Sealed: Ada" in card(bot, GROUP).text
    await bot.press("Reveal", chat=GROUP, user=BEN)
    assert "Ada 50%" in card(bot, GROUP).text

    (call,) = await bot.say("/finance What have we decided?")
    assert "$49" not in call.prompt
    await bot.say("/decisions")
    assert "No decisions yet" in bot.last().text
    await bot.press_again((bot.last(), "decision:1"))
    assert "gone" in bot.toast and "$49" not in bot.screen()


async def test_a_decision_from_the_tool_has_a_card_and_a_watched_wire(bot):
    script(bot)
    await bot.say("/cofounder Note that we charge yearly", file=("mrr.csv", EXPORT))
    given = {"topic": "Billing", "decision": "Yearly", "rationale": "Cash", "forecast": "Ten pay", "review_on": "soon"}
    await RECORD_DECISION.run(Scope(bot.services.db, 1, ADA, ADA), given | {"tripwire_sql": "SELECT nope FROM mrr"})
    await bot.until(lambda: "could not check a tripwire" in bot.screen())
    assert (await bot.rows("decisions"))[0].review_on == bot.now().date() + timedelta(days=30)

    await bot.press("Fix the query")
    await bot.say(CHURN_SQL)
    await bot.say(file=("mrr.csv", BAD_EXPORT))
    await bot.until(lambda: "Tripwire tripped" in bot.screen())
    assert len(await bot.press("Ask the council again")) == 6
    await bot.say(file=("mrr.csv", BAD_EXPORT.replace(b"5.2", b"2.5")))
    await bot.until(lambda: "clear again" in bot.screen())
    await bot.press("Stop watching")
    await bot.say(file=("mrr.csv", BAD_EXPORT))
    await bot.pass_time(minutes=1)
    assert bot.screen().count("Tripwire tripped") == 1

    # Its button has no price, so the price is asked about first.
    assert not await bot.press("Ask the specialists$")
    assert "Estimate: about $" in bot.last().text
    answer = script(bot)
    bot.models.script = lambda call: {"percent": 140, "reason": ""} if call.seat == "Marta" else answer(call)
    await bot.press("Yes")
    assert "Marta could not answer" in bot.last().text and len(await bot.rows("forecasts")) == 4


async def test_from_ten_outcomes_on_only_the_synthesis_is_told_the_scores(bot):
    async def settle_one(tx):
        words = {"topic": "Topic", "decision": "Go", "rationale": "Why", "forecast": "It works"}
        decision = await decisions.add(tx, Place(chat=ADA), ADA, **words, outcome=True)
        for name, percent in (("Iryna", 90), ("Marta", 30)):
            await forecasts.put(tx, decision.id, Forecast(forecaster=name, name=name, human=False, percent=percent))

    await bot.say("/record")
    assert "No scores yet" in bot.last().text
    for _ in range(9):
        await bot.db.transact(settle_one)
    assert not any("0.01 over" in call.prompt for call in await bot.say("/council @finance Go?"))
    await bot.db.transact(settle_one)
    calls = await bot.say("/council @finance Go?")
    assert ["Iryna: 0.01 over 10 forecasts" in call.prompt for call in calls] == [False, True]

    await bot.say("/decisions")
    await bot.press("Older")
    assert list(bot.last().buttons) == ["9. Topic", "10. Topic", "‹ Newer"]
    await bot.press("10. Topic")
    await bot.press("Change the outcome")
    await bot.press("^No$")
    assert (await bot.rows("decisions"))[0].outcome is False and "did not come true" in card(bot).text


async def test_frames_build_on_the_last_council_and_do_not_combine_with_one(bot):
    script(bot)
    assert not await bot.say("/okr") and bot.last().asks
    (call,) = await bot.say("Next quarter")
    assert call.seat == "Serhii" and "Key results" in call.prompt and "It concluded" not in call.prompt

    await council(bot)
    (plan,) = await bot.say("/plan")
    (analysis,) = await bot.say("/analyze Trials are down")
    assert "Risks" in plan.prompt and "Hypotheses" in analysis.prompt and "Trials are down" in analysis.prompt
    assert all("Raise the price to $49" in call.prompt for call in (plan, analysis))
    assert not await bot.say("/plan /council Do we hire?") and "does not combine" in bot.last().text
