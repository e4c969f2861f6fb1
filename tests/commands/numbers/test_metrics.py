"""Metrics, from the proposal to the third month."""

import asyncio
from datetime import date

from bot.commands.numbers.checks import run_standing_queries
from bot.store.schema import metric_values
from tests.fakes.models import Say
from tests.fakes.telegram import EVE, GROUP
from tests.harness import on_both

BY_MONTH = "SELECT date_trunc('month', date) AS period, sum(amount) AS value FROM sales GROUP BY 1"
PLAN = ("budget.csv", b"month,goal\n2026-01,400\n2026-02,1000\n2026-03,2000\n")
SALES = {"name": "Sales", "sql": BY_MONTH, "unit": "$"}


def export(month, *amounts, name="sales.csv", heading="amount"):
    rows = "".join(f"2026-{month:02}-{day},Client {day},{amount}\n" for day, amount in enumerate(amounts, 14))
    return name, f"date,customer,{heading}\n{rows}".encode()


async def propose(bot, arguments, tool="track_metric", **how):
    bot.models.script = lambda call: "Proposed." if call.after_tools else Say(tools=[(tool, arguments)])
    calls = await bot.say("/cofounder Do it.", **how)
    bot.models.script = lambda call: None
    return calls[-1].prompt


async def checked(bot, step=None):
    """Do the step, and wait for the standing queries that it calls for."""
    await (step or bot.settle())
    await asyncio.gather(*(run_standing_queries(bot.services) for _ in range(2)))  # as two workers would
    await bot.settle()


async def track(bot, arguments=SALES, **how):
    await propose(bot, arguments, **how)
    await checked(bot, bot.press("Approve"))


async def told(bot, **how):
    (call,) = await bot.say("/growth How are we doing?", **how)
    return call.prompt.partition("<numbers-")[2].partition("</numbers-")[0]


@on_both
async def test_exports_add_up_to_a_history_and_take_their_values_with_them(bot):
    await bot.say(file=PLAN)
    await track(bot, SALES | {"plan_sql": "SELECT month, goal FROM budget"}, file=export(1, 100, 250))
    await checked(bot, bot.say(file=export(2, 400, 913)))
    news = bot.find("New numbers")
    assert "Sales $1,313 · Feb 2026\n+275% on the month before · +31% against a plan of $1,000" in news.text
    assert "Hold the board meeting" in news.buttons
    assert "Sales: 2026-01 $350 (plan $400); 2026-02 $1,313 (plan $1,000)" in await told(bot)
    assert not await told(bot, chat=GROUP)

    await checked(bot, bot.say(file=export(2, 400, 77_713)))
    assert "Sales, Feb 2026: $1,313 → $78,113" in bot.screen()
    await checked(bot, bot.press("Undo"))
    assert "2026-02 $1,313" in await told(bot)

    await bot.say("/numbers")
    listing, chart = bot.messages()[-2:]
    assert "Sales $1,313 · Feb 2026" in listing.text and chart.file
    await bot.press("^Sales$")
    assert "Mar 2026: — · plan $2,000" in bot.screen()
    await bot.press("^Forget$")
    assert not await bot.rows("metric_values") and not await told(bot)


async def test_a_next_export_counts_until_it_proves_to_be_another_table(bot):
    await bot.say(file=export(1, 100, 250))
    await bot.say(file=export(2, 400, 900))
    await track(bot)
    await checked(bot, bot.say(file=export(3, 7, 8, name="sales 2026-03.csv")))
    assert "2026-01 $350; 2026-02 $1,300; 2026-03 $15" in await told(bot)  # January came before it was tracked
    await checked(bot, bot.press("Keep both"))
    assert (await told(bot)).strip().endswith("2026-02 $1,300")


async def test_a_snapshot_that_is_dated_by_the_clock_is_not_dated_again(bot):
    await bot.say(file=PLAN)
    snapshot = {"sql": "SELECT current_date, sum(amount) FROM sales", "plan_sql": "SELECT month, goal FROM budget"}
    await track(bot, SALES | snapshot, file=export(1, 100, 250))
    await bot.db.transact(
        lambda tx: tx.run(metric_values.update().filter_by(planned=False).values(month=date(2025, 1, 1)))
    )
    await checked(bot, bot.say(file=(PLAN[0], PLAN[1] + b"2026-04,2500\n")))
    assert (await told(bot)).strip().endswith("Sales: 2025-01 $350")


async def test_a_members_file_takes_its_values_with_it(bot):
    await bot.say(f"/invite {EVE}")
    await bot.say("/finance Look.", file=export(1, 100, 250), chat=GROUP, user=EVE)
    await propose(bot, SALES, chat=GROUP)
    await checked(bot, bot.press("Approve", chat=GROUP))
    await bot.say("/forget sales.csv", chat=GROUP, user=EVE)
    await checked(bot, bot.press("🗑 1", chat=GROUP, user=EVE))
    assert await bot.rows("metrics") and not await bot.rows("metric_values")


async def test_a_broken_query_is_reported_once_whether_a_metrics_or_a_tripwires(bot):
    await track(bot, file=export(1, 100, 250))
    wire = {"topic": "Ads", "decision": "Buy ads", "rationale": "r", "tripwire_sql": "FROM sales WHERE amount > 999"}
    await propose(bot, wire, "record_decision")
    await bot.press("Approve")
    for month in (2, 3):
        await checked(bot, bot.say(file=export(month, 5, 6, heading="net")))
    assert bot.find("could not update Sales").rang and bot.find("could not check a tripwire")
    assert "its query or its link is broken): 2026-01 $350" in await told(bot)
    (call,) = await bot.press("Fix Sales")
    assert BY_MONTH in call.prompt and call.seat == "Iryna"

    await track(bot, SALES | {"name": "sales", "sql": BY_MONTH.replace("amount", "net")})
    assert "Sales: 2026-01 $350; 2026-02 $11; 2026-03 $11" in await told(bot)


async def test_a_seat_learns_at_once_why_its_query_is_no_metric(bot):
    await bot.say("/numbers")
    assert not bot.last().buttons
    await bot.say(file=export(1, 100, 250))
    await bot.say("/numbers")
    (call,) = await bot.press("Set up")
    assert "track_metric" in call.tools
    assert "several rows for 2026-01" in await propose(bot, SALES | {"sql": "SELECT date, amount FROM sales"})
    assert not await bot.rows("approvals")


async def test_a_typed_figure_is_its_authors_and_can_be_taken_back(bot):
    await bot.say("/numbers cash $812k 2026-01\ncash 789k Feb 2026\ncash plan 800k 2026-02\nchurn 4%", chat=GROUP)
    assert "cash in Feb 2026: $789,000 · −2.8% on the month before · −1.4% against" in bot.last(GROUP).text
    assert "so far 4%" in await told(bot, chat=GROUP)
    await bot.say(f"/invite {EVE}")
    for line, user, refusal in (
        ("cash 5", EVE, "or an owner"),
        ("mrr 9\ncash €5", 0, "is in $"),
        ("churn 3", 0, "in %"),
    ):
        await bot.say(f"/numbers {line}", chat=GROUP, **({"user": user} if user else {}))
        assert refusal in bot.last(GROUP).text
    await bot.press("Undo", chat=GROUP, user=EVE)
    assert len(await bot.rows("metric_values")) == 4
    await bot.press("Undo", chat=GROUP)
    assert not await bot.rows("metrics")


async def test_an_offered_fact_takes_the_place_of_the_one_that_it_outdates(bot):
    await bot.say("/company We sell to dentists. Our price is $49 a month. Ben leads sales.")
    bot.models.script = lambda call: "Fine.\n\n🗂 Our price is now $79 a month."
    await bot.say("/finance We charge $79 now.")
    assert "$79 a month.\n\nIn place of:\n\nOur price is $49 a month." in bot.last().text
    await bot.press("Replace")
    bot.models.script = lambda call: "Fine.\n\n🗂 Mia is head of revenue. ⇐ Ben leads sales."
    await bot.say("/finance Mia took over from Ben.")
    await bot.press("Replace")
    facts = [fact.text for fact in await bot.rows("facts")]
    assert facts == ["We sell to dentists.", "Our price is now $79 a month.", "Mia is head of revenue."]
