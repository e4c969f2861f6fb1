"""Next month's export of a kept table."""

import pytest

from bot.store.datasets import Dataset
from bot.tables.exports import append, same_series
from bot.tables.query import query
from bot.tables.sheet import BadTable
from bot.tools.record_decision import RECORD_DECISION
from bot.tools.tool import Scope
from tests.fakes.telegram import ADA
from tests.harness import on_both
from tests.tables.reading import read, select


def export(text):
    return read("sales.csv", text)[0]["sales"]


@pytest.mark.parametrize(
    ("old", "new", "columns", "same"),
    [
        ("churn_2026_12_31", "churn_2027_01_31", "a", True),
        ("churn", "churn_1", "a", True),
        ("churn", "copy_of_churn", "a", True),
        ("model_q4_2026_costs", "model_q1_2027_costs", "a", True),
        ("umsatz_januar", "umsatz_märz", "a", True),
        ("churn_2026", "churn_2027", "b", False),
        ("churn_europe", "churn_asia", "a", False),
    ],
)
def test_a_series_has_the_same_columns_and_differs_by_a_date_or_a_copy_mark(old, new, columns, same):
    assert same_series(Dataset(old, "- a DATE", b""), Dataset(new, f"- {columns} DATE", b"")) is same


def test_appending_counts_an_overlap_once_and_a_real_repeat_twice():
    old = export("day,amount,fee\n2026-01-05,5,\n2026-01-31,7,\n")
    new = export("day,amount,fee\n2026-01-31,7,\n2026-01-31,7,\n2026-02-01,0.5,2\n")
    joined, repeated = append(old, new)
    assert (select(joined, "sum(amount), sum(fee)"), repeated) == ([(19.5, 2)], 1)
    undated = export("customer,mrr\nAcme,49\n")
    assert select(append(undated, undated)[0], "sum(mrr)") == [(98,)]


@pytest.mark.parametrize(("amount", "reason"), [("€5", "different units"), ("five", "different kinds")])
def test_what_cannot_be_added_up_together_is_not_appended(amount, reason):
    with pytest.raises(BadTable, match=reason):
        append(export("who,amount\nAcme,$5\n"), export(f"who,amount\nAcme,{amount}\n"))


@on_both
async def test_its_tripwires_are_checked_at_once_and_a_tap_settles_it(bot):
    async def send(month, churn):
        await bot.say(file=(f"churn {month}.csv", f"month,churn\n{month},{churn}\n".encode()))

    async def kept():
        names = [row.name for row in await bot.rows("datasets")]
        return names, [churn for (churn,) in (await query(bot.db, ADA, "SELECT churn FROM churn_2026_12")).rows]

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
    assert await kept() == (["churn_2026_12"], [3, 6])
    await bot.press_again(appending)
    assert "settled" in bot.toast

    await send("2027-02", 2)
    await bot.until(lambda: "clear again" in bot.screen())
    await bot.press("Replace")
    assert await kept() == (["churn_2026_12"], [2])

    await send("2027-03", 1)
    await bot.press("Keep both")
    assert await kept() == (["churn_2026_12", "churn_2027_03"], [2])
    await send("2027-04", 9)
    await bot.until(lambda: "Checked on churn_2027_04" in bot.screen())
