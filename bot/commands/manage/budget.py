"""/budget."""

from datetime import timedelta

from bot.core.money import ZERO, dollars
from bot.core.posts import File, Post, literal
from bot.decisions import charts
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import ledger

routes = Routes()

DAYS = 30


@routes.command("budget", "What today and the last 30 days have cost")
async def budget(event: Event) -> None:
    settings = event.services.settings
    async with event.services.db.read() as tx:
        balance = await ledger.balance(tx, settings.council_daily_budget_usd)
        days = [tx.today - timedelta(days=ago) for ago in reversed(range(DAYS))]
        spent = await ledger.since(tx, days[0])
    month = {day: spent.get(day, ZERO) for day in days}
    text = (
        f"**{dollars(balance.left)} left today**, of {dollars(balance.budget)}\n"
        f"Spent: {dollars(balance.spent)}\n"
        f"Held for runs under way: {dollars(balance.held)}\n"
        f"Last {DAYS} days: {dollars(sum(month.values(), ZERO))}\n\n"
        f"The day ends at midnight ({literal(settings.council_timezone.key)})."
    )
    await event.reply(
        Post(text=text, file=File(name="spending.png", data=await charts.spending(month, balance.budget)))
    )
