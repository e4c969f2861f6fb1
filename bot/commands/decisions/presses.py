"""Helpers for a decision's buttons: finding the decision, and redrawing its card."""

from bot.core.errors import Declined
from bot.core.language import _
from bot.decisions import cards
from bot.routing.event import Event
from bot.store import decisions, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision


async def find(tx: Tx, event: Event, decision_id: int | str, *, lock: bool = True) -> Decision:
    decision = await decisions.get(tx, event.chat_id, int(decision_id), lock=lock)
    if not decision:
        raise Declined(_("That decision is gone. /decisions lists this chat's."))
    return decision


async def find_own(tx: Tx, event: Event, decision_id: int | str) -> Decision:
    decision = await find(tx, event, decision_id)
    event.require_author(decision.user_id)
    return decision


async def repaint(tx: Tx, event: Event, decision: Decision, keys: cards.Keys | None = None) -> None:
    """Redraw a decision's card: in place if the press was on it, and otherwise as a new message where the person is."""
    origin = await outbox.origin_of(tx, event.chat_id, event.incoming.message_id)
    entry = await outbox.get(tx, origin.outbox_id) if origin else None
    if entry and entry.name == cards.name_of(decision):
        await cards.show(tx, decision, keys=keys)
    else:
        await cards.show(tx, decision, keys=keys, anew_in=event.place)
