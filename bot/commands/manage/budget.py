"""/budget."""

from datetime import timedelta

from bot.commands.manage import spend_chart
from bot.core.language import N_, _
from bot.core.money import ZERO, dollars
from bot.core.posts import File, Post, literal
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import ledger, members

routes = Routes()

DAYS = 30


@routes.command("budget", N_("What today and the last 30 days have cost"))
async def budget(event: Event) -> None:
    settings = event.services.settings
    async with event.services.db.read() as tx:
        balance = await ledger.balance(tx, settings.council_daily_budget_usd)
        share = await ledger.members_balance(tx, settings.member_budget_usd)
        has_members = not all(member.owner for member in await members.everyone(tx))
        days = [tx.today - timedelta(days=ago) for ago in reversed(range(DAYS))]
        spent = await ledger.since(tx, days[0])
    month = {day: spent.get(day, ZERO) for day in days}
    text = _(
        "**{left} left today**, of {budget}\n"
        "Spent: {spent}\n"
        "Held for runs under way: {held}\n"
        "Last 30 days: {month}\n\n"
        "The day ends at midnight ({zone}).",
        left=dollars(balance.left),
        budget=dollars(balance.budget),
        spent=dollars(balance.spent),
        held=dollars(balance.held),
        month=dollars(sum(month.values(), ZERO)),
        zone=literal(settings.council_timezone.key),
    )
    if has_members:
        sums = {"left": dollars(min(share.left, balance.left)), "share": dollars(share.budget)}
        text += "\n" + _("Those who are not owners have {left} left, of {share}.", **sums)
    chart = File(name="spending.png", data=await spend_chart.spending(month, balance.budget))
    await event.reply(Post(text=text, file=chart))
