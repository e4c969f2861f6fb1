"""Whose spend it is: members' and owners', a first model's and its fallback's."""

import json
from collections import Counter
from decimal import Decimal

import pytest

from bot.store import ledger, spend
from bot.store.migrate import migrate
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, EVE
from tests.harness import on_both
from tests.runs.test_gates import new_run


async def test_members_stop_at_their_share_and_the_owner_goes_on(bot):
    bot.env |= {"COUNCIL_DAILY_BUDGET_USD": "2", "COUNCIL_HEADROOM_USD": "1", "COUNCIL_MEMBER_SHARE": "0.1"}
    bot.models.script = lambda call: Say(thinking=call.body["max_tokens"] - 20)
    await bot.say(f"/invite {EVE}")
    assert not await bot.say("/council Do we hire?", user=EVE) and "COUNCIL_MEMBER_SHARE" in bot.last(EVE).text
    while await bot.say("/finance Well?", user=EVE):
        pass
    (day,) = await bot.rows("spending")
    assert Decimal("0.1") < day.micros == day.member_micros <= Decimal("0.2")
    assert "COUNCIL_MEMBER_SHARE" in bot.last(EVE).text
    await bot.say("/budget", user=EVE)
    assert "not owners" in bot.last(EVE).text and "of $0.20" in bot.last(EVE).text

    assert await bot.say("/finance Well? --all ollama/small", user=EVE)
    assert await bot.say("/council @eng Do we hire?") and (await bot.statuses())[-1] == "completed"
    assert (await bot.rows("spending"))[0].member_micros == day.member_micros


@on_both
async def test_members_share_one_sum_with_what_they_hold_and_it_is_part_of_the_budget(bot):
    await migrate(bot.db)
    db, budget, share, one = bot.db, Decimal(10), Decimal(3), Decimal(1)
    first, second, owners = [await db.transact(new_run) for _ in range(3)]
    await db.transact(ledger.hold, first, 2 * one, budget, share)
    with pytest.raises(ledger.OverBudget) as short:
        await db.transact(ledger.hold, second, 2 * one, budget, share)
    assert (short.value.left, short.value.of_members) == (1, True)

    await db.transact(ledger.reserve, second, 1, one, one, budget, share)
    with pytest.raises(ledger.OverBudget) as short:
        await db.transact(ledger.reserve, second, 2, one, one, budget, share)
    assert (short.value.left, short.value.soon) == (0, 1)
    await db.transact(ledger.settle, second, 1, one / 2)
    assert await db.look(ledger.members_balance, share) == ledger.Balance(share, one / 2, 2 * one)

    await db.transact(ledger.hold, owners, Decimal("7.4"), budget)
    with pytest.raises(ledger.OverBudget) as short:
        await db.transact(ledger.reserve, second, 2, one / 2, one / 2, budget, share)
    assert (short.value.left, short.value.of_members) == (Decimal("0.1"), False)


@on_both
async def test_what_the_first_model_cost_is_not_filed_under_a_free_fallback(bot):
    bot.env["COUNCIL_FALLBACK_MODEL"] = "ollama/small"
    faults = {1: Say(tools=[("calculate", {"expression": "6 * 7"})]), 2: Say(status=402)}
    bot.models.script = lambda call: faults.get(call.number)
    paid, _, free = await bot.say("/finance Well?")
    (turn,) = await bot.rows("invocations")
    assert (turn.model, turn.cost_usd) == ("ollama/small", paid.cost)

    costs, turns = Counter(), 0
    for row in await bot.db.look(spend.by_spender, ADA, bot.now().date(), bot.now().date()):
        costs[row.model] += row.cost
        turns += row.turns
    assert (dict(costs), turns) == ({"anthropic/a": paid.cost, "ollama/small": 0}, 1)
    sums = json.loads((await bot.terminal("audit", "--by", "model", "--json")).out, parse_float=Decimal)
    assert [(row["model"], row["turns"], row["input_tokens"], Decimal(row["cost_usd"])) for row in sums] == [
        ("anthropic/a", 0, paid.usage["input"], paid.cost),
        ("ollama/small", 1, free.usage["input"], 0),
    ]
