"""Reports a tripwire's result, and handles the buttons under it. `commands/numbers/checks.py` runs the query."""

from bot.commands.decisions.presses import find, find_own
from bot.core.items import Item
from bot.core.language import _
from bot.core.posts import Button, Post, button, code_block, literal, paragraphs
from bot.core.text import shorten
from bot.decisions import cards
from bot.routing.event import Event
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.store import decisions, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.tables import display
from bot.tables.query import QueryResult

routes = Routes()

ROWS_SHOWN = 5


@routes.button("rethink")
async def rethink(event: Event, decision_id: str) -> None:
    async with event.services.db.read() as tx:
        decision = await find(tx, event, decision_id, lock=False)
    wire = decision.tripwire or decision.tripwire_sql
    question = _(
        "We decided: {decision}\nIts tripwire has tripped: {wire}\nShould we stay the course?",
        decision=decision.decision,
        wire=wire,
    )
    event.parsed = Parsed(question)
    event.sources.append(Item("decision", decision.id))
    event.spend_button()
    await event.redirect("council")


@routes.button("unwatch")
async def stop_watching(event: Event, decision_id: str) -> None:
    async with event.commit() as tx:
        decision = await decisions.amend(tx, await find_own(tx, event, decision_id), tripwire_sql=None)
        await cards.refresh(tx, decision)
    event.toast = _("That tripwire will not be checked again.")


def is_tripped(result: QueryResult) -> bool:
    """Whether a query's result trips the wire: any cell that is neither false nor null.

    So the lone false of a query like `SELECT max(churn) > 0.04` does not.
    """
    return any(cell is not False and cell is not None for row in result.rows for cell in row)


async def report(tx: Tx, chat_id: int, decision_id: int, found: QueryResult) -> None:
    before = await decisions.get(tx, chat_id, decision_id, lock=True)
    if not before or (found.doubted and not is_tripped(found)):  # such an export clears nothing
        return
    since = (before.tripped_at or tx.now) if is_tripped(found) else None
    if since != before.tripped_at:
        await cards.refresh(tx, await decisions.update(tx, before.id, tripped_at=since))
    if news := _news(before, found):
        checked_on = _("Checked on {tables}.", tables=literal(", ".join(found.stand_ins))) if found.stand_ins else None
        await outbox.put(tx, before.place, news.model_copy(update={"text": paragraphs(news.text, checked_on)}))


async def report_error(tx: Tx, chat_id: int, decision_id: int, error: str) -> None:
    if decision := await decisions.get(tx, chat_id, decision_id):
        heading = _("⚠️ **I could not check a tripwire:** {wire}", wire=_wire(decision))
        text = paragraphs(heading, literal(shorten(error, 300)), _about(decision))
        keys = [button(_("Fix the query"), "amend", decision.id, "tripwire_sql"), _stop_key(decision)]
        await outbox.put(tx, decision.place, Post(text=text, buttons=[keys]))


def _news(before: Decision, found: QueryResult) -> Post | None:
    wire = _wire(before)
    if not is_tripped(found):
        return Post(text=_("✅ **Tripwire clear again:** {wire}", wire=wire)) if before.tripped_at else None
    lines = [display.line(row[:6], 30) for row in (found.columns, *found.rows[:ROWS_SHOWN])]
    if len(found.rows) > ROWS_SHOWN:
        lines.append("…")
    if before.tripped_at:
        heading = _("🚨 **Still tripped:** {wire}", wire=wire)
    else:
        heading = _("🚨 **Tripwire tripped:** {wire}", wire=wire)
    again = button(_("Ask the council again"), "rethink", before.id)
    keys = [[again], [button(_("Open"), "decision", before.id), _stop_key(before)]]
    return Post(
        text=paragraphs(heading, code_block("\n".join(lines)), _about(before)), buttons=keys, ring=not before.tripped_at
    )


def _wire(decision: Decision) -> str:
    return literal(decision.tripwire or decision.tripwire_sql or "")


def _about(decision: Decision) -> str:
    return _("You decided: {decision}", decision=literal(decision.decision))


def _stop_key(decision: Decision) -> Button:
    return button(_("Stop watching"), "unwatch", decision.id)
