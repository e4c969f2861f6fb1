from bot.core.money import dollars
from tests.commands.decisions.script import BAD_EXPORT, CHURN_SQL, EXPORT, ODDS, QUESTION, card, script, start_at
from tests.harness import on_both


@on_both
async def test_a_founders_month(bot):
    script(bot, tripwire_sql=CHURN_SQL)
    await start_at(bot, 10)
    await bot.say("/company We sell HERON, a rota tool for clinics, at $29.")
    await bot.say(file=("MRR.csv", EXPORT))

    # A council that knows the company and its numbers, and a follow-up.
    calls = await bot.say(f"/council {QUESTION}")
    assert len(calls) == 6 and all("HERON" in call.prompt and "churn" in call.prompt for call in calls)
    record = bot.last(), "record:1"
    (follow_up,) = await bot.say("And with a yearly plan?", reply_to=bot.find(calls[4].answer))
    assert follow_up.seat == "Iryna" and calls[4].answer in follow_up.prompt

    # One tap records it, and another changes nothing.
    (drafting,) = await bot.press_again(record)
    assert drafting.seat == "Serhii" and not drafting.tools
    assert not await bot.press_again(record) and "already" in bot.toast
    (decision,) = await bot.rows("decisions")
    assert (decision.topic, decision.run_id) == ("Pricing", 1)
    assert decision.dissent == "Iryna: View 0005 of the matter. (Against: churn will jump. 80%)"
    assert decision.dissent in card(bot).text

    # The founder forecasts, and the specialists do so blind, at the price shown.
    await bot.press("80%")
    ask = bot.button(r"Ask the specialists · about \$0\.\d+")
    polled = await bot.press_again(ask)
    assert sorted(call.seat for call in polled) == sorted(ODDS)
    assert not any(seen in call.prompt for call in polled for seen in ("Reason 0", "80%", "will jump"))
    assert "median is 60%" in bot.last().text and "Marta 90%" in card(bot).text and "Ada 80%" in card(bot).text
    assert not await bot.press_again(ask)

    # The wire is quiet until an export trips it.
    await bot.pass_time(days=14)
    assert "🚨" not in bot.screen()
    await bot.say(file=("MRR.csv", BAD_EXPORT))
    await bot.restart()
    await bot.pass_time(minutes=1)
    await bot.pass_time(minutes=1)
    alarm = bot.find("Tripwire tripped")
    assert alarm.rang and "5.2" in alarm.text and "Tripwire, tripped" in card(bot).text

    # The check-in comes on the day, can be put off, and takes no more forecasts.
    await bot.pass_time(days=13)
    assert "Did this come true" not in bot.screen()
    await bot.pass_time(days=1)
    await bot.pass_time(minutes=1)
    assert bot.find("Did this come true").rang
    await bot.press("Later")
    await bot.pass_time(days=6)
    assert "Did this come true" not in bot.screen()
    await bot.press("5%")
    assert "too late" in bot.toast
    await bot.pass_time(days=1)
    await bot.press("^No$")
    assert "Iryna said 20%: 0.04" in bot.last().text

    await bot.say("/record")
    name, picture = bot.last().file
    assert name.endswith(".png") and picture.startswith(b"\x89PNG")
    scores = [line for line in bot.last().text.splitlines() if line.endswith("· 1 forecast")]
    assert (scores[0], scores[-1]) == ("0.04 Iryna · 1 forecast", "0.81 Marta · 1 forecast")
    assert "0.64 👤 Ada · 1 forecast" in scores
    await bot.say("/decisions")
    assert "did not come true · 🚨 tripped" in bot.last().text

    # The next question is answered in the light of it.
    (call,) = await bot.say("/finance What now?")
    assert "Charge new teams $49." in call.prompt and "Forecast (did not come true)" in call.prompt
    await bot.say("/budget")
    assert bot.last().file[1].startswith(b"\x89PNG")
    assert f"Last 30 days: {dollars(call.cost)}" in bot.last().text  # the council was longer ago
    assert set(await bot.statuses()) == {"completed"} and not bot.telegram.refusals
