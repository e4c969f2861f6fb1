"""Approving or rejecting the writes that seats propose.

A write runs only after an owner's press on its exact arguments, and at most once.
"""

import json
import unicodedata
from datetime import timedelta
from typing import Any

from bot.core.errors import Declined
from bot.core.items import Item
from bot.core.language import N_, _, speaking
from bot.core.posts import Button, Place, Post, button, code_block, literal, paragraphs, quote
from bot.routing.event import Event, Services
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import approvals, audit, chats, items, outbox
from bot.store.approvals import Status
from bot.store.database import Row, Tx
from bot.store.runs import Run
from bot.tools import toolbox
from bot.tools.servers import NoAnswer
from bot.tools.tool import Proposal, Scope, ToolError

routes = Routes()

PROPOSAL = "#approval/"  # starts the name of its message
SECONDS = 60
PRESUMED_DEAD = timedelta(seconds=SECONDS + 30)
SHOWN = 1_500  # characters of a result
DECIDED = N_("That has been decided already.")
# The bot's own writes are put in a founder's words. Another server's has only its tool's name.
OWN_WRITES = {
    "record_decision": N_("✋ {seat} proposes to record this decision:"),
    "remind": N_("✋ {seat} proposes this reminder:"),
    "track_metric": N_("✋ {seat} proposes to track this number each month:"),
}
OTHER_WRITE = N_("✋ {seat} wants to run **{tool}** with exactly this:")
HEADLINES = {
    "done": N_("✅ **{tool}** is done."),
    "failed": N_("⚠️ **{tool}** failed."),
    "unknown": N_("⚠️ **{tool}** may or may not have happened. It will not be repeated, so check before you ask again."),
}


@routes.keeper(Proposal)
async def propose(tx: Tx, run: Run, proposal: Proposal) -> str:
    approval = await approvals.propose(tx, run, proposal.invocation_id, proposal.tool, proposal.arguments)
    text = paragraphs(
        _(OWN_WRITES.get(proposal.tool, OTHER_WRITE), seat=literal(proposal.seat_name), tool=literal(proposal.tool)),
        code_block(exactly(approval.arguments), "json"),
        _("Nothing happens unless an owner approves."),
    )
    post = Post(text=text, buttons=[choices(approval.id)], ring=True, answer=True)
    await lifecycle.tell(tx, run, post, f"{PROPOSAL}{approval.id}")
    return str(approval.id)


def choices(approval_id: int) -> list[Button]:
    return [button(_("Approve"), "approve", approval_id), button(_("Reject"), "reject", approval_id)]


def exactly(arguments: dict[str, Any]) -> str:
    """The arguments as JSON, with characters that are invisible, or that reorder others, escaped so that they show."""
    written = json.dumps(arguments, indent=2, ensure_ascii=False)
    return "".join(json.dumps(char)[1:-1] if _hides(char) else char for char in written)


def _hides(char: str) -> bool:
    return char != "\n" and unicodedata.category(char) in ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")


@routes.button("approve")
async def approve(event: Event, approval_id: str) -> None:
    services, approval = event.services, await _undecided(event, approval_id)
    tool = await services.tools.find(approval.tool)
    if not tool:
        raise Declined(
            _("Nothing was done: {tool} is out of reach. Try again when its server is back.", tool=approval.tool)
        )
    # First, so that a crash can lose the write but not repeat it.
    await _decide(event, approval, "running", _("→ Approved by {name}", name=literal(event.person.name)))
    status: Status
    scope = Scope(services.db, approval.run_id, event.chat_id, event.person.id)
    try:
        status, result = "done", await toolbox.use(tool, scope, approval.arguments, SECONDS)
    except ToolError as error:
        status, result = "unknown" if isinstance(error, NoAnswer) else "failed", str(error)
    await services.db.transact(items.link, event.chat_id, Item("approval", approval.id), scope.sources)
    await services.db.transact(_conclude, approval.id, status, services.settings.redact(result))


@routes.button("reject")
async def reject(event: Event, approval_id: str) -> None:
    approval = await _undecided(event, approval_id)
    await _decide(event, approval, "rejected", _("→ Rejected by {name}", name=literal(event.person.name)))


@routes.duty
async def report_orphaned_writes(services: Services) -> None:
    async with services.db.read() as tx:
        orphans = await approvals.running_since(tx, tx.now - PRESUMED_DEAD)
    for approval in orphans:
        with speaking(await services.db.look(chats.language, approval.chat_id)):
            await services.db.transact(_conclude, approval.id, "unknown", _("The bot stopped while it was under way."))


async def _undecided(event: Event, approval_id: str) -> Row:
    event.require_owner()
    async with event.services.db.read() as tx:
        approval = await approvals.get(tx, event.chat_id, int(approval_id))
    if not approval:
        raise Declined(_("This chat has no such proposal any more."))
    if approval.status != "proposed":
        raise Declined(_(DECIDED))
    return approval


async def _decide(event: Event, approval: Row, status: Status, remark: str) -> None:
    async with event.commit() as tx:
        if not await approvals.move(tx, approval.id, "proposed", status, decided_by=event.person.id):
            raise Declined(_(DECIDED))
        name = (await event.run(tx, approval.run_id)).message(f"{PROPOSAL}{approval.id}")
        await outbox.disarm(tx, event.chat_id, name, remark)


async def _conclude(tx: Tx, approval_id: int, status: Status, result: str) -> None:
    if not (approval := await approvals.move(tx, approval_id, "running", status, result=result)):
        return
    call = {"name": approval.tool, "arguments": approval.arguments, "result": result, "failed": status != "done"}
    await audit.add_tool_call(tx, approval.invocation_id, call | {"status": status, "approvedBy": approval.decided_by})
    place = Place(chat=approval.chat_id, thread=approval.thread_id)
    await outbox.put(tx, place, Post(text=_report(approval, status, result), answer=True, ring=status != "done"))


def _report(approval: Row, status: Status, result: str) -> str:
    if status == "done" and approval.tool in OWN_WRITES:
        return f"✅ {literal(result)}"
    rest = _("The rest is in the transcript: /audit {run}", run=approval.run_id) if len(result) > SHOWN else None
    return paragraphs(_(HEADLINES[status], tool=literal(approval.tool)), quote(literal(result[:SHOWN])), rest)
