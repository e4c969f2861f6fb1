"""Nothing that was sent is overwritten."""

import io

import openpyxl
import pytest

from bot.store import uploads
from bot.tables.query import QueryError, query
from tests.fakes.models import Say
from tests.fakes.telegram import ADA
from tests.harness import on_both

JANUARY = b"date,payee,amount\n14/01/2026,Acme,100\n28/01/2026,Birch,250\n"
FEBRUARY = b"date,payee,amount\n03/02/2026,Acme,400\n09/02/2026,Birch,9\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, word in sheets.items():
        sheet = book.create_sheet(name)
        for row in (("item", "owner", "amount"), (word, "Ann", 710), ("Rent", "Bob", 935)):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


async def cells(bot, sql):
    return [str(cell) for row in (await query(bot.db, ADA, sql)).rows for cell in row]


@on_both
async def test_a_new_version_can_be_appended_undone_replied_to_and_restored(bot):
    old = await bot.send(file=("bank.csv", JANUARY))
    await bot.settle()
    await bot.say(file=("Bank.csv", FEBRUARY))
    assert "ambiguous" not in bot.screen()
    assert await cells(bot, "SELECT date FROM bank") == ["2026-02-03", "2026-02-09"]
    assert await cells(bot, "SELECT DISTINCT _version, _file FROM bank_history ORDER BY 1") == [
        "1",
        "bank.csv",
        "2",
        "Bank.csv",
    ]
    await bot.press("Append instead")
    await bot.say(file=("Bank.csv", FEBRUARY))
    assert await cells(bot, "SELECT sum(amount) FROM bank") == ["759"]

    summing = Say(tools=[("query_tables", {"sql": "SELECT sum(amount) AS total FROM bank"})])
    bot.models.script = lambda call: None if call.after_tools else summing
    await bot.say("/new")
    first, _second = await bot.say("/finance Who paid most in this one?", reply_to=old)
    assert "2026-01-14" in first.prompt and "2026-02-03" not in first.prompt
    assert (await bot.rows("invocations"))[-1].tool_calls[0]["result"] == "total\n350"
    assert await cells(bot, "SELECT sum(amount) FROM bank") == ["759"] and len(await bot.rows("uploads")) == 2

    await bot.press("Undo")
    assert await cells(bot, "SELECT sum(amount) FROM bank") == ["350"]
    await bot.say("/files")
    for label in ("bank", "Versions", "Bank.csv", "Make current"):
        await bot.press(label)
    assert await cells(bot, "SELECT sum(amount) FROM bank") == ["409"]


async def test_a_dropped_sheet_leaves_the_current_version_and_the_workbook_is_kept_as_sent(bot):
    first, second = workbook(Costs="KESTREL", Sales="HERON"), workbook(Costs="PLOVER", Hires="DUNLIN")
    await bot.say(file=("model.xlsx", first))
    await bot.say(file=("model.xlsx", second))
    assert "no longer has model_sales" in bot.screen()
    with pytest.raises(QueryError):
        await cells(bot, "FROM model_sales")
    assert "HERON" in await cells(bot, "FROM model_sales_history")
    assert "model_sales_history" in await cells(bot, "SELECT table_name FROM information_schema.tables")
    current = await bot.db.look(uploads.named, ADA, "Model")
    before = await bot.db.look(uploads.previous, current)
    assert [await bot.db.look(uploads.workbook, each.id) for each in (before, current)] == [first, second]

    await bot.say(file=("model.xlsx", workbook(Costs="PLOVER", Sales="AVOCET")))
    assert "AVOCET" in await cells(bot, "FROM model_sales")
    await bot.say(file=("model.csv", b"vendor,category\nOSPREY,hosting\n"))
    await bot.say(file=("model.csv", b"customer,plan\nCURLEW,pro\n"))
    assert "kept as model_2" in bot.screen()
    assert await cells(bot, "SELECT vendor, customer FROM model, model_2") == ["OSPREY", "CURLEW"]


async def test_an_older_export_of_the_same_name_becomes_current_but_clears_no_wire(bot):
    wire = {"tripwire": "Churn above 4", "tripwire_sql": "FROM churn WHERE churn > 4"}
    proposal = Say(tools=[("record_decision", {"topic": "Price", "decision": "$79", "rationale": "Margin"} | wire)])
    bot.models.script = lambda call: None if call.after_tools else proposal
    await bot.say("/cofounder Record it.", file=("churn.csv", b"month,churn\n2026-11,6.5\n"))
    await bot.press("Approve")
    await bot.until(lambda: "Tripwire tripped" in bot.screen())
    await bot.say(file=("churn.csv", b"month,churn\n2026-03,1.5\n"))
    await bot.pass_time(minutes=1)
    assert "dates are older" in bot.screen() and (await bot.rows("decisions"))[0].tripped_at


async def test_an_earlier_document_of_the_same_name_can_still_be_read(bot):
    for text in (b"KESTREL has a veto.", b"Nobody has a veto."):
        await bot.say(file=("terms.md", text))
    reads = Say(tools=[("read", {"document": name}) for name in ("terms.md", "terms.md, version 1")])
    bot.models.script = lambda call: None if call.after_tools else reads
    await bot.say("/finance Who has a veto?")
    newest, first = (call["result"] for call in (await bot.rows("invocations"))[0].tool_calls)
    assert "Version 2 of 2" in newest and "Nobody" in newest and "KESTREL" in first
