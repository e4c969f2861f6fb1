import io
import zipfile

import pytest

from bot.files.linked_sheets import download_address, fingerprint
from tests.commands.numbers.test_metrics import checked, export, told, track
from tests.fakes.site import Site

SHEET = "https://docs.google.com/spreadsheets/d/1a-B_c"


@pytest.fixture
async def site(bot):
    bot.env["COUNCIL_PRIVATE_LINKS"] = "true"
    async with Site() as site:
        yield site


def serve(site, month, *amounts):
    named = "attachment; filename*=UTF-8''Sales.csv"
    return site.url + site.add("/export", export(month, *amounts)[1], "text/csv", content_disposition=named)


async def test_a_link_is_fetched_daily_and_its_death_is_told_once(bot, site):
    await bot.say(f"/watch {serve(site, 1, 100, 250)}")
    assert "kept as sales" in bot.last().text
    await track(bot)
    shown = len(bot.messages())
    await bot.pass_time(days=1)
    await bot.press("Refresh")
    assert (len(site.asked), len(bot.messages()), bot.toast) == (3, shown, "It has not changed.")

    serve(site, 2, 400, 900)
    await checked(bot, bot.pass_time(days=1))
    assert "Sales $1,300" in bot.find("New numbers").text and len(await bot.rows("uploads")) == 2

    site.add("/export", status=404)
    for _ in range(2):
        await bot.pass_time(days=1)
    assert bot.find("could not fetch Sales.csv: the site answered with error 404. Check that anyone").rang
    numbers = await told(bot)
    assert "no longer works: sales" in numbers and "its link is broken): 2026-01" in numbers
    serve(site, 2, 400, 900)
    await bot.press("Refresh")
    assert bot.find("works again") and "broken" not in await told(bot)

    await bot.say("/forget sales.csv")
    await bot.press("🗑 1")
    asked = len(site.asked)
    await bot.pass_time(days=1)
    assert len(site.asked) == asked and not await bot.rows("schedule") and not await bot.rows("metric_values")


async def test_a_correction_counts_though_the_sheet_has_lost_its_last_row(bot, site):
    await bot.say(f"/watch {serve(site, 1, 100, 250, 9000)}")
    await track(bot)
    serve(site, 1, 100, 250)
    await checked(bot, bot.press("Refresh"))
    numbers = await told(bot)
    assert "350" in numbers and "9,350" not in numbers


async def test_two_links_to_files_of_one_name_stay_apart(bot, site):
    for path in ("/eu/sales.csv", "/us/sales.csv"):
        await bot.say(f"/watch {site.url}{site.add(path, export(1, 1, len(path), *path.encode())[1], 'text/csv')}")
    assert [table.name for table in await bot.rows("datasets")] == ["sales", "sales_link_b"]
    await bot.say(f"/watch {site.url}/pricing")
    assert "opens a web page" in bot.last().text
    await bot.press("Stop watching")
    assert len(await bot.rows("watches")) == len(await bot.rows("schedule")) == 1


async def test_a_private_address_is_not_watched(bot, site):
    bot.env["COUNCIL_PRIVATE_LINKS"] = "false"
    await bot.say(f"/watch {serve(site, 1, 100)}")
    assert "private address" in bot.last().text and not site.asked and not await bot.rows("watches")


@pytest.mark.parametrize(
    ("link", "address"),
    [
        (f"{SHEET}/edit?usp=sharing", f"{SHEET}/export?format=xlsx"),
        (SHEET.replace("/d/", "/u/0/d/"), f"{SHEET}/export?format=xlsx"),
        (SHEET.replace("/d/", "/d/e/") + "/pubhtml", SHEET.replace("/d/", "/d/e/") + "/pub?output=xlsx"),
        (f"{SHEET}/pub?gid=7&output=csv", None),
        (f"{SHEET}/export?format=csv&gid=7", None),
    ],
)
def test_a_share_link_leads_to_its_file(link, address):
    assert download_address(link) == (address or link)


def test_a_workbook_that_was_only_packed_again_has_not_changed():
    def packed(year, cells):
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo("xl/worksheets/sheet1.xml", (year, 1, 1, 0, 0, 0)), cells)
            archive.writestr("docProps/core.xml", str(year))
        return fingerprint(data.getvalue())

    assert packed(2026, "5") == packed(2027, "5") != packed(2027, "6")
