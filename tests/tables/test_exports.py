"""Next month's export of a kept table."""

from datetime import date

import pytest

from bot.tables import appending, file_names
from bot.tables.query import query
from bot.tables.sheet import BadTable, Table
from bot.tools.record_decision import RECORD_DECISION
from bot.tools.tool import Scope
from tests.fakes.telegram import ADA
from tests.harness import on_both
from tests.tables.reading import read, select


def appended(*texts):
    """The amounts that are left, the key of the last export, and how many of its rows were there already."""
    exports = []
    for text in texts:
        table = read("sales.csv", text)[0]["sales"]
        export = appending.Export(table.parquet, table.summary, "sales.csv", date(2026, 1, 1))
        result = appending.append([*exports, export]) if exports else None
        exports.append(appending.Export(**vars(export) | {"key": result and result.key}))
    amounts = select(Table("", "", appending.as_one(exports)), "amount")
    return [amount for (amount,) in amounts], result.key, result.repeated


@pytest.mark.parametrize(
    ("old", "new", "relation"),
    [
        ("churn_2026-12-31", "churn_2027-01-31", "next"),
        ("churn", "churn (1)", "next"),
        ("churn", "churn-2", "next"),
        ("churn", "Copy of churn", "next"),
        ("Model Q4 2026", "Model Q1 2027", "next"),
        ("Umsatz Januar", "Umsatz März", "next"),
        ("sales Dec", "sales Jan", "next"),
        ("export_20261231_235959", "export_20270101_000001", "next"),
        ("Chase1234_Activity_20260131", "Chase1234_Activity_20260228", "next"),
        ("bank 31.01.2026", "bank 28.02.2026", "next"),
        ("bank 01-31-2026", "bank 02-28-2026", "next"),
        ("report Jan 5, 2026", "report Feb 2, 2026", "next"),
        ("users-2026-01-01-to-2026-01-31", "users-2026-02-01-to-2026-02-28", "next"),
        ("stripe2025", "stripe2026", "next"),
        ("sales 2026-03-04 at 3.05 PM", "sales 2026-03-04 at 11.05 AM", "older"),
        ("sales 2026-03-04 15.00", "sales 2026-03-04 09.00.00", "older"),
        ("model v9", "model v10", "next"),
        ("churn 2026-11", "churn 2026-03", "older"),
        ("sales March 2026", "sales December 2025", "older"),
        ("Model Q1 2027", "Model Q4 2026", "older"),
        ("churn_europe", "churn_asia", "other"),
        ("store 1", "store 2", "other"),
        ("Chase1234_Activity_20260131", "Chase5678_Activity_20260228", "other"),
        ("account 4471 2026-01", "account 9920 2026-02", "other"),
        ("sales AT", "sales", "other"),
    ],
)
def test_the_next_export_differs_only_by_a_later_date_or_a_copy_mark(old, new, relation):
    old, new = f"{old}.csv", f"{new}.csv"
    found = "other" if not file_names.are_alike(old, new) else "older" if file_names.is_earlier(new, old) else "next"
    assert found == relation


def test_appending_counts_an_overlap_once_and_a_real_repeat_twice():
    old = "day,amount,fee\n2026-01-05,5,\n2026-01-31,7,\n"
    assert appended(old, "day,amount,fee\n2026-01-31,7,\n2026-01-31,7,\n2026-02-01,0.5,2\n") == (
        [5, 7, 7, 0.5],
        None,
        1,
    )
    assert appended(*["customer,amount\nAcme,49\n"] * 2) == ([49, 49], None, 0)


@pytest.mark.parametrize(
    ("head", "exports", "left", "key"),
    [
        (
            "invoice,date,status",
            ["A-1,2026-01-14,paid,1 A-2,2026-01-30,open,2", "A-2,2026-01-30,paid,3"],
            [1, 3],
            "invoice",
        ),
        ("id,updated_at,status", ["71,2026-01-14,open,1 72,2026-01-30,open,2", "72,2026-02-03,paid,2"], [1, 2], "id"),
        ("month", ["2026-01,1 2026-02,2", "2026-02,3 2026-03,5"], [1, 3, 5], "month"),
        ("id,status", ["A1,open,1 A2,open,2", "A3,open,4", "A1,paid,1"], [2, 4, 1], "id"),
        ("id,name,date_paid", ["E1,Ann,2026-01-27,5 E2,Bo,2026-01-27,6", "E1,Ann,2026-02-27,5"], [5, 6, 5], None),
        ("invoice,payee,paid_on", ["A-1,Acme,2026-01-14,1 A-2,Birch,,2", "A-2,Birch,2026-02-03,2"], [1, 2], "invoice"),
        ("day,payee,balance", ["2026-01-05,Acme,90,5 2026-01-31,Gusto,,7", "2026-01-31,Gusto,83,7"], [5, 7], None),
        ("id,signup,month", ["C1,2025-01-15,2026-10,5", "C1,2025-01-15,2026-11,6"], [5, 6], None),
        ("id,name,hired,period", ["E1,Ann,2025-01-15,202610,5", "E1,Ann,2025-01-15,202611,5"], [5, 5], None),
        ("id,deal,close_date", ["71,Acme,2026-01-14,1", "71,Acme,2026-02-03,1 72,Birch,2026-03-01,2"], [1, 2], "id"),
        ("day,payee,balance", ["2026-01-31,Ads,90,5", "2026-01-31,Ads,85,5"], [5, 5], None),
        (
            "started,completed,payee,category,state,balance",
            [
                "2026-01-05,2026-01-05,Acme,Rent,DONE,90,5 2026-01-31,,AWS,,PENDING,,7",
                "2026-01-31,2026-02-01,AWS,IT,DONE,83,7",
            ],
            [5, 7],
            None,
        ),
        ("day", ["2026-01-30,5 2026-01-31,2", "2026-01-31,7 2026-02-01,6 2026-02-02,4"], [5, 7, 6, 4], "day"),
        ("month,notes", ["2026-01,,1 2026-02,partial,2", "2026-02,closed,3"], [1, 3], "month"),
        ("no,payee", ["1,Acme,10 2,Birch,20", "1,Cedar,40 2,Dune,50"], [10, 20, 40, 50], None),
        ("customer_id,month", ["C1,2026-01,9 C2,2026-01,7", "C1,2026-02,9 C2,2026-02,7"], [9, 7, 9, 7], None),
    ],
)
def test_a_row_gives_way_to_a_later_one_with_its_key_and_only_to_that(head, exports, left, key):
    texts = ("\n".join([f"{head},amount", *rows.split()]) for rows in exports)
    assert appended(*texts)[:2] == (left, key)


@pytest.mark.parametrize(("amount", "reason"), [("€5", "different units"), ("five", "different kinds")])
def test_what_cannot_be_added_up_together_is_not_appended(amount, reason):
    with pytest.raises(BadTable, match=reason):
        appended("who,amount\nAcme,$5\n", f"who,amount\nAcme,{amount}\n")


async def test_a_statement_that_gains_a_month_is_the_next_export_and_cannot_be_appended(bot):
    await bot.say(file=("PnL 2026-10.csv", b"Line,Sep 2026,Oct 2026\nRevenue,100,110\nCosts,70,75\n"))
    await bot.say(file=("PnL 2026-11.csv", b"Line,Sep 2026,Oct 2026,Nov 2026\nRevenue,100,104,125\nCosts,70,75,80\n"))
    assert list(bot.find("next export").buttons) == ["Replace", "Keep both"]
    await bot.press("Replace")
    revenue = await query(bot.db, ADA, "SELECT value FROM pnl_2026_10_figures WHERE label = 'Revenue'")
    assert [value for (value,) in revenue.rows] == [100, 104, 125]


@on_both
async def test_its_tripwires_are_checked_at_once_and_a_tap_settles_it(bot):
    async def send(month, churn):
        await bot.say(file=(f"churn {month}.csv", f"month,churn\n{month},{churn}\n".encode()))

    async def churns(table):
        return [churn for (churn,) in (await query(bot.db, ADA, f"SELECT churn FROM {table}")).rows]

    await send("2026-12", 3)
    wire = {"tripwire": "Churn above 4", "tripwire_sql": "FROM churn_2026_12 WHERE churn > 4"}
    decision = {"topic": "Price", "decision": "Charge $79", "rationale": "Margin"}
    await bot.say("/cofounder Do we charge $79?")
    await RECORD_DECISION.run(Scope(bot.services.db, 1, ADA, ADA), decision | wire)

    await send("2027-01", 6)
    await bot.until(lambda: "Checked on churn_2027_01" in bot.screen())
    assert "Tripwire tripped" in bot.screen() and "next export of churn_2026_12" in bot.screen()
    appending = bot.button("Append")
    await bot.press_again(appending)
    assert await churns("churn") == await churns("churn_2026_12") == await churns("churn_2027_01") == [3, 6]
    await bot.press_again(appending)
    assert "settled" in bot.toast

    await send("2026-03", 1)
    assert bot.screen().count("looks like the next export") == 0
    await send("2027-02", 2)
    await bot.until(lambda: "clear again" in bot.screen())
    await bot.press("Replace")
    assert await churns("churn") == [2] and await churns("churn_history") == [3, 6, 2]
    await bot.press("Undo")
    assert await churns("churn") == [3, 6]

    await send("2027-03", 1)
    await bot.press("Keep both")
    assert await churns("churn_2027_03") == [1] and await churns("churn") == [3, 6]
    await send("2027-04", 9)
    await bot.until(lambda: "Checked on churn_2027_04" in bot.screen())
