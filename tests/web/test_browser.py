"""The pages in a real Chromium, which can reach only loopback."""

import os
import shutil
from urllib.parse import quote

import pytest
from playwright.async_api import async_playwright, expect

from tests.web import sample
from tests.web.browsing import PAGES, init_data, link, publish

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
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


async def test_the_mini_app_signs_itself_in_and_a_new_chat_is_told_what_to_do(bot, chromium):
    root = publish(bot)
    await bot.start()
    page = await chromium.new_page(viewport={"width": 360, "height": 700})
    faults = watched(page, root)
    await page.goto(f"{root}/app/telegram#tgWebAppData={quote(init_data(bot), safe='')}&tgWebAppVersion=9.0")
    await expect(page.get_by_text("No verdicts yet")).to_be_visible(timeout=30_000)
    for tab, advice in {
        "Decisions": "/decided",
        "Spend": "Once it",
        "Audit": "No turns",
        "Library": "/company",
    }.items():
        await page.get_by_role("link", name=tab).click()
        await expect(page.locator("main")).to_contain_text(advice)
    assert faults == []
    await page.get_by_role("button", name="Sign out").click()
    await expect(page.locator("h1")).to_have_text("You are not signed in")
