"""A write runs only after an owner's press on its exact arguments, and at most once."""

import json
import unicodedata
from datetime import timedelta
from typing import Any

from bot.core.errors import Declined
from bot.core.posts import Place, Post, button, code_block, literal, paragraphs, quote
from bot.routing.event import Event, Services
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import approvals, audit, outbox
from bot.store.approvals import Status
from bot.store.database import Row, Tx
from bot.store.runs import Run
from bot.tools import toolbox
from bot.tools.servers import NoAnswer
from bot.tools.tool import Proposal, Scope, ToolError

routes = Routes()

SECONDS = 60
PRESUMED_DEAD = timedelta(seconds=SECONDS + 30)
SHOWN = 1_500  # characters of a result
DECIDED = "That has been decided already."
HEADLINES = {
    "done": "✅ **{tool}** is done.",
    "failed": "⚠️ **{tool}** failed.",
    "unknown": "⚠️ **{tool}** may or may not have happened. It will not be repeated, so check before you ask again.",
}


@routes.keeper(Proposal)
async def propose(tx: Tx, run: Run, proposal: Proposal) -> str:
    approval = await approvals.propose(tx, run, proposal.invocation_id, proposal.tool, proposal.arguments)
    text = paragraphs(
        f"✋ {literal(proposal.seat_name)} wants to run **{literal(proposal.tool)}** with exactly this:",
        code_block(exactly(approval.arguments), "json"),
        "Nothing happens unless an owner approves.",
    )
    keys = [button("Approve", "approve", approval.id), button("Reject", "reject", approval.id)]
    await lifecycle.tell(tx, run, Post(text=text, buttons=[keys], ring=True, answer=True), f"#approval/{approval.id}")
    return str(approval.id)


def exactly(arguments: dict[str, Any]) -> str:
    """JSON in which nothing hides: characters that are invisible, or that reorder others, are spelled out."""
    written = json.dumps(arguments, indent=2, ensure_ascii=False)
    hidden = ("Cf", "Cs", "Co", "Zl", "Zp")
    return "".join(json.dumps(char)[1:-1] if unicodedata.category(char) in hidden else char for char in written)


@routes.button("approve")
async def approve(event: Event, approval_id: str) -> None:
    services, approval = event.services, await _undecided(event, approval_id)
    if not (tool := await services.tools.find(approval.tool)):
        raise Declined(f"Nothing was done: {approval.tool} is out of reach. Press again when its server is back.")
    await _decide(event, approval, "running", "Approved")  # first, so that a crash can lose the write but not repeat it
    status: Status
    try:
        scope = Scope(services.db, approval.run_id, event.chat_id, event.person.id)
        status, result = "done", await toolbox.use(tool, scope, approval.arguments, SECONDS)
    except ToolError as error:
        status, result = "unknown" if isinstance(error, NoAnswer) else "failed", str(error)
    await services.db.transact(_conclude, approval.id, status, services.settings.redact(result))


@routes.button("reject")
async def reject(event: Event, approval_id: str) -> None:
    await _decide(event, await _undecided(event, approval_id), "rejected", "Rejected")


@routes.duty
async def report_orphaned_writes(services: Services) -> None:
    async with services.db.read() as tx:
        orphans = await approvals.running_since(tx, tx.now - PRESUMED_DEAD)
    for approval in orphans:
        await services.db.transact(_conclude, approval.id, "unknown", "The bot stopped while it was under way.")


async def _undecided(event: Event, approval_id: str) -> Row:
    event.require_owner()
    async with event.services.db.read() as tx:
        approval = await approvals.get(tx, event.chat_id, int(approval_id))
    if not approval:
        raise Declined("This chat has no such proposal any more.")
    if approval.status != "proposed":
        raise Declined(DECIDED)
    return approval


async def _decide(event: Event, approval: Row, status: Status, verb: str) -> None:
    async with event.commit() as tx:
        if not await approvals.move(tx, approval.id, "proposed", status, decided_by=event.person.id):
            raise Declined(DECIDED)
        name = (await event.run(tx, approval.run_id)).message(f"#approval/{approval.id}")
        await outbox.disarm(tx, event.chat_id, name, f"→ {verb} by {literal(event.person.name)}")


async def _conclude(tx: Tx, approval_id: int, status: Status, result: str) -> None:
    if not (approval := await approvals.move(tx, approval_id, "running", status, result=result)):
        return
    call = {"name": approval.tool, "arguments": approval.arguments, "result": result, "failed": status != "done"}
    await audit.add_tool_call(tx, approval.invocation_id, call | {"status": status, "approvedBy": approval.decided_by})
    rest = f"The rest is in the transcript: /audit {approval.run_id}" if len(result) > SHOWN else None
    text = paragraphs(HEADLINES[status].format(tool=literal(approval.tool)), quote(literal(result[:SHOWN])), rest)
    place = Place(chat=approval.chat_id, thread=approval.thread_id)
    await outbox.put(tx, place, Post(text=text, answer=True, ring=status != "done"))
