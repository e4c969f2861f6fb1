from bot.core.posts import Place
from bot.formats.minutes import first_record
from bot.formats.outcome import Option, Outcome, Position
from bot.store import decisions
from bot.tools.record_decision import RECORD_DECISION
from bot.tools.tool import Scope
from tests.commands.decisions.script import card, correct, decide, script, start_at
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.harness import on_both


async def in_force(bot):
    return [each.decision for each in await bot.db.look(decisions.in_force, ADA, 10)]


@on_both
async def test_a_decision_in_the_founders_words_replaces_another_only_by_a_tap(bot):
    await start_at(bot, 12)
    script(bot)
    await bot.say("/decided We charge *HERON* $49")
    first = card(bot)
    assert "We charge *HERON* $49" in first.text and "Ten teams pay $49" in first.text

    script(bot, topic="New price", replaces="pricing", review_on="2099-01-01")
    await bot.say("/decided")
    await bot.say("We charge OSPREY $79")
    assert len(await in_force(bot)) == 2 and "HERON" in bot.last().text
    await bot.press("Replace it")
    assert "Replaced by: We charge OSPREY $79" in first.text and "Replaces: We charge *HERON*" in bot.last().text

    (call,) = await bot.say("/finance What do we charge?")
    assert "OSPREY" in call.prompt and "HERON" not in call.prompt
    await bot.pass_time(days=29)
    assert "Review:" not in bot.screen()

    await bot.press("Put back in force")
    await bot.pass_time(minutes=1)
    assert len(await in_force(bot)) == 2 and "Review: Pricing" in bot.screen() and "Replaces" not in bot.screen()


async def test_a_bare_reply_to_a_card_replaces_it_once_the_words_come(bot):
    script(bot)
    await bot.say("/decided First")
    await bot.say("/decided", reply_to=card(bot))
    await bot.say("Second", reply_to=bot.last())
    assert await in_force(bot) == ["Second"]


async def test_other_ways_to_replace_and_deleting_a_link_of_the_chain(bot):
    script(bot)
    await bot.say("/decided First")
    await bot.say("/decided Second", reply_to=card(bot))
    assert await in_force(bot) == ["Second"] and "Does the new decision" not in bot.screen()

    await bot.say("/decided Third")  # on the same topic, which is reason enough to ask
    await bot.press("Both stand")
    await bot.press("Correct")
    await bot.press("Replaces")
    await bot.press("^Second$")
    assert await in_force(bot) == ["Third"]

    given = {"topic": "Tiers", "decision": "Fourth", "rationale": "Cash", "replaces": "Pricing"}
    await RECORD_DECISION.run(Scope(bot.services.db, 1, ADA, ADA), given)
    assert await in_force(bot) == ["Fourth"]
    for decision_id, left in ((3, "Fourth"), (4, "Second")):
        await bot.press_again((bot.last(), f"unrecord:{decision_id}:yes"))
        assert await in_force(bot) == [left] and "Third" not in bot.screen()


async def test_a_late_reply_to_a_check_in_is_the_lesson_and_a_correction_keeps_the_date(bot):
    await start_at(bot, 12)
    script(bot)
    await decide(bot)
    (recorded,) = await bot.rows("notes", kind="decision")
    await bot.pass_time(days=28)
    check_in = bot.last()
    await bot.pass_time(days=40)
    assert not await bot.say("KESTREL clinics need a quarter to switch", reply_to=check_in)
    await bot.say("No.", reply_to=check_in)
    await correct(bot, "Topic", "Prices")
    assert "Lesson: KESTREL" in bot.last().text and "did not come true" in bot.last().text
    assert (await bot.rows("notes", kind="decision"))[0].created_at == recorded.created_at
    (call,) = await bot.say("/finance Do we raise prices again?")
    assert "KESTREL" in call.prompt

    words = {"topic": "Hiring", "decision": "Hire", "rationale": "Speed", "review_on": bot.now().date()}
    await bot.db.transact(lambda tx: decisions.add(tx, Place(chat=GROUP), ADA, **words))
    await bot.pass_time(minutes=1)
    check_in = bot.last(GROUP)
    for user, lesson in ((ADA, "Too early"), (BEN, "Wrong role")):
        await bot.say(lesson, chat=GROUP, user=user, reply_to=check_in)
    assert (await bot.rows("decisions"))[-1].lesson == "Ada: Too early\nBen: Wrong role"


async def test_a_single_answer_that_votes_is_recorded(bot):
    script(bot, decision="")
    (call,) = await bot.say("/finance Do we raise the price?")
    await bot.press("Record decision")
    (decision,) = await bot.rows("decisions")
    assert call.answer.startswith(decision.decision) and (decision.dissent, decision.topic) == (None, "Pricing")
    assert (await bot.say("And then?"))[0].seat == "Iryna"


def test_a_record_keeps_the_options_that_lost_and_who_dissented():
    outcome = Outcome(
        question="How do we charge?",
        conclusion="Per seat.",
        reasons="It *grows* with them.",
        choice="Per seat",
        options=[Option(text="Flat"), Option(text="Per seat", chosen=True), Option(text="Metered")],
        positions=[
            Position(step="a", name="Marta", vote="Flat", dissent="It is easier to sell."),
            Position(step="b", name="B", words=""),
        ],
    )
    assert first_record(outcome) == {
        "topic": "How do we charge?",
        "decision": "Per seat.",
        "rationale": "It grows with them.",
        "alternatives": "Flat; Metered",
        "dissent": "Marta: It is easier to sell.",
        "picks": None,
        "next_steps": None,
    }
