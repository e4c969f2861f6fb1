"""/budget: what is left today, and what this chat and all chats have spent."""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal

from bot.commands.manage import spend_chart
from bot.core.language import N_, _
from bot.core.money import ZERO, dollars
from bot.core.posts import File, Post, literal
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import ledger, members, spend

routes = Routes()

DAYS = 30


@routes.command("budget", N_("What today and the last 30 days have cost"))
async def budget(event: Event) -> None:
    settings = event.services.settings
    async with event.services.db.read() as tx:
        balance = await ledger.balance(tx, settings.council_daily_budget_usd)
        share = await ledger.members_balance(tx, settings.member_budget_usd)
        has_members = not all(member.owner for member in await members.everyone(tx))
        today, first = tx.today, tx.today - timedelta(days=DAYS)  # the longest month has a day more
        here = await spend.by_day(tx, event.chat_id, first, today)
        everywhere = dict.fromkeys(here, ZERO) | await ledger.since(tx, first)
    month = {day: everywhere[day] for day in list(here)[-DAYS:]}
    text = _(
        "**{left} left today**, of the {budget} that all chats share\n"
        "Held for runs under way: {held}\n\n"
        "**All chats**\n{everywhere}\n\n"
        "**This chat**\n{here}\n\n"
        "The day ends at midnight ({zone}).",
        left=dollars(balance.left),
        budget=dollars(balance.budget),
        held=dollars(balance.held),
        everywhere=_sums(everywhere, today),
        here=_sums(here, today),
        zone=literal(settings.council_timezone.key),
    )
    if has_members:
        sums = {"left": dollars(min(share.left, balance.left)), "share": dollars(share.budget)}
        text += "\n" + _("Those who are not owners have {left} left, of {share}.", **sums)
    chart = File(name="spending.png", data=await spend_chart.spending(month, balance.budget))
    await event.reply(Post(text=text, file=chart))


def _sums(spent: Mapping[date, Decimal], today: date) -> str:
    def since(first: date) -> str:
        return dollars(sum((cost for day, cost in spent.items() if first <= day <= today), ZERO))

    return _(
        "Spent: {today} today\nThis calendar month: {month}\nLast 30 days: {recent}",
        today=since(today),
        month=since(today.replace(day=1)),
        recent=since(today - timedelta(days=DAYS - 1)),
    )
