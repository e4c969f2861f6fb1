import csv
import html
import io
import itertools
import re
import tarfile
from datetime import UTC, datetime
from decimal import Decimal

import pytest
import sqlalchemy as sa

from bot.core import language
from bot.core.posts import Place
from bot.store import audit, chats, decisions, exports, forecasts, schema
from tests.commands.decisions.script import decide, script
from tests.documents.opening import one_page
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, GROUP
from tests.harness import on_both
from tests.releases.test_releases import HERE as RELEASES
from tests.web import sample
from tests.web.browsing import PAGES, browser, link, publish, words
from tests.web.formats import hold_each

MARKUP = "<script>alert('x')</script><b>\"{{ 7 * 7 }}"


@pytest.fixture
async def web(bot):
    publish(bot)
    async with browser(bot) as client:
        yield client


@on_both
async def test_a_council_and_its_decision_can_be_followed_through_every_page(bot, web):
    scripted = script(bot)

    def answer(call):
        if call.seat != "Iryna":
            return scripted(call)
        if call.after_tools:
            return "At $1,470 a month we need $7,777 more.\n\n🔴 Against: churn will jump. 80%"
        return Say("", tools=[("calculate", {"expression": "30 * 49"})])

    bot.models.script = answer
    await bot.say("/company We sell to dentists.")
    await bot.say("/remember SSO ships in March")
    await decide(bot)
    await bot.say("/finance Read these", file=("terms.txt", b"The cap is eight million."))
    await bot.say("/finance And this", file=("mrr.csv", b"month,mrr\n2026-01-01,9000\n2026-02-01,9800\n"))
    await web.get(await link(bot))

    run = await words(web, "/runs/1")
    assert run.count("Raise the price to $49 for new teams.") == 1 and "Marta and Olena see room" in run
    assert "calculate" in run and "30 * 49" in run and "Recorded as a decision: Pricing" in run
    assert "$1,470 Computed by code 1470 Iryna" in run and "$7,777 Not from the company's data" in run
    overview = await words(web, "")
    assert "Raise the price to $49 for new teams." in overview and "No decision is up for review" in overview
    assert "SSO ships in March" in await words(web, "", q="sso")
    assert "Ten teams pay $49" in await words(web, "/decisions")
    shelf = await words(web, "/library")
    assert all(each in shelf for each in ("We sell to dentists.", "terms.txt", "mrr", "SSO ships in March"))
    assert "The cap is eight million." in await words(web, "/library", document=1)
    assert "9800" in await words(web, "/library", table="mrr")

    await bot.pass_time(days=29)
    await web.get(await link(bot))
    assert re.search(r"Reviews due Ten teams pay \$49.*Overdue", await words(web, ""))


async def test_every_format_has_its_page_and_its_memo(bot, web):
    said = {
        "council": ["Raise the price to $49 for new teams.", "Iryna fears churn", "churn will jump"],
        "decide": ["How should it be priced?", "✓ A price per seat"],
        "debate": ["Keep billing in the app", "Fix the retry first.", "What would change this: A signed"],
        "roundtable": ["Start on SQLite.", "Postgres now: moving later costs a month."],
        "review": ["REQUEST_CHANGES: EPIC-7.md", "Store whole cents", "Sound enough."],
    }
    await web.get(await link(bot))
    async for name in hold_each(bot):
        await bot.press("Memo")
        page, memo = await words(web, f"/runs/{(await bot.rows('runs'))[-1].id}"), one_page(bot.last().file[1])
        assert all(part in page and memo.count(part) == 1 for part in said.pop(name)), f"{page}\n{memo}"
        assert not re.search(r"anthropic|\$0\.|[ABC] > |1, 2, 3", memo)
        assert "🗳" not in page
    assert not said


async def test_the_runs_that_a_release_stored_have_their_pages(bot, web):
    with tarfile.open(RELEASES / "0.1.0.tar.xz") as packed:
        for member in packed:
            (bot.home / member.name).write_bytes(packed.extractfile(member).read())
    bot.telegram.ids = itertools.count(10_000)  # past the updates that it has seen
    await bot.start()
    runs = await bot.rows("runs")
    for chat in {run.chat_id for run in runs}:
        await web.get(await link(bot, chat, max(chat, ADA)))
        assert all([await words(web, path) for path in PAGES])
        for run in (run for run in runs if run.chat_id == chat):
            assert run.question[:40] in await words(web, f"/runs/{run.id}")


async def test_text_stays_text_and_nothing_loads_from_elsewhere(bot, web):
    shown = f"{MARKUP} ![x](https://example.com/pixel.png) [y](javascript:alert(1))"
    bot.models.script = lambda call: (
        shown if call.after_tools else Say("", tools=[("calculate", {"expression": MARKUP})])
    )
    for command in ("/company", "/remember", "/finance"):
        await bot.say(f"{command} {MARKUP}")
    await bot.say("/finance Read it", file=("<b>.txt", MARKUP.encode()))
    fields = dict.fromkeys(("topic", "decision", "rationale", "forecast", "tripwire", "user_name"), MARKUP)
    await bot.db.transact(decisions.add, Place(chat=ADA), ADA, **fields)
    await web.get(await link(bot))
    for path in ("", "/runs/1", "/decisions", "/audit", "/library", "/library?document=1", f"?q={MARKUP}"):
        page = await web.get(f"/app{path}")
        assert "<script>alert('x')</script>" in html.unescape(page.text), path
        assert not re.search(r'<script|<b>"|href="javascript|src="(?!/app/static/)| style=', page.text), path
        policy = page.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert (await web.post("/app/decisions")).status_code == 405


@on_both
async def test_the_audit_is_filtered_paged_and_streamed_and_a_slip_is_explained(bot, web, monkeypatch):
    monkeypatch.setattr(audit, "PAGE", 7)
    await bot.start()
    await bot.db.transact(sample.councils, range(1, 11), lambda number: 10 - number)
    await bot.db.transact(sample.councils, [11], lambda number: 0, chat=GROUP)
    failed = schema.invocations.update().filter_by(id=5).values(status="timeout", user_message="=1+1")
    await bot.db.transact(lambda tx: tx.run(failed))
    await web.get(await link(bot))

    async def runs(**query):
        page = await web.get("/app/audit", params=query)
        return [int(run) for run in re.findall(r"/app/runs/(\d+)", page.text)]

    assert (await runs(), await runs(page=2)) == ([*range(10, 1, -1)], [2, 1])
    assert [(await words(web, "/audit", page=page)).count("anthropic/") for page in (1, 2, 3)] == [50, 10, 0]
    assert await runs(persona="Finance ", since="36h") == [10, 9]
    assert await runs(status="timeout") == await runs(run="#1", persona="finance") == [1]
    assert await runs(run=11) == await runs(persona="\0") == []

    header, *rows = csv.reader(io.StringIO((await web.get("/app/audit.csv")).content.decode("utf-8-sig")))
    assert header == exports.AUDIT_COLUMNS and [int(row[0]) for row in rows] == [*range(1, 61)]
    assert "'=1+1" in (await web.get("/app/audit.csv?status=timeout")).text

    for slip, remedy in {"since=lately": "7d", "status=eror": "Error", "run=first": "number"}.items():
        for path in ("audit", "audit.csv"):
            refused = await web.get(f"/app/{path}?{slip}")
            assert refused.status_code == 400 and remedy in refused.text
    for odd in (f"runs/{'9' * 30}", "runs/x", "runs/²", "audit?page=-1", "decisions?upto=x", "library?table=%00"):
        assert (await web.get(f"/app/{odd}")).status_code == 404
    for far in (f"audit?page={'9' * 16}", f"decisions?upto={'9' * 16}", "audit?since=0001-01-01T00:00%2B05:00"):
        assert (await web.get(f"/app/{far}")).status_code in (200, 400)


@on_both
async def test_spend_is_summed_by_local_day_and_counts_the_caches_writes_against_it(bot, web):
    bot.env["COUNCIL_TIMEZONE"] = "Europe/Kyiv"
    bot.ahead = datetime(2031, 3, 31, 12, tzinfo=UTC) - bot.now()  # the clocks changed yesterday
    await bot.start()
    await bot.db.transact(sample.councils, [1, 2, 3, 4], lambda number: 0)
    async with bot.db.write() as tx:
        priced = {"model": "anthropic/a", "cost_usd": Decimal("0.1"), "cache_read_tokens": 10**5}
        await tx.run(schema.invocations.update().values(**priced, cache_write_tokens=20_000))
        for run, when in {1: "02-28T12:00", 2: "03-29T22:01", 3: "03-30T20:59", 4: "03-30T21:01"}.items():
            moment = datetime.fromisoformat(f"2031-{when}Z")
            await tx.run(schema.invocations.update().filter_by(run_id=run).values(invoked_at=moment))
    await web.get(await link(bot))
    month = await words(web, "/spend")
    assert "This chat spent $1.80 On 18 turns" in month and "Mar 31, 2031 $0.60 Mar 30, 2031 $1.20" in month
    assert "The cache saved $4.59" in month  # 18 × (0.1 × (3 − 0.3) − 0.02 × (3.75 − 3))
    assert "Iryna $0.30" in month and "anthropic/a $1.80" in month and "You $1.20" in month
    assert "This chat spent $2.40" in await words(web, "/spend", days=90)


@on_both
async def test_decisions_show_what_replaced_what_and_the_scores_but_no_sealed_vote(bot, web):
    await bot.start()
    await bot.db.transact(sample.councils, [sample.LAST], lambda number: 0, chat=GROUP)
    await bot.db.transact(sample.decided, 28, chat=GROUP)
    await bot.db.transact(forecasts.put, 28, forecasts.Forecast(forecaster="1", name="Zoe", human=True, percent=99))
    await web.get(await link(bot, GROUP))
    page = await words(web, "/decisions")
    assert "Zoe sealed" in page and "99" not in (await web.get("/app/decisions")).text.split('"odds"')[1][:3000]
    assert "Replaces: Charge new teams" in page and "Replaced by: Charge new teams" in page
    bets = await bot.sql("SELECT percent, outcome FROM forecasts JOIN decisions ON id = decision_id WHERE name = 'Ada'")
    errors = [(percent / 100 - outcome) ** 2 for percent, outcome in bets if outcome is not None]
    assert f"Ada 25 {sum(errors) / 25:.2f}" in page and "came true" in page
    assert re.findall(r'id="decision-(\d+)"', (await web.get("/app/decisions?upto=3")).text) == ["3", "2", "1"]
    assert "Tripped wires Monthly churn above 4%" in await words(web, "")

    await bot.db.transact(decisions.update, 28, revealed_at=bot.now())
    assert "Zoe 99%" in await words(web, "/decisions")


async def test_a_run_that_failed_or_was_forgotten_still_has_its_page(bot, web):
    bot.models.script = lambda call: Say(status=400) if call.number == 1 else None
    await bot.say("/council Do we hire?")
    await bot.db.transact(sample.councils, [2, 3], lambda number: 0)
    async with bot.db.write() as tx:
        await tx.run(sa.text("DELETE FROM checkpoints WHERE run_id = 3"))
        await tx.run(schema.runs.update().filter_by(id=3).values(question="", conclusion=None))
    await web.get(await link(bot))
    assert re.search("ended without a conclusion.*Error", await words(web, "/runs/1"))
    assert f"Conclusion {sample.VERDICTS[1][1]} Marta and Olena" in await words(web, "/runs/2")
    assert "has been forgotten" in await words(web, "/runs/3")


async def test_pages_speak_the_chats_language_and_a_stranger_their_browsers(bot, web, monkeypatch, tmp_path):
    (tmp_path / "uk.po").write_text('msgid "Spend"\nmsgstr "Витрати"\nmsgid "You are not signed in"\nmsgstr "Увійдіть"')
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)
    monkeypatch.setattr(language, "_catalogue", language._catalogue.__wrapped__)
    address = await link(bot)
    assert "Увійдіть" in (await web.get("/app", headers={"Accept-Language": "../x, uk-UA;q=0.9, en"})).text
    await web.get(address)
    assert "Витрати" not in await words(web, "")
    await bot.db.transact(lambda tx: tx.run(schema.sign_ins.update().values(language="uk")))
    for path in PAGES:
        assert "Витрати" in await words(web, path)
    await bot.db.transact(chats.configure, ADA, defaults={"language": "en"})
    assert "Витрати" not in await words(web, "")
