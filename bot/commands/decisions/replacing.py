"""Saying which earlier decision a new one replaces, and taking that back."""

from bot.commands.decisions.presses import find_own, repaint
from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import button, rows
from bot.core.text import shorten
from bot.decisions import cards, succession
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import decisions, outbox

routes = Routes()

PAGE = 8


@routes.button("replaces")
async def choose_earlier(event: Event, decision_id: str, skip: str = "0") -> None:
    async with event.commit() as tx:
        decision = await find_own(tx, event, decision_id)
        found = (await succession.earlier_than(tx, decision))[int(skip) :]
        if not found:
            raise Declined(_("No earlier decision is in force."))
        keys = [button(shorten(each.decision, 40), "supersede", decision.id, each.id) for each in found[:PAGE]]
        moves = [button(_("‹ Back"), "decision", decision.id)]
        if found[PAGE:]:
            moves.append(button(_("Older ›"), "replaces", decision.id, int(skip) + PAGE))
        await repaint(tx, event, decision, [*rows(keys, 1), moves])


@routes.button("supersede")
async def replace(event: Event, decision_id: str, earlier_id: str) -> None:
    async with event.commit() as tx:
        earlier = await find_own(tx, event, earlier_id)
        decision = await find_own(tx, event, decision_id)
        if earlier.replaced_by or earlier.id >= decision.id:
            raise Declined(_("That decision has been replaced already."))
        await succession.replace(tx, earlier, decision)
    event.toast = _("Replaced. The advisers are told only the new decision.")


@routes.button("both")
async def keep_both(event: Event, earlier_id: str) -> None:
    async with event.commit() as tx:
        await outbox.take_down(tx, event.chat_id, f"replaces/{earlier_id}")
    event.toast = _("Both decisions stand.")


@routes.button("reinstate")
async def reinstate(event: Event, decision_id: str) -> None:
    async with event.commit() as tx:
        decision = await find_own(tx, event, decision_id)
        later = decision.replaced_by and await decisions.get(tx, event.chat_id, decision.replaced_by)
        if not later:
            raise Declined(_("That decision is in force."))
        await repaint(tx, event, await decisions.replace(tx, decision, None))
        await cards.refresh(tx, later)
