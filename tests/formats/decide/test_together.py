import re

from tests.commands.decisions.script import card, minutes
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.formats.decide.script import FLAT, SEAT, USAGE, all_for, board
from tests.harness import on_both

CRUX = "Whether clinics add seats after the first month."


async def begin(bot):
    vote = board(all_for(SEAT))

    def script(call):
        if call.shape == "Minutes":
            return minutes(bot)
        return vote(call).replace("🗳", f"⚖️ {CRUX}\n🗳") if "⚖️" in call.prompt else vote(call)

    bot.models.script = script
    await bot.say("/help", chat=GROUP, user=BEN)
    assert len(await bot.say("/decide --together Flat, per seat or by usage?", chat=GROUP)) == 1


@on_both
async def test_picks_are_sealed_and_reasons_reach_the_seats_nameless(bot):
    await begin(bot)
    assert not await bot.press(USAGE, chat=GROUP)
    await bot.say("OSPREY was my reason for usage.")
    await bot.press(FLAT, chat=GROUP)
    await bot.say("HERON buyers hate surprises.")
    await bot.press("reason in private", chat=GROUP, user=BEN)
    await bot.say("PLOVER chains will grow.", user=BEN)
    assert bot.last(GROUP).text == "🔒 Sealed: Ada" and "HERON" not in bot.screen(GROUP)

    last_pick = bot.button(SEAT, GROUP)
    *ballots, verdict = await bot.press_again(last_pick, user=BEN)
    for call in (*ballots, verdict):
        assert f"For “{FLAT}”: HERON buyers" in call.prompt and f"For “{SEAT}”: PLOVER chains" in call.prompt
        assert not any(word in call.prompt for word in ("Ada", "Ben", "OSPREY"))
    assert not any("⚖️" in call.prompt for call in ballots)
    shown = bot.last(GROUP).text
    assert re.search(rf"✅ {SEAT}: \w+, \w+, \w+ · founders: Ben", shown) and f"{FLAT}: founders: Ada" in shown
    assert shown.count(CRUX) == 1
    assert not await bot.press_again(last_pick) and "over" in bot.toast

    await bot.press("Record decision", chat=GROUP)
    recorded = card(bot, GROUP).text
    assert f"{FLAT}: founders: Ada" in recorded and "founders: Ben" in recorded and CRUX in recorded


async def test_the_asker_can_go_on_without_the_others(bot):
    await bot.say("/decide --together Flat or per seat?")
    assert "in a group" in bot.last().text and not bot.models.calls
    await begin(bot)
    await bot.press(FLAT, chat=GROUP)
    why = bot.last(ADA)
    assert len(await bot.press("Go on", chat=GROUP)) == 4
    assert "founders: Ada" in bot.last(GROUP).text and "⚖️" not in bot.last(GROUP).text
    await bot.say("Too late a reason.", reply_to=why)
    assert "picking is over" in bot.last().text
    await bot.say("Just a thought.")
    assert "Ask the council" in bot.last().buttons
