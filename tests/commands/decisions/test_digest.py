import asyncio
from datetime import timedelta

from bot.commands.schedule.firing import fire_what_is_due
from tests.commands.decisions.script import decide, script, start_at
from tests.harness import on_both


@on_both
async def test_the_digest_comes_once_a_day_when_there_is_news(bot):
    async def digests():
        await bot.settle()
        return len(await bot.rows("runs", command="digest"))

    script(bot)
    bot.env["COUNCIL_TIMEZONE"] = "Asia/Tokyo"
    await start_at(bot, 3)  # noon there
    await bot.say("/digest")
    assert "is off" in bot.last().text
    await bot.say("/digest 25:00")
    assert "08:30" in bot.last().text and not await bot.rows("schedule")
    await bot.say("/digest ON")
    assert "09:00 (Asia/Tokyo)" in bot.last().text

    await bot.pass_time(hours=22)
    assert not bot.models.calls and "09:00" in bot.last().text  # nothing to say

    await decide(bot)
    await bot.pass_time(hours=22)
    assert await digests() == 0
    bot.ahead += timedelta(hours=1, minutes=1)
    await asyncio.gather(*(fire_what_is_due(bot.services) for _ in range(4)))
    await bot.pass_time(minutes=1)
    assert await digests() == 1 and bot.last().rang
    assert "Change the pricing page" in bot.models.calls[-1].prompt and "cost $0.0" in bot.models.calls[-1].prompt

    await bot.pass_time(days=3, hours=10)  # the bot was down until the evening
    assert await digests() == 1
    await bot.say("/digest 7:30 pm")
    await bot.pass_time(hours=1)
    assert await digests() == 2
    await bot.say("/digest off")
    await bot.pass_time(days=1)
    assert await digests() == 2
