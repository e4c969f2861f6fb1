from tests.web.browsing import browser, publish


async def test_each_of_telegrams_web_clients_may_frame_the_mini_app_and_nobody_else(bot):
    publish(bot, "https://council.example")
    await bot.start()
    async with browser(bot) as web:
        policy = (await web.get("/app/telegram")).headers["Content-Security-Policy"]
    framers = policy.partition("frame-ancestors ")[2].partition(";")[0].split()
    assert framers == [f"https://{client}.telegram.org" for client in ("web", "webk", "weba")]
