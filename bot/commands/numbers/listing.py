"""/numbers: the company's metrics, one metric's months, and asking an adviser to set them up."""

from bot.commands.numbers import typed_figures, wording
from bot.core.errors import Declined, UserError
from bot.core.items import Item
from bot.core.language import N_, _
from bot.core.metrics import MONTHS_DRAWN, Metric, month_name
from bot.core.posts import Post, button, code_block, literal, paragraphs, rows
from bot.core.text import shorten
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.store import datasets, items, metrics
from bot.store.database import Row, Tx

routes = Routes()

GONE = N_("That metric has been forgotten. /numbers shows the others.")
BY_HAND = N_("To record a figure yourself: `/numbers cash 789k`")


@routes.command("numbers", N_("The company's numbers, by month and against plan"), N_("[name] [figure] [month]"))
async def numbers(event: Event) -> None:
    if event.incoming.attachments:
        raise UserError(_("Send the file by itself, and then /numbers."))
    if not event.text:
        return await show_all(event)
    if row := await event.services.db.look(metrics.named, event.chat_id, event.text):
        return await show_one(event, str(row.id))
    return await typed_figures.record(event)


@routes.button("numbers")
async def show_all(event: Event) -> None:
    async with event.services.db.read() as tx:
        known, today = await metrics.of_chat(tx, event.chat_id), tx.today
        invitation = None if known else await _invitation(tx, event.chat_id)
    if invitation:
        return await event.reply(invitation)
    text = paragraphs(_("**The company's numbers**"), *(wording.standing_of(each, today) for each in known), _(BY_HAND))
    keys = rows([button(shorten(metric.name, 24), "metric", metric.id) for metric in known], 3)
    drawn = max(known, key=lambda metric: min(len(metric.values), 3))  # the first with a history
    return await event.reply(Post(text=text, buttons=[*keys, [wording.board_button()]]), *await _chart(drawn))


@routes.button("metric")
async def show_one(event: Event, metric_id: str) -> None:
    async with event.services.db.read() as tx:
        row, today = await _row(tx, event, metric_id), tx.today
        if not (metric := await metrics.get(tx, event.chat_id, row.id)):
            raise Declined(_(GONE))
    queries = [code_block(sql, "sql") for sql in (row.sql, row.plan_sql) if sql]
    keys = [button(_("Forget"), "forget-item", "metric", row.id)]
    if row.broken_since:
        keys.insert(0, button(_("Fix the query"), "metric-fix", row.id))
    text = paragraphs(wording.standing_of(metric, today), _months(metric), *queries)
    await event.reply(Post(text=text, buttons=[keys]), *await _chart(metric))


@routes.button("numbers-setup")
async def set_up(event: Event) -> None:
    question = _(
        "Look at our tables, and propose with track_metric each of the usual numbers that they give by month, such as "
        "revenue, cash, burn, customers and churn. Add the plan where a table has one. Say which are missing."
    )
    await _ask_an_adviser(event, question)


@routes.button("metric-fix")
async def fix(event: Event, metric_id: str) -> None:
    async with event.services.db.read() as tx:
        row = await _row(tx, event, metric_id)
    question = _(
        "The metric “{name}” has stopped updating. Find out why, and propose it again with track_metric. Its queries:",
        name=row.name,
    )
    event.sources.append(Item("metric", row.id))
    await _ask_an_adviser(event, paragraphs(question, row.sql, row.plan_sql))


async def _ask_an_adviser(event: Event, question: str) -> None:
    event.parsed = Parsed(question)
    event.spend_button()
    await event.redirect("finance" if "finance" in event.services.routes.commands else "cofounder", text=question)


async def _row(tx: Tx, event: Event, metric_id: str) -> Row:
    if not (row := await items.get(tx, event.chat_id, Item("metric", int(metric_id)))):
        raise Declined(_(GONE))
    return row


async def _invitation(tx: Tx, chat_id: int) -> Post:
    text = _("This chat tracks no numbers yet. Once it does, every adviser knows the latest.")
    if not await datasets.listed(tx, chat_id):
        advice = _("Send an export or your model, or /watch a linked sheet. Then send /numbers again.")
        return Post(text=paragraphs(text, advice, _(BY_HAND)))
    offer = _("I can ask an adviser to find the usual ones in this chat's files. You approve each.")
    keys = [button(_("Set up the usual numbers"), "numbers-setup")]
    return Post(text=paragraphs(text, offer, _(BY_HAND)), buttons=[keys])


def _months(metric: Metric) -> str:
    """A list of the metric's last year, newest first, under the next month that has a plan."""
    coming = sorted(month for month in metric.plan if not metric.latest or month > metric.latest)[:1]
    lines = []
    for month in (*coming, *reversed(metric.months(MONTHS_DRAWN))):
        plan = _("plan {plan}", plan=metric.written(metric.plan[month])) if month in metric.plan else ""
        figures = " · ".join(filter(None, (metric.written(metric.values.get(month)), plan)))
        lines.append("- " + literal(f"{month_name(month)}: {figures}"))
    return "\n".join(lines)


async def _chart(metric: Metric) -> list[Post]:
    chart = metric.chart()
    return [Post(text=literal(metric.name), file=(await chart.attached()).file)] if chart else []
