import re
from datetime import timedelta

from bot.store import sign_ins
from bot.web.dashboard.entrance import OPERATOR
from tests.fakes.postgres import free_port
from tests.fakes.telegram import ADA, BEN, EVE, GROUP
from tests.harness import on_both
from tests.web.browsing import PAGES, browser, init_data, link, publish


async def test_without_the_setting_there_is_no_dashboard_and_the_command_says_how_to_get_one(bot):
    publish(bot)
    del bot.env["COUNCIL_PUBLIC_URL"]
    await bot.say("/dashboard")
    assert "COUNCIL_PUBLIC_URL" in bot.screen() and "council web" in bot.screen()
    async with browser(bot) as web:
        assert (await web.get("/app")).status_code == 404


@on_both
async def test_a_link_works_once_in_ten_minutes_for_twelve_hours_and_outlives_its_preview(bot):
    publish(bot)
    await bot.say("/finance Do we hire HERON?")
    address, late = await link(bot), await link(bot)
    async with browser(bot) as web, browser(bot) as other:
        other.cookies["council"] = address.rpartition("/")[2]  # a link's code is no sign-in
        for path in (*PAGES, "/runs/1", "/runs/2", "/audit.csv", "/nothing"):
            refused = await other.get(f"/app{path}")
            assert refused.status_code == 401 and "/dashboard" in refused.text and "HERON" not in refused.text

        other.cookies.clear()
        for previewer in ("TelegramBot (like TwitterBot)", "Slackbot-LinkExpanding 1.0", "WhatsApp/2.24.1 A"):
            preview = await other.get(address, headers={"User-Agent": previewer})  # even one that keeps cookies
            assert preview.status_code == 401 and "HERON" not in preview.text
        await other.head(address)
        onward = (await other.get(address, follow_redirects=False)).headers["Location"]
        other.cookies.clear()  # as any other previewer
        assert (await other.get(onward)).status_code == 401

        assert "HERON" in (await web.get(address)).text
        assert "HERON" in (await web.get(address)).text  # whoever is signed in goes on
        assert "has been used" in (await other.get(address)).text
        assert not {row.digest for row in await bot.rows("sign_ins")} & {*web.cookies.values(), late[-40:]}
        bot.ahead += timedelta(minutes=10)
        assert (await other.get(late)).status_code == 401
        bot.ahead += timedelta(hours=11, minutes=45)
        assert (await web.get("/app")).status_code == 200
        bot.ahead += timedelta(minutes=5)
        assert (await web.get("/app")).status_code == 401


async def test_a_groups_link_comes_in_private_and_shows_nothing_of_another_chat(bot):
    publish(bot)
    await bot.say("/finance Do I part with OSPREY?", file=("osprey.txt", b"About OSPREY."))
    await bot.say("/remember OSPREY is late")
    await bot.say("/finance Do we hire HERON?", chat=GROUP)
    address = await link(bot, GROUP)
    assert "http" not in bot.screen(GROUP) and "in private" in bot.last(GROUP).text
    async with browser(bot) as web:
        await web.get(address)
        assert "HERON" in (await web.get("/app/runs/2")).text
        for path in (*PAGES, "/audit.csv"):
            for query in ({}, {"chat": ADA}, {"run": 1}, {"q": "part late about"}):
                assert "OSPREY" not in (await web.get(f"/app{path}", params=query)).text.upper()
        missing = await web.get("/app/runs/99")
        for path in ("/runs/1", "/library?document=1"):
            theirs = await web.get(f"/app{path}")
            assert (theirs.status_code, theirs.text) == (404, missing.text)


async def test_two_tabs_keep_their_own_chats_and_a_used_link_leads_to_its_own(bot):
    publish(bot)
    await bot.say("/finance Do I part with OSPREY?")
    await bot.say("/finance Do we hire HERON?", chat=GROUP)
    private, shared = await link(bot), await link(bot, GROUP)
    async with browser(bot) as web:
        assert (await web.get(private)).url.params["chat"] == str(ADA)
        assert (await web.get("/app", params={"chat": GROUP})).status_code == 401
        await web.get(shared)
        for path in ("/app", "/app/audit.csv"):
            first_tab, unnamed = (await web.get(path, params={"chat": ADA})).text, (await web.get(path)).text
            assert "OSPREY" in first_tab and "HERON" not in first_tab and "HERON" in unnamed
        again = await web.get(private)
        assert "OSPREY" in again.text and re.search("<h1.*Your private chat.*</h1>", again.text)
        await web.post("/app/leave")
        assert (await web.get("/app", params={"chat": ADA})).status_code == 401 and not await bot.rows("sign_ins")


async def test_a_sign_in_ends_when_its_person_is_removed_or_signs_out(bot):
    publish(bot)
    await bot.say(f"/invite {EVE}")
    async with browser(bot) as eve, browser(bot) as ben, browser(bot) as ada:
        for user, web in ((EVE, eve), (BEN, ben), (ADA, ada)):
            assert (await web.get(await link(bot, user, user))).status_code == 200
        unused, spare = await link(bot, EVE, EVE), await link(bot, EVE, EVE)
        await bot.say("/members")
        await bot.press("Remove")
        for refused in (await eve.get("/app"), await eve.get(spare)):
            assert refused.status_code == 401 and "is private" in refused.text and "/dashboard" not in refused.text
        await bot.say(f"/invite {EVE}")
        assert (await eve.get("/app")).status_code == (await eve.get(unused)).status_code == 401

        bot.env["COUNCIL_ALLOWED_USERS"] = str(ADA)
        await bot.restart()
        assert ((await ben.get("/app")).status_code, (await ada.get("/app")).status_code) == (401, 200)
        token = ada.cookies["council"]
        await ada.post("/app/leave")
        assert (await ada.get("/app", headers={"Cookie": f"council={token}"})).status_code == 401


async def test_the_mini_app_admits_only_a_member_whom_telegram_has_just_vouched_for(bot):
    publish(bot, "https://council.example/board")
    await bot.say("/finance Do we hire HERON?")
    menu = await bot.until(lambda: [sent for method, sent in bot.telegram.requests if method == "setChatMenuButton"])
    assert "https://council.example/board/app/telegram" in menu[0]["menu_button"]
    async with browser(bot) as web:

        async def sign_in(signed):
            return await web.post("/app/telegram", data={"init_data": signed}, follow_redirects=False)

        for status, signed in [
            (401, ""),
            (401, "hash=ключ&user=1"),
            (401, init_data(bot, EVE).replace(str(EVE), str(ADA))),
            (401, init_data(bot, token="1:another-bot")),
            (401, init_data(bot, age=3700)),
            (403, init_data(bot, EVE)),
        ]:
            refused = await sign_in(signed)
            assert refused.status_code == status and "Set-Cookie" not in refused.headers

        admitted = await sign_in(init_data(bot))
        cookie, *terms = admitted.headers.get_list("Set-Cookie")[0].split("; ")
        assert {"Secure", "HttpOnly", "Partitioned", "Path=/board/app"} <= set(terms)
        assert admitted.headers["Location"] == f"/board/app?chat={ADA}"
        for path in ("/app", "/board/app"):  # a proxy may strip the path, or pass it on
            page = (await web.get(path, headers={"Cookie": cookie})).text
            assert "HERON" in page and f'href="/board/app/runs/1?chat={ADA}"' in page


async def test_council_web_needs_no_token_and_shows_the_operator_any_chat(bot):
    publish(bot)
    await bot.say("/finance Do I part with OSPREY?")
    await bot.say("/finance Do we hire HERON?", chat=GROUP)
    del bot.env["TELEGRAM_BOT_TOKEN"], bot.env["ANTHROPIC_API_KEY"]
    process = await bot.spawn("web", "--port", port := free_port())
    address = (await bot.until(lambda: re.search(r"http://\S+", bot.log)))[0]
    root = f"http://127.0.0.1:{port}/app"
    async with browser(bot) as web:
        assert (await web.get(root)).status_code == 401
        latest = (await web.get(address)).text
        assert "HERON" in latest and "OSPREY" not in latest and "Private chat with Ada" in latest
        chosen = (await web.get(root, params={"chat": ADA})).text
        assert "OSPREY" in chosen and "HERON" not in chosen and f"/app/spend?chat={ADA}" in chosen
        assert "OSPREY" in (await web.get(f"{root}/runs/1")).text

        # None of that holds on the bot's own port.
        web.cookies["council"] = web.cookies["council_operator"]
        assert (await web.get("/app")).status_code == 401
        assert (await web.get(f"/app/enter/{await bot.db.transact(sign_ins.link, OPERATOR)}")).status_code == 401
    process.terminate()
    assert await process.wait() == 0 and "Traceback" not in bot.log
