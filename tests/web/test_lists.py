"""No list stops without saying so, a sum says whose it is, and the audit is filtered in the page's own words."""

import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from bot.core.money import dollars
from bot.core.posts import Place
from bot.store import decisions, ledger, notes, schedule, schema
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.harness import on_both
from tests.web import sample
from tests.web.browsing import browser, every_page, link, publish, text_of, words


@pytest.fixture
async def web(bot):
    publish(bot)
    bot.ahead = datetime(2031, 3, 5, 12, tzinfo=UTC) - bot.now()
    async with browser(bot) as client:
        yield client


async def listed(web, address, pattern, rel="next"):
    return [int(each) for page in await every_page(web, address, rel) for each in re.findall(pattern, page.text)]


@on_both
async def test_every_list_leads_on_to_its_end_and_a_new_row_shifts_no_page(bot, web):
    await bot.start()
    async with bot.db.write() as tx:
        await sample.councils(tx, range(1, 61), lambda number: 9 * (60 - number))
        await tx.run(schema.runs.update().filter_by(id=7).values(finished_at=tx.now + timedelta(minutes=1)))
        await notes.add(tx, ADA, "note", f"OSPREY n0 {'and so on ' * 200}to the END")
        for number in range(1, 120):
            await notes.add(tx, ADA, "note", f"OSPREY n{number}")
        await sample.decided(tx, 30)
        for number in range(1, 31):
            await decisions.update(tx, number, outcome=None, replaced_by=None)
    await web.get(await link(bot))

    overview = await words(web, "")
    assert "Show all 60" in overview and "Show all 29" in overview
    assert await listed(web, "/app/runs", r"/runs/(\d+)") == [7, *range(60, 7, -1), *range(6, 0, -1)]
    assert await listed(web, "/app/runs?upto=9", r"(\d+)–\d+ of 60", rel="prev") == [53, 28, 3, 1]
    assert await listed(web, "/app/decisions?show=due", r'id="decision-(\d+)') == [*range(1, 30)]
    assert sorted(await listed(web, "/app?q=osprey", r">OSPREY n(\d+)[^<]*</a>")) == [*range(120)]
    assert "1–20 of 120" in await words(web, "", q="osprey")

    second = (await every_page(web, "/app/library?show=notes"))[1]
    await bot.say("/remember A newer one")
    assert "52–101 of 121" in text_of(await web.get(second.url))
    assert await listed(web, second.url, r"OSPREY n(\d+)") == [*range(69, -1, -1)]
    assert "to the END" in await words(web, "/library", note=1)
    assert "Sep 20, 2029, 12:00" in await words(web, "/audit", run=1)


async def test_a_table_has_its_own_headings_and_its_versions_and_a_document_is_readable(bot, web):
    def export(price):
        rows = "".join(f"Clinic {n},${price + n}.50,{n}%\n" for n in range(70))
        return "clinics.csv", f"Clinic name,MRR,Churn (30 d)\n{rows}".encode()

    await bot.say(file=export(100))
    await bot.say(file=export(900))
    await bot.say(file=("plan.csv", b"Plan,,\nPrice,80,\n,,\nLine,Jan 2027,Feb 2027\nRevenue,110,120\nCosts,70,75\n"))
    await bot.say(file=("terms.md", b"# Terms\n\nThe cap is **firm**.\n\n| Who | Share |\n|---|---|\n| Ada | 60% |\n"))
    await web.get(await link(bot))

    shelf = await words(web, "/library")
    assert shelf.count("clinics.csv") == shelf.count("plan.csv") == 1 and "figures" not in shelf
    first, second = map(text_of, await every_page(web, "/app/library?table=clinics"))
    assert "Clinic name MRR ($) Churn (30 d) 2 Clinic 0 900.50 0%" in first and "51–70 of 70" in second
    assert "An earlier version" in (earlier := await words(web, "/library", table="clinics", version=1))
    assert "Clinic 0 100.50" in earlier
    assert "Price 80" in await words(web, "/library", table="plan")
    document = await web.get("/app/library?document=1")
    assert "Terms The cap is firm . Who Share Ada 60%" in text_of(document) and "<table" in document.text


async def test_a_loss_has_its_thousands_and_code_stays_code_on_the_next_page(bot, web):
    await bot.say(file=("profit.csv", b"Who,Profit\nAcme,250000\nBirch,-120000\n"))
    code = "\n".join(f"# step {n}" for n in range(2500))
    await bot.say(file=("notes.md", f"```\n{code}\n```\n\n| Who | Share |\n|---|---|\n| Ada | 60% |\n".encode()))
    await web.get(await link(bot))
    assert "-120,000" in await words(web, "/library", table="profit")
    second = await web.get("/app/library?document=1&part=2")
    assert "# step 2499" in text_of(second) and "<table" in second.text


@on_both
async def test_the_audit_is_filtered_by_name_by_failure_and_by_a_date_as_it_is_printed(bot, web):
    await bot.start()
    async with bot.db.write() as tx:
        await sample.councils(tx, [1, 2, 3], lambda number: (400, 70, 0)[number - 1])
        for turn, status in {1: "timeout", 7: "error", 13: "cancelled"}.items():
            await tx.run(schema.invocations.update().filter_by(id=turn).values(status=status))
        await tx.run(schema.invocations.update().filter_by(id=8).values(persona="guest-2", metadata={"seat": "Grok"}))
    await web.get(await link(bot))

    async def runs(**query):
        return [int(run) for run in re.findall(r"/app/runs/(\d+)", (await web.get("/app/audit", params=query)).text)]

    assert await runs(status="failed") == await runs(status="Fehlgeschlagen") == [2, 1]
    assert "1–3 of 3" in await words(web, "/audit", persona="ірина") and await runs(persona="grok") == [2]
    for since in ("Dec 25, 11:59", "Dec 25, 2030", "25. Dez.", "25.12.2030", "25 груд. 2030 р.", "25 dic 2030, 9:00"):
        assert await runs(since=since) == [3, 2], since
    assert await runs(since="Dec 25, 12:30") == await runs(since="heute") == [3]
    for since in ("31.02.2031", "Dec", "5"):
        refused = text_of(await web.get("/app/audit", params={"since": since}))
        assert f"Since: “{since}” cannot be read" in refused and "--" not in refused


async def test_budget_and_the_spend_page_give_the_same_sums_and_say_whose_they_are(bot, web):
    await bot.start()
    async with bot.db.write() as tx:
        await sample.councils(tx, [1, 2], lambda number: (10, 0)[number - 1])
        await sample.councils(tx, [3], lambda number: 0, chat=GROUP)
        await tx.run(schema.invocations.update().values(cost_usd=Decimal("0.05")))
        await ledger.spend(tx, tx.today - timedelta(days=10), Decimal("0.3"))
        await ledger.spend(tx, tx.today, Decimal("0.6"))
    await bot.say("/budget")
    sums = "Spent: {0} today\nThis calendar month: {0}\nLast 30 days: {1}"
    assert (
        f"All chats\n{sums.format('$0.60', '$0.90')}\n\nThis chat\n{sums.format('$0.30', '$0.60')}" in bot.last().text
    )
    await web.get(await link(bot))
    for month, here, everywhere in (("", "0.6", "0.9"), ("2031-03", "0.3", "0.6"), ("2031-02", "0.3", "0.3")):
        page = await words(web, "/spend", month=month)
        assert (
            f"This chat spent {dollars(Decimal(here))}" in page
            and f"All chats spent {dollars(Decimal(everywhere))}" in page
        )


@on_both
async def test_what_is_scheduled_is_listed_soonest_first_and_only_for_its_chat(bot, web):
    await web.get(await link(bot))
    async with bot.db.write() as tx:
        for days in range(45, 0, -1):
            due = tx.now + timedelta(days)
            await schedule.put(tx, Place(chat=ADA), ADA, schedule.REMINDER, due, text=f"<b>call {days}</b>")
        await schedule.put(tx, Place(chat=BEN), BEN, schedule.REMINDER, due, text="<b>call 99</b>")
    pages = [text_of(page) for page in await every_page(web, "/app/numbers")]
    assert re.findall(r"<b>call (\d+)</b>", " ".join(pages)) == [str(days) for days in range(1, 46)]
    assert "41–45 of 45" in pages[-1]
