from bot.commands.company.brief_facts import LONGEST
from bot.commands.company.interview import INTERVIEW
from tests.fakes.telegram import EVE, GROUP
from tests.harness import on_both


async def facts(bot):
    return [fact.text for fact in await bot.rows("facts")]


@on_both
async def test_a_founder_is_interviewed_for_free_and_corrects_the_brief_later(bot):
    await bot.say("/company")
    assert "Every chat" in bot.screen() and bot.last().asks and INTERVIEW[0][1] in bot.last().text
    for answer in ("*HERON* <b>for</b> dentists", "Skip.", "$400k", "-", "100 clinics"):
        await bot.say(answer)
    assert await facts(bot) == ["Product: *HERON* <b>for</b> dentists", "Money: $400k", "Goal: 100 clinics"]
    assert "1. Product: *HERON* <b>for</b> dentists" in bot.screen() and not bot.models.calls

    first_day = bot.now().date()
    await bot.pass_time(days=40)
    await bot.press("✏️ 2")
    await bot.press("Rewrite")
    await bot.say("Money: $250k")
    await bot.press("✏️ 3")
    remove = bot.button("Remove")
    await bot.press_again(remove)
    await bot.press_again(remove)
    assert "has been removed" in bot.toast

    (call,) = await bot.say("/finance Runway?", chat=GROUP)
    assert f"[{first_day}] Product: *HERON*" in call.prompt and f"[{bot.now().date()}] Money: $250k" in call.prompt
    assert "$400k" not in call.prompt and "100 clinics" not in call.prompt


async def test_files_limits_and_who_may_edit(bot):
    await bot.say("/company We sell HERON.", file=("plan.md", b"Break even by June."))
    await bot.say("/company We sell HERON.")
    assert "Every chat" in bot.last().text
    await bot.say("/company", file=("MRR.csv", b"month,mrr\n2026-01,5\n2026-02,6\n"))
    assert "mrr, for this chat only" in bot.last().text
    await bot.say("/company And this.", file=("long.txt", b"word " * LONGEST))
    assert f"limit is {LONGEST:,}" in bot.last().text
    typed, filed = await facts(bot)
    assert typed == "We sell HERON." and "plan.md" in filed and "Break even by June." in filed

    await bot.say(f"/invite {EVE}")
    await bot.say("/company We sell eels.", user=EVE)
    assert "Only an owner" in bot.last(EVE).text
    await bot.say("/company", user=EVE)
    assert "HERON" in bot.last(EVE).text and not bot.last(EVE).buttons
    await bot.say("/company", chat=GROUP)
    await bot.press("✏️ 1", chat=GROUP, user=EVE)
    assert "Only an owner" in bot.toast and len(await facts(bot)) == 2


async def test_the_interview_is_taken_up_again_by_a_late_reply_or_a_button(bot):
    await bot.say("/company")
    await bot.say("HERON")
    second = bot.last()
    await bot.pass_time(days=40)
    assert not await bot.say("140 clinics", reply_to=second) and INTERVIEW[2][1] in bot.last().text

    await bot.say("/company")
    resume = bot.button("Go on with the questions")
    await bot.press_again(resume)
    assert bot.find(INTERVIEW[2][1]) is bot.last()
    await bot.say("150 clinics", reply_to=second)
    for answer in ("$400k", "skip", "skip"):
        await bot.say(answer)
    assert await facts(bot) == ["Product: HERON", "Traction: 140 clinics", "Traction: 150 clinics", "Money: $400k"]
    await bot.press_again(resume)
    assert "all been answered" in bot.toast
