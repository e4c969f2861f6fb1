from tests.fakes.telegram import GROUP
from tests.web.browsing import browser, link, publish, words


async def test_the_page_has_this_chats_metrics_against_their_plans(bot):
    publish(bot)
    await bot.say("/numbers OSPREY 7", chat=GROUP)
    async with browser(bot) as web:
        await web.get(await link(bot))
        assert "tracks no numbers yet" in await words(web, "/numbers")
        await bot.say("/numbers <b>net $-4k 2026-01\n<b>net $6k 2026-02\n<b>net plan $8k 2026-02\nzero 0\nlater plan 5")
        page = await words(web, "/numbers")
    assert "<b>net $6,000 Feb 2026 +$10,000 on the month before · −25% against a plan of $8,000" in page
    assert "later has no value yet" in page and "OSPREY" not in page
