from datetime import UTC, datetime, time

from bot.schedule.repeats import months_later
from tests.commands.decisions.script import minutes
from tests.formats.board.script import files, meeting, pdf_lines
from tests.harness import on_both

LOST = "SELECT customer, amount FROM sales WHERE amount < 0"


@on_both
async def test_three_months_of_a_company(bot):
    months = [months_later(bot.now().date().replace(day=1), later) for later in range(1, 5)]
    names = [f"{month:%b %Y}" for month in months]

    async def go_to(month, day):
        await bot.pass_time(
            seconds=(datetime.combine(month.replace(day=day), time(10), UTC) - bot.now()).total_seconds()
        )

    async def export(month, *amounts):
        rows = [f"{month.replace(day=10 + n)},Clinic {n},{amount}" for n, amount in enumerate(amounts)]
        await bot.say(file=("sales.csv", "\n".join(["day,customer,amount", *rows]).encode()))
        await bot.pass_time(minutes=1)

    def script(call):
        steps = f"Call HERON by {months[1].replace(day=20)}\nEmail OSPREY by {months[2].replace(day=20)}"
        filled = {"next_steps": steps, "tripwire": "A refund", "tripwire_sql": LOST, "review_on": str(months[3])}
        return minutes(bot, **filled) if call.shape == "Minutes" else meeting(call)

    # The first month's export, a metric, a standing meeting, and a decision.
    bot.models.script = script
    await bot.start()
    await go_to(months[1], 1)
    await export(months[0], 100, 250)
    await bot.say("/cofounder Track our sales")
    await bot.press("Approve")
    await bot.say("/remind every month on the 3rd /board")
    await go_to(months[1], 3)
    assert len(files(bot, ".pdf")) == 1
    await bot.say("/decided We charge $49.")
    await go_to(months[1], 20)
    await bot.press("Done")

    # The second month's export has that month alone. The bot is off over the day of the meeting.
    await go_to(months[2], 1)
    await export(months[1], 400, 900)
    await bot.restart()
    await go_to(months[2], 9)
    assert "This is late" in bot.screen()
    await go_to(months[2], 20)
    assert "A step is due" in bot.last().text and "OSPREY" in bot.last().text

    # The third trips the wire.
    await go_to(months[3], 1)
    await export(months[2], 1200, -160)
    assert bot.find("Tripwire tripped").rang
    await go_to(months[3], 3)

    first, second, third = map(pdf_lines, files(bot, ".pdf"))
    assert f"Sales {names[0]} 350 1,000 −65%" in first
    assert f"Sales {names[1]} 1,300 1,000 +30% +271%" in second
    assert any("Call HERON" in line and line.endswith("Done") for line in second)
    assert f"Sales {names[2]} 1,040 1,000 +4% −20%" in third
    assert f"Metric {' '.join(names[:3])}" in third and "Sales 350 1,300 1,040" in third
    assert any("Email OSPREY" in line and line.endswith("Overdue") for line in third)
    assert any(line.startswith("Pricing A refund") for line in third) and "Call HERON" not in "".join(third)
    assert "A refund" in bot.models.calls[-1].prompt.partition("Tripwires that stand tripped")[2]
    assert len(await bot.rows("runs", command="board")) == 3 and set(await bot.statuses()) == {"completed"}
