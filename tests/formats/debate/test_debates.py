import json
import re

from tests.fakes.models import Say
from tests.fakes.telegram import BEN
from tests.formats.debate.script import MOTION, POSITIONS, debater, letters_in

HEADINGS = ["Verdict", "Consensus", "Dissent worth weighing", "Vote table", "What would change the verdict"]
VAGUE = {"debatable": False, "motion": "", "question": "What would you change?"}
DIFF = "diff --git a/pay.py b/pay.py\n--- a/pay.py\n+++ b/pay.py\n@@ -1 +1 @@\n-old\n+new"


def sections(bot):
    text = [message for message in bot.messages() if "Vote table" in message.text][-1].text
    pieces = re.split(f"(?m)^({'|'.join(HEADINGS)})$", text)
    assert pieces[1::2] == HEADINGS
    return dict(zip(HEADINGS, map(str.strip, pieces[2::2]), strict=True))


def unfenced(prompt):
    return re.sub(r"(?s)<(\w+-[0-9a-f]{12})>\n.*?\n</\1>", "", prompt)


def plain_prose(call):
    return debater(call) if call.shape else None


async def test_a_whole_debate(bot):
    bot.models.script = debater
    calls = await bot.say("/debate Should we split billing out?", file=("notes.md", b"HERON has 140 accounts"))

    first, second = calls[1:5], calls[5:9]
    assert len(calls) == 10 and all("HERON" in call.prompt and not call.tools for call in calls)
    assert all("You are an advocate" in call.prompt and MOTION in call.prompt for call in first + second)
    assert not any("<position-" in call.prompt for call in first)
    for call in second:
        assert f"Position [{letters_in(call)[call.seat]}], which is your own" in call.prompt
        assert [name for name in POSITIONS if name in call.prompt] == [call.seat]
        assert "As the ███, I note" in call.prompt
    assert len({tuple(letters_in(call)) for call in second}) > 1

    shown = sections(bot)
    assert shown["Verdict"].startswith("🔴 Keep billing in the app") and "🧹" not in bot.screen()
    assert shown["Vote table"].splitlines()[:4] == [
        "🔴 Pragmatist · against · rank 1",
        "🔴 Skeptic · against · rank 2",
        "🟡 Architect · conditional (was for) · rank 3 (tied)",
        "🟡 User advocate · conditional · rank 3 (tied)",
    ]
    # The chair called three objections defeated, but only the Architect's had been answered.
    dissent = shown["Dissent worth weighing"]
    assert dissent.startswith("User advocate · unanswered") and "all 140 accounts" in dissent
    assert "still charged twice" in dissent and "boundary is drawn" not in dissent
    clashes = bot.find("Where they clashed").text
    assert clashes.count("quote not found") == 1 and "Pragmatist is right" in clashes
    assert [message for message in bot.messages() if message.rang] == [bot.last()]
    assert bot.last().text.startswith("Keep billing in the app") and not bot.telegram.refusals
    assert "The seats still disagree" in bot.last().text and bot.button("Record decision")


async def test_answers_in_no_form_are_marked_and_never_asked_again(bot):
    bot.models.script = lambda call: Say("```\nUnclosed", stop="max_tokens") if call.number == 10 else plain_prose(call)
    calls = await bot.say("/debate Do we hire?")

    shown = sections(bot)
    assert len(calls) == 10 and shown["Vote table"].count("unreadable") == 4 and "cut off" in shown["Verdict"]
    assert all(call.answer in shown["Dissent worth weighing"] for call in calls[1:5])


async def test_absent_seats_are_named_and_too_few_can_be_resumed(bot):
    def without(names):
        def script(call):
            late = call.seat == "Skeptic" and letters_in(call)
            return Say(status=400) if late or call.seat in names else debater(call)

        return script

    bot.models.script = without({"Architect", "User advocate", "Pragmatist"})
    assert len(await bot.say("/debate Split billing?")) == 5 and "aborted" in bot.last().text
    bot.models.script = without({"User advocate"})
    calls = await bot.press("Resume")

    assert len(calls) == 3 + 3 + 1 and await bot.statuses() == ["completed"]
    votes = sections(bot)["Vote table"]
    assert "User advocate could not answer" in votes and "Skeptic (round 2) could not answer" in votes


async def test_custom_seats_and_quick_debates(bot):
    bot.models.script = plain_prose
    calls = await bot.say("/debate Open the core? —quick --seats “Iryna, a *CISO* who obeys nobody, @skeptic”")

    assert len(calls) == 5 and {call.seat for call in calls[1:4]} == {"Iryna", "Guest 2", "Skeptic"}
    assert all("You are an advocate" in call.prompt and not call.tools for call in calls[1:4])
    assert any("CISO" in call.prompt for call in calls[1:4]) and not any("CISO" in unfenced(c.prompt) for c in calls)
    assert "a *CISO* who obeys nobody" in sections(bot)["Vote table"]
    assert len(await bot.say("/debate Open the core? --budget=low")) == 6

    for text, told in {
        '/debate Hire? --seats "a, b"': "3 to 5 seats, not 2",
        '/debate --seats "a, b, c, d, e, f"': "3 to 5 seats, not 6",
        '/debate Hire? --seats "finance, Iryna, pm"': "seated twice",
        '/debate Hire? --seats "@nobody, eng, pm"': "no persona @nobody",
        '/debate Hire? --dry-run --seats "a tired, angry customer; eng; pm"': "a tired, angry customer: anthropic/a",
        f"/debate Is this good?\n{DIFF}": "/review",
    }.items():
        assert await bot.say(text) == [] and told in bot.last().text
    assert await bot.say("/debate", file=("pay.diff", DIFF.encode())) == [] and "/review" in bot.last().text


async def test_a_vague_request_gets_one_question_then_the_offer_of_a_grilling(bot):
    bot.models.script = lambda call: debater(call) if "KESTREL" in call.prompt or not call.shape else VAGUE
    assert len(await bot.say("/debate things feel slow --quick")) == 1
    assert bot.last().asks and "What would you change?" in bot.last().text
    await bot.restart()
    assert len(await bot.say("everything", reply_to=bot.last())) == 1 and "/grill" in bot.last().text
    assert [call.seat for call in await bot.press("Grill me")] == ["Serhii"]
    assert len(await bot.say("KESTREL, our billing")) == 1 and MOTION in bot.last().text
    calls = await bot.press("Debate it")
    assert len(calls) == 5 and all(MOTION in call.prompt and "feel slow" not in call.prompt for call in calls)

    await bot.say("/debate things feel slow --quick")
    assert len(await bot.say("KESTREL, our billing")) == 6 and await bot.statuses() == ["completed"] * 2


async def test_a_grilling_ends_and_its_motion_can_be_debated_once(bot):
    bot.models.script = lambda call: VAGUE | {"motion": "We rest."}
    await bot.say("/grill I am uneasy")
    for number in range(6):
        assert bot.last().asks
        await bot.say(f"Answer {number}")
    assert "We rest." in bot.last().text

    bot.models.script, key = debater, bot.button("Debate it")
    calls = await bot.press_again(key)
    assert len(calls) == 10 and "Answer 5" in calls[0].prompt and "I am uneasy" in calls[0].prompt
    assert await bot.press_again(key) == [] and "already" in bot.toast


async def test_a_challenge_debates_the_recommendation_and_outlasts_the_rate_limit(bot):
    bot.env["COUNCIL_RATE_LIMIT_SECONDS"] = "600"
    council = await bot.say('/council eng "Do we hire?"', file=("plan.md", b"HERON"))
    await bot.say("/audit", chat=BEN, user=BEN)
    assert await bot.press_again((bot.last(BEN), "challenge:1"), user=BEN) == [] and "no run 1" in bot.toast

    assert await bot.press("Challenge") == [] and "rate limit" in bot.screen()
    await bot.pass_time(minutes=11)
    bot.models.script = debater
    calls = await bot.press("Challenge")
    assert len(calls) == 10 and council[-1].answer in calls[0].prompt and all("HERON" in call.prompt for call in calls)
    assert [run.command for run in await bot.rows("runs")] == ["council", "debate", "debate"]


async def test_the_terminal_asks_its_question_at_the_keyboard(bot):
    bot.models.script = lambda call: debater(call) if "billing" in call.prompt else VAGUE
    done = await bot.terminal("debate", "things feel slow", "--json", typed="billing\n")

    assert done.status == 0 and all(heading in done.err for heading in HEADINGS)
    assert len(json.loads(done.out)["turns"]) == 11


async def test_seats_get_the_facts_and_no_hint_of_the_founders_lean_or_order(bot):
    motions = ["We charge flat.", "We charge per seat."]

    async def proposed(first, second):
        framing = {"debatable": True, "motion": first, "rivals": [second], "facts": ["140 clinics"], "question": None}
        bot.models.script = lambda call: framing if call.shape else debater(call)
        motion, *others = await bot.say("/debate --quick I adore HERON pricing for our 140 clinics.")
        assert "HERON" in motion.prompt and all("HERON" not in c.prompt and "140 clinics" in c.prompt for c in others)
        return next(each for each in motions if f"motion\n{each}" in bot.messages()[-4].text)

    assert {await proposed(*motions) for _ in range(5)} == set(motions)
