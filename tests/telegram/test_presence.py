"""Whoever has left a group has no way into it."""

import pytest

from tests.fakes.telegram import ADA, BEN, GROUP, person
from tests.web.browsing import browser, link, publish


@pytest.mark.parametrize("announced", [True, False])
async def test_not_by_the_dashboard_by_share_or_by_the_schedule(bot, announced):
    publish(bot)
    await bot.say("/remember We dispute the KESTREL severance", chat=GROUP)
    await bot.say("/remind in 2 days: HERON", chat=GROUP, user=BEN)
    await bot.say(file=("memo.txt", b"PLOVER"), user=BEN)
    await bot.say("/files", user=BEN)
    await bot.press("memo", chat=BEN, user=BEN)
    await bot.press("^Share$", chat=BEN, user=BEN)
    chosen = bot.last(BEN), *bot.last(BEN).buttons.values()
    async with browser(bot) as web:
        await web.get(await link(bot, GROUP, BEN))
        assert "KESTREL" in (await web.get("/app/library")).text
        if announced:  # and Telegram cannot be asked
            await bot.say(chat=GROUP, user=BEN, left_chat_member=person(BEN))
            bot.services.groups.ask = type(bot.services.groups)().ask
        else:
            bot.telegram.left.add((GROUP, BEN))
        for path in ("/app/library", "/app/audit.csv"):
            assert (await web.get(path)).status_code in (401, 403)
    await bot.press_again(chosen, user=BEN)
    assert "no longer one of yours" in bot.toast and not await bot.rows("documents", chat_id=GROUP)
    shown = bot.screen(GROUP)
    await bot.pass_time(days=3)
    assert bot.screen(GROUP) == shown and not await bot.rows("schedule")
    assert [row.user_id for row in await bot.rows("group_members", gone=False)] == [ADA]
