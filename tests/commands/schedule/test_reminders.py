import asyncio
from datetime import timedelta

from bot.commands.schedule.firing import fire_what_is_due
from tests.commands.decisions.script import card, correct, decide, script, start_at
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.forget.traces import tables_with
from tests.harness import on_both

GUEST = 77


def rung(bot, words, chat=ADA):
    return [shown for shown in bot.messages(chat) if words in shown.text and shown.text.startswith("⏰")]


@on_both
async def test_reminders_ring_once_and_a_missed_one_late(bot):
    bot.env["COUNCIL_TIMEZONE"] = "Asia/Tokyo"
    await start_at(bot, 3)  # noon there
    await bot.say("/remind in 2 hours Call *HERON*")
    assert "14:00 (Asia/Tokyo)" in bot.last().text
    await bot.say("/remind every day 9:00 Feed OSPREY")
    await bot.say("/remind tomorrow Never PLOVER")
    await bot.press("Cancel")

    await bot.pass_time(minutes=119)
    assert not rung(bot, "HERON")
    bot.ahead += timedelta(minutes=1)
    await asyncio.gather(*(fire_what_is_due(bot.services) for _ in range(4)))
    await bot.pass_time(minutes=1)
    (reminder,) = rung(bot, "HERON")
    assert reminder.rang and reminder.text == "⏰ Reminder\nCall *HERON*"

    await bot.pass_time(days=7)
    await bot.pass_time(minutes=1)
    (late,) = rung(bot, "OSPREY")
    assert "This is late" in late.text
    await bot.say("/reminders")
    assert "09:00 · every day\nFeed OSPREY" in bot.last().text and "HERON" not in bot.last().text
    await bot.press("🗑 1")
    await bot.pass_time(days=1)
    assert len(rung(bot, "OSPREY")) == 1 and not rung(bot, "PLOVER") and not bot.models.calls


async def test_a_doubtful_time_or_question_sets_nothing(bot):
    await start_at(bot, 10)
    for text, answer in {
        "yesterday Call": "has passed",
        "soon Call": "cannot tell when",
        "tomorrow": "What should I remind you of",
        "tomorrow /finanse Runway?": "Did you mean /finance",
        "tomorrow /finance": "What should /finance be asked",
        "tomorrow /council --paralel Hire?": "--parallel",
        f"tomorrow {'long ' * 500}": "room for 2,000",
        "tomorrow at 5 Call HERON": "Which do you mean?",
    }.items():
        await bot.say(f"/remind {text}")
        assert answer in bot.last().text
    assert not await bot.rows("schedule")
    evening = bot.button("17:00")
    await bot.press_again(evening)
    await bot.press_again(evening)
    (entry,) = await bot.rows("schedule")
    assert (entry.due_at.hour, entry.text) == (17, "Call HERON")


async def test_a_scheduled_question_passes_the_gates_as_its_author(bot):
    bot.env["COUNCIL_RATE_LIMIT_SECONDS"] = "60"
    await start_at(bot, 10)
    for text in ("/council @eng Hire HERON?", "/council @eng And OSPREY?", "/forget everything"):
        await bot.say(f"/remind tomorrow 9:00 {text}", chat=GROUP, user=BEN)
    assert not bot.models.calls
    await bot.pass_time(days=1)
    await bot.pass_time(minutes=1)
    runs = await bot.rows("runs")
    assert [(run.user_id, run.command, run.status) for run in runs] == [
        (BEN, "council", "completed"),
        (BEN, "council", "refused"),
    ]
    assert "Hire HERON?" in bot.models.calls[0].prompt
    assert rung(bot, "And OSPREY?", GROUP) and "rate limit" in bot.screen(GROUP)
    assert rung(bot, "/forget everything", GROUP) and "cannot be undone" not in bot.screen(GROUP)


async def test_entries_are_their_authors_and_end_with_their_membership(bot):
    await bot.say(f"/invite {GUEST}")
    await bot.say("/remind in 1 hour Pay OSPREY", chat=GROUP)
    await bot.press("Cancel", chat=GROUP, user=GUEST)
    assert "an owner" in bot.toast
    await bot.say("/remind every day /finance HERON?", chat=GROUP, user=GUEST)
    await bot.say("/reminders", user=GUEST)
    assert "Nothing is scheduled" in bot.last(GUEST).text
    await bot.say("/members")
    await bot.press("Remove")
    await bot.say(f"/invite {GUEST}")
    await bot.pass_time(days=2)
    assert rung(bot, "Reminder from Ada\nPay OSPREY", GROUP) and not bot.models.calls


async def test_a_forgotten_reminder_takes_its_runs_and_an_ended_one_does_not(bot):
    await bot.say("/remind every day /finance How is HERON?")
    await bot.pass_time(days=1)
    await bot.say("/forget heron")
    assert "1. Reminder · /finance How is HERON?" in bot.last().text
    await bot.press("🗑 1")
    await bot.pass_time(days=1)
    assert not await tables_with(bot, "HERON") and len(bot.models.calls) == 1

    await bot.say("/remind every day /finance How is OSPREY?")
    await bot.pass_time(days=1)
    await bot.press("Stop repeating")
    await bot.pass_time(days=1)
    assert [run.question for run in await bot.rows("runs")] == ["", "How is OSPREY?"]


async def test_an_adviser_alone_proposes_a_reminder(bot):
    whens = iter(["03/04/2031", "in 2 hours"])

    def propose(call):
        when = next(whens, None)
        return when and Say("", tools=[("remind", {"when": when, "text": "/council Renew HERON"})])

    bot.models.script = propose
    _, mending, _ = await bot.say("/legal Remind me to renew the lease")
    assert "more than one way" in str(mending.body) and not await bot.rows("schedule")
    await bot.pass_time(hours=1)
    await bot.press("Approve")
    assert "Set for" in bot.last().text
    await bot.pass_time(hours=1)
    assert rung(bot, "/council Renew HERON") and len(bot.models.calls) == 3
    assert not any("remind" in call.tools for call in await bot.say("/council @legal Do we renew?"))


async def test_a_decisions_dated_steps_come_due(bot):
    await start_at(bot, 10)
    day = bot.now().date() + timedelta(days=2)
    script(bot, next_steps=f"Call HERON by {day}\nEmail OSPREY by {day:%d %B}\nBe bold\nShip PLOVER in 3 days")
    await decide(bot)
    await bot.pass_time(days=2, hours=13)  # the bot was off until late at night
    assert not rung(bot, "A step is due")
    await bot.pass_time(hours=10)
    assert [list(shown.buttons) for shown in rung(bot, "A step is due")] == [["Done", "Later", "Drop"]] * 3
    for words, label in (("HERON", "Done"), ("OSPREY", "Later"), ("PLOVER", "Drop")):
        (shown,) = rung(bot, words)
        await bot.press_again((shown, shown.buttons[label]))
    assert "✅ Call HERON" in card(bot).text and "✖️ Ship PLOVER" in card(bot).text

    await bot.pass_time(days=3)
    (again,) = rung(bot, "A step is due")
    assert "OSPREY" in again.text and again.rang
    await correct(bot, "Next steps", f"Call HERON by {day}\nHire CURLEW tomorrow")
    await bot.press_again((again, again.buttons["Done"]))
    assert "out of date" in bot.toast
    await bot.pass_time(days=1)
    assert "CURLEW" in bot.last().text and "✅ Call HERON" in card(bot).text
