"""Scripts, through the real bot."""

import asyncio
import io
import operator

import openpyxl
import pytest

from bot.core.isolation import AT_ONCE, isolated, isolated_asking
from tests.fakes.models import Say
from tests.fakes.telegram import BEN
from tests.workbooks.books import cash_by_month, plan

STORY = """
plans = {name: recalc("model.xlsx", {"Inputs!B3": churn}, ["Plan!B1:G1", "Plan!B3:G3"])
         for name, churn in (("Plan", 0.02), ("Bad", 0.04))}
chart("Cash", plans["Plan"]["Plan!B1:G1"], {name: got["Plan!B3:G3"] for name, got in plans.items()}, unit="$")
send_workbook("model.xlsx", {"Inputs!B3": 0.04})
send_rows("owed.csv", sql("SELECT customer, amount FROM invoices"))
print(round(plans["Bad"]["Plan!B3:G3"][-1]))
"""


async def script(bot, code, **how):
    """What the seat is told of its script."""
    first = len(bot.models.calls) + 1
    bot.models.script = lambda call: Say(tools=[("run_python", {"code": code})] if call.number == first else [])
    await bot.say("/finance What if churn doubles?", **how)
    return (await bot.rows("invocations"))[-1].tool_calls[0]["result"]


async def test_a_what_if_comes_with_its_chart_and_the_workbook_and_stays_in_its_chat(bot):
    await bot.say(file=("invoices.csv", b"customer,amount\n=Acme,100\nBirch,250\n"))
    june = [*cash_by_month(churn=0.04)][-1][1]
    assert (await script(bot, STORY, file=("model.xlsx", plan()))).startswith(f"{round(june)}\n")

    picture, workbook, rows = (shown for shown in bot.messages() if shown.file)
    assert picture.file[1].startswith(b"\x89PNG") and b"'=Acme,100" in rows.file[1]
    assert workbook.file[0] == "model (what-if).xlsx" and "Monthly churn (Inputs!B3): 2% → 4%" in workbook.text
    sent = openpyxl.load_workbook(io.BytesIO(workbook.file[1]), data_only=True)
    assert sent["Plan"]["G3"].value == pytest.approx(june)

    assert "no workbook 'model.xlsx'" in await script(bot, STORY, user=BEN)


async def test_jobs_that_ask_for_other_jobs_do_not_wait_for_each_other():
    async def answer(number):
        return await isolated(abs, number, seconds=60)

    jobs = [isolated_asking(operator.call, -number, answer=answer, seconds=60) for number in range(AT_ONCE)]
    assert await asyncio.gather(*jobs) == list(range(AT_ONCE))
