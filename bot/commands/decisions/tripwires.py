"""A tripwire's query is run whenever a table that it reads is replaced, or its next export comes.

The write that replaces the table only marks the tripwire, so a check holds up no writer and outlives a crash.
"""

from bot.commands.decisions.presses import find, find_own
from bot.core.language import _, speaking
from bot.core.posts import Post, button, code_block, literal, paragraphs
from bot.core.text import shorten
from bot.decisions import cards
from bot.routing.event import Event, Services
from bot.routing.flags import Parsed
from bot.routing.routes import Routes
from bot.store import chats, decisions, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision, Unchecked
from bot.tables import display
from bot.tables.query import QueryError, Result, query

routes = Routes()

ROWS_SHOWN = 5


@routes.duty
async def check_tripwires(services: Services) -> None:
    for decision in await services.db.look(decisions.unchecked):
        found: Result | QueryError
        try:
            found = await query(services.db, decision.chat_id, decision.tripwire_sql or "", next_exports=True)
        except QueryError as error:
            found = error
        with speaking(await services.db.look(chats.language, decision.chat_id)):
            await services.db.transact(_report, decision, found)


routes.urgent[Unchecked] = check_tripwires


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
    event.spend_button()
    await event.redirect("council")


@routes.button("unwatch")
async def stop_watching(event: Event, decision_id: str) -> None:
    async with event.commit() as tx:
        decision = await decisions.amend(tx, await find_own(tx, event, decision_id), tripwire_sql=None)
        await cards.refresh(tx, decision)
    event.toast = _("That tripwire will not be checked again.")


def is_tripped(result: Result) -> bool:
    """Any row trips it, but for the lone false or null of a query like `SELECT max(churn) > 0.04`."""
    return any(cell is not False and cell is not None for row in result.rows for cell in row)


async def _report(tx: Tx, checked: Decision, found: Result | QueryError) -> None:
    before = await decisions.get(tx, checked.chat_id, checked.id, lock=True)
    if not before or before.unchecked_since != checked.unchecked_since:
        return  # another worker has reported it, or a newer table is waiting
    if isinstance(found, Result) and found.doubted and not is_tripped(found):  # such an export clears nothing
        await decisions.update(tx, before.id, unchecked_since=None)
        return
    tripped = bool(before.tripped_at) if isinstance(found, QueryError) else is_tripped(found)
    since = (before.tripped_at or tx.now) if tripped else None
    decision = await decisions.update(tx, before.id, unchecked_since=None, tripped_at=since)
    if since != before.tripped_at:
        await cards.refresh(tx, decision)
    if news := _news(before, found):
        newer = found.stand_ins if isinstance(found, Result) else ()
        checked_on = _("Checked on {tables}.", tables=literal(", ".join(newer))) if newer else None
        await outbox.put(tx, decision.place, news.model_copy(update={"text": paragraphs(news.text, checked_on)}))


def _news(before: Decision, found: Result | QueryError) -> Post | None:
    wire = literal(before.tripwire or before.tripwire_sql or "")
    about = _("You decided: {decision}", decision=literal(before.decision))
    stop = button(_("Stop watching"), "unwatch", before.id)
    if isinstance(found, QueryError):
        heading = _("⚠️ **I could not check a tripwire:** {wire}", wire=wire)
        mend = button(_("Fix the query"), "amend", before.id, "tripwire_sql")
        return Post(text=paragraphs(heading, literal(shorten(str(found), 300)), about), buttons=[[mend, stop]])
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
    keys = [[again], [button(_("Open"), "decision", before.id), stop]]
    return Post(text=paragraphs(heading, code_block("\n".join(lines)), about), buttons=keys, ring=not before.tripped_at)
