"""/budget."""

from bot.commands.event import Event
from bot.commands.routes import Routes
from bot.money import dollars
from bot.store import ledger

routes = Routes()


@routes.command("budget", "What today has cost")
async def budget(event: Event) -> None:
    settings = event.services.settings
    async with event.services.db.read() as tx:
        balance = await ledger.balance(tx, settings.council_daily_budget_usd)
    await event.reply(
        f"**{dollars(balance.left)} left today**, of {dollars(balance.budget)}\n"
        f"Spent: {dollars(balance.spent)}\n"
        f"Held for runs under way: {dollars(balance.held)}\n\n"
        f"The day ends at midnight, {settings.council_timezone.key} time."
    )
