"""The pages in a real Chromium, which can reach only loopback."""

import csv
import os
import re
import shutil
from urllib.parse import quote

import pytest
from playwright.async_api import async_playwright, expect

from tests.fakes.postgres import free_port
from tests.web import sample
from tests.web.browsing import PAGES, init_data, link, publish
from tests.web.https import https_proxy

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--test-third-party-cookie-phaseout",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
SANDBOX = "allow-scripts allow-same-origin allow-popups allow-forms allow-modals"  # as Telegram's web client has it
SCREENS = {"phone": (360, "dark", "rgb(18, 22, 25)"), "desk": (1280, "light", "rgb(246, 245, 241)")}


@pytest.fixture
async def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=OFFLINE)
        yield browser
        await browser.close()


def watched(page, root):
    """Whatever the page complains of, fails to load, or asks of another host."""
    faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(root) or faults.append(request.url))
    page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
    return faults


@pytest.mark.parametrize("screen", SCREENS)
async def test_every_page_fits_and_works_by_keyboard_without_scripts(bot, chromium, screen):
    width, scheme, paper = SCREENS[screen]
    root = publish(bot)
    await bot.start()
    await bot.db.transact(sample.company)
    await bot.say(f"/remember <img src='{root}/loaded'> ![chart]({root}/loaded) {'unbroken' * 40}")
    viewport = {"width": width, "height": 800}
    page = await chromium.new_page(viewport=viewport, color_scheme=scheme, java_script_enabled=False)
    faults = watched(page, root)
    await page.goto(await link(bot))

    for path in (*PAGES, "/library?table=funnel", "?q=unbroken", f"/runs/{sample.LAST}"):
        await page.goto(f"{root}/app{path}")
        await expect(page.locator("h1")).to_be_visible()
        assert await page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert await page.evaluate("getComputedStyle(document.body).backgroundColor") == paper
    first, second = [await seat.bounding_box() for seat in (await page.locator(".seats .card").all())[:2]]
    assert (first["y"] == second["y"]) == (screen == "desk")
    await page.locator(".tool summary").press("Enter")
    await expect(page.locator(".tool pre")).to_be_visible()

    await page.goto(f"{root}/app/spend")
    plot = await page.locator(".plot svg").bounding_box()
    bars = [await bar.bounding_box() for bar in await page.locator(".plot rect").all()]
    assert len(bars) > 20 and plot["height"] / 2 <= max(bar["height"] for bar in bars) <= plot["height"]

    for key in ("Tab", "Tab", "Enter"):  # past the skip link, to the overview
        await page.keyboard.press(key)
    await page.get_by_role("searchbox").fill("Team plan")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="Should we raise the Team plan").press("Enter")
    await expect(page.locator(".headline")).to_have_text(sample.VERDICTS[-1][1])
    assert faults == []


async def test_the_mini_app_signs_in_over_https_inside_another_sites_frame(bot, chromium, tmp_path):
    """The framing site is a page of the test's own, which the browser is handed and never asks the network for."""
    root = f"https://127.0.0.1:{(port := free_port())}"
    publish(bot, root)
    await bot.start()
    signed = f"{root}/app/telegram#tgWebAppData={quote(init_data(bot), safe='')}&tgWebAppVersion=9.0"
    client = f'<iframe src="{signed}" width="360" height="700" sandbox="{SANDBOX}"></iframe>'
    context = await chromium.new_context(ignore_https_errors=True)
    await context.grant_permissions(["local-network-access"])
    await context.route(
        re.compile(r"https://[a-z.]+/$"), lambda route: route.fulfill(body=client, content_type="text/html")
    )
    page = await context.new_page()
    frame = page.frame_locator("iframe")
    async with https_proxy(port, int(bot.env["COUNCIL_PORT"]), tmp_path):
        async with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
            await page.goto("https://elsewhere.example/")
        assert not await bot.rows("sign_ins")

        await page.goto("https://web.telegram.org/")
        await expect(frame.get_by_text("No verdicts yet")).to_be_visible(timeout=30_000)
        for tab, advice in {"Decisions": "/decided", "Spend": "Once it", "Audit": "send /audit"}.items():
            await frame.get_by_role("link", name=tab).click()
            await expect(frame.locator("main")).to_contain_text(advice)

        outside = await context.new_page()  # the sign-in belongs to the frame
        assert (await outside.goto(f"{root}/app")).status == 401
        await frame.get_by_role("button", name="Sign out").click()
        await expect(frame.locator("h1")).to_have_text("You are not signed in")


async def test_the_audits_csv_has_what_is_typed_in_the_form(bot, chromium):
    publish(bot)
    await bot.start()
    await bot.db.transact(sample.councils, [1, 2], lambda number: 0)
    page = await chromium.new_page(java_script_enabled=False)
    await page.goto(await link(bot))
    await page.get_by_role("link", name="Audit").click()
    await page.get_by_label("Adviser").fill("Iryna")
    async with page.expect_download() as saved:
        await page.get_by_role("button", name="CSV").click()
    with (await (await saved.value).path()).open(encoding="utf-8-sig") as file:
        assert [row["persona"] for row in csv.DictReader(file)] == ["finance", "finance"]
