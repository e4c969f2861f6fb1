import asyncio
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.money import dollars
from bot.store import ledger, runs
from bot.store.migrate import migrate
from bot.store.types import Micros
from tests.fakes.models import Say
from tests.fakes.telegram import BEN
from tests.harness import on_both


async def test_the_rate_limit_is_per_person_outlives_a_restart_and_ignores_refusals(bot):
    bot.env["COUNCIL_RATE_LIMIT_SECONDS"] = "600"
    await bot.say("/council @eng One?")
    await bot.restart()
    await bot.pass_time(minutes=8)
    assert await bot.say("/council Two?") == [] and "Wait 1 min" in bot.last().text
    assert len(await bot.say("/council @eng Mine?", user=BEN)) == 2
    assert [len(await bot.say("/eng Quick?")) for _ in range(11)] == [1] * 10 + [0]
    await bot.pass_time(minutes=3)
    assert len(await bot.say("/council @eng Three?")) == 2
    assert (await bot.statuses()).count("refused") == 2


async def test_headroom_names_both_sums_and_binds_only_multi_seat_paid_runs(bot):
    bot.env["COUNCIL_DAILY_BUDGET_USD"] = "1.5"
    assert await bot.say("/council Do we hire?") == []
    assert all(words in bot.last().text for words in ("$2.00", "$1.50", "/cofounder", "tomorrow"))
    assert len(await bot.say("/finance Do we hire?")) == 1
    assert len(await bot.say("/council Do we hire? --all=ollama/llama")) == 6
    assert await bot.statuses() == ["refused", "completed", "completed"]


@on_both
async def test_councils_at_once_cannot_share_one_headroom(bot):
    founders = range(1, 9)
    bot.env |= {"COUNCIL_DAILY_BUDGET_USD": "5", "COUNCIL_ALLOWED_USERS": ",".join(map(str, founders))}

    async def all_have_asked():
        return len(await bot.statuses()) == 8

    async def wait_for_the_rest(call):
        await bot.until(all_have_asked)

    bot.models.script = wait_for_the_rest
    for founder in founders:
        await bot.send("/council @eng Do we hire?", user=founder)
    await bot.settle()
    assert sorted(await bot.statuses()) == ["completed"] * 2 + ["refused"] * 6


async def test_a_refused_resume_keeps_its_button_and_the_day_ends_in_the_right_zone(bot):
    bot.env |= {"COUNCIL_DAILY_BUDGET_USD": "2", "COUNCIL_TIMEZONE": "Asia/Tokyo"}
    bot.ahead = datetime(2040, 1, 1, 14, 50, tzinfo=UTC) - datetime.now(UTC)  # 23:50 in Tokyo
    bot.models.script = lambda call: Say(status=400) if call.number == 2 else None
    await bot.say("/council @eng Do we hire?")
    assert await bot.press("Resume") == [] and "$2.00" in bot.last().text

    await bot.pass_time(minutes=15)
    assert len(await bot.press("Resume")) == 1
    assert [str(row.day) for row in await bot.rows("spending")] == ["2040-01-01", "2040-01-02"]


async def test_a_call_that_could_pass_the_cap_or_the_budget_is_never_made(bot):
    bot.env["COUNCIL_DAILY_BUDGET_USD"] = "0.01"
    bot.config["prices"]["anthropic/b"] = {"input": 300, "output": 1500}
    assert await bot.say("/eng Is this dear? --all anthropic/b") == []
    assert "COUNCIL_CALL_CAP_USD" in bot.last().text
    assert await bot.say("/eng And this?") == [] and "COUNCIL_DAILY_BUDGET_USD" in bot.last().text
    assert await bot.statuses() == ["refused", "failed"] and await bot.turns() == [("eng", "budget_exceeded")]


async def test_budget_and_audit_tell_a_chat_what_it_spent(bot):
    (call,) = await bot.say("/finance =SUM(A1) for *HERON*?")
    await bot.say("/budget")
    assert f"Spent: {dollars(call.cost)}" in bot.screen()
    await bot.say("/audit")
    assert "=SUM(A1) for *HERON*?" in bot.last().text
    await bot.say("/audit 1")
    assert "finance · success" in bot.last().text
    await bot.press("CSV")
    assert ",'=SUM(A1) for *HERON*?," in bot.last().file[1].decode()

    await bot.say("/audit 1", user=BEN)
    await bot.say("/audit", user=BEN)
    assert "HERON" not in bot.screen(BEN) and "no run 1" in bot.screen(BEN)


async def new_run(tx):
    facts = {"chat_id": 1, "user_id": 1, "command": "c", "question": "q", "format": "f", "status": "running"}
    return (await runs.create(tx, multi_seat=True, headroom_usd=0, **facts)).id


@on_both
async def test_the_ledger_is_exact_under_contention(bot):
    await migrate(bot.db)
    budget, worst = Decimal(1), Decimal("0.03")

    async def call(number):
        run = await bot.db.transact(new_run)
        try:
            await bot.db.transact(ledger.reserve, run, number, worst, worst, budget)
        except ledger.OverBudget:
            return False
        return await bot.db.transact(ledger.settle, run, number, worst)

    assert sum(map(bool, await asyncio.gather(*map(call, range(1, 61))))) == 33
    assert await bot.db.look(ledger.balance, budget) == ledger.Balance(budget, Decimal("0.99"), 0)


@on_both
async def test_a_hold_shrinks_lasts_over_midnight_and_a_call_settles_on_the_day_it_began(bot):
    await migrate(bot.db)
    db, budget = bot.db, Decimal(5)
    run, first_day = await db.transact(new_run), bot.now().date()
    await db.transact(ledger.hold, run, Decimal(2), budget)
    await db.transact(ledger.reserve, run, 1, Decimal("0.5"), Decimal("0.1"), budget)
    assert (await db.look(ledger.balance, budget)).left == 3

    bot.ahead += timedelta(days=1)
    assert await db.transact(ledger.settle, run, 1, Decimal("0.25")) == Decimal("0.25")
    assert await db.transact(ledger.settle, run, 1, Decimal("0.25")) is None
    assert await db.look(ledger.balance, budget) == ledger.Balance(budget, 0, Decimal("1.75"))
    assert await db.look(ledger.since, first_day) == {first_day: Decimal("0.25")}
    await db.transact(ledger.reserve, run, 2, budget, Decimal(0), budget)  # headroom is no ceiling
    await db.transact(ledger.reserve, run, 2, budget, Decimal(0), budget)  # as after a commit that went unheard
    with pytest.raises(ledger.OverBudget):
        await db.transact(ledger.reserve, run, 3, Decimal("0.000001"), Decimal(0), budget)


@given(st.decimals(0, 10**6, places=6))
def test_money_survives_storage_and_never_reads_as_nothing(amount):
    column = Micros()
    assert column.process_result_value(column.process_bind_param(amount, None), None) == amount
    shown = Decimal(dollars(amount).lstrip("$").replace(",", ""))
    assert abs(shown - amount) <= Decimal("0.005") and bool(shown) == bool(amount)
