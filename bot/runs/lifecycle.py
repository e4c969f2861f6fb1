"""How a run changes state. Each step is part of its caller's transaction."""

from dataclasses import dataclass
from typing import Any

from bot.core.items import Item
from bot.core.language import _
from bot.core.posts import Post, button
from bot.formats.chamber import Request
from bot.store import audit, documents, items, ledger, outbox, runs
from bot.store.database import Tx
from bot.store.runs import Pause, Run, Status


@dataclass(frozen=True)
class Queued:
    """The signal that a run wants a worker."""

    run: Run


@dataclass(frozen=True)
class Cancelled:
    """The signal that work on a run should stop."""

    run: Run


@dataclass(frozen=True)
class Ended:
    """The signal that a run has ended, for the metrics."""

    status: Status


@dataclass(frozen=True)
class TurnEnded:
    """The signal that a turn has ended, for the metrics."""

    status: str


async def freeze(tx: Tx, run: Run, request: Request) -> None:
    """Store the request. It only refers to its evidence, which stays in the library."""
    evidence = await documents.hand_to(tx, run, request.evidence)
    stored = request.model_dump(mode="json", exclude={"evidence"}) | {"evidence": evidence.model_dump(mode="json")}
    await runs.save(tx, run.id, runs.REQUEST, stored)
    sent = [Item("document", each.id) for each in (*evidence.documents, *evidence.images) if not each.run]
    sent += [Item("upload", each) for each in (evidence.references.uploads if evidence.references else ())]
    await items.link(tx, run.chat_id, Item("receipt", run.id), sent)
    if evidence.asker:
        await runs.update(tx, run.id, user_name=evidence.asker)


async def queue(tx: Tx, run: Run) -> Run:
    run = await runs.update(tx, run.id, status="queued", ticket=run.ticket + 1, pause=None, finished_at=None)
    if run.multi_seat and await runs.is_busy(tx, run.place, besides=run.id):
        notice = Post(text=_("Another run has the floor here. Yours starts when it ends."), draft=True)
        await tell(tx, run, notice, "#wait")
    tx.signal(Queued(run))
    return run


async def tell(tx: Tx, run: Run, post: Post, name: str | None = None) -> int:
    return await outbox.put(tx, run.place, post.to(run.place, run.user_id), name and run.message(name), run.id)


async def end(tx: Tx, run: Run, status: Status, **values: Any) -> Run:
    await ledger.release(tx, run.id)
    await outbox.take_down_drafts(tx, run.id)
    await items.unlink(tx, run.chat_id, Item("prompt", run.id))
    tx.signal(Ended(status))
    return await runs.update(tx, run.id, status=status, finished_at=tx.now, **values)


async def fail(tx: Tx, run: Run, text: str, retry: list[str]) -> None:
    await abandon_turns(tx, run, "error", "The run failed while this turn was under way.")
    name = f"#failed/{run.ticket}"
    await end(tx, run, "failed", pause=Pause(message=name, retry=retry))
    resume = button(_("Resume"), "resume", run.id, run.ticket)
    await tell(tx, run, Post(text=f"⚠️ {text}", buttons=[[resume]], ring=True), name)


async def cancel(tx: Tx, run: Run, turn_status: str = "cancelled") -> None:
    """Stop a run that is locked and open. Whoever is working on it is fenced off at their next write."""
    await abandon_turns(tx, run, turn_status, f"The turn was {turn_status} before the model finished.")
    if run.pause:
        await outbox.disarm(tx, run.chat_id, run.message(run.pause.message))
    await end(tx, run, "cancelled", pause=None)
    tx.signal(Cancelled(run))


async def cancel_if_open(tx: Tx, run_id: int, turn_status: str = "cancelled") -> Run | None:
    """Cancel a run and return it, or return None if it has ended or gone."""
    run = await runs.get(tx, run_id, lock=True)
    if not run or run.status not in runs.OPEN:
        return None
    await cancel(tx, run, turn_status)
    return run


async def abandon_turns(tx: Tx, run: Run, status: str, cause: str) -> list[str]:
    """Close the turns that nobody will finish, charging a call in flight at its estimate. Returns their steps."""
    turns = await audit.of_run(tx, run.id, "running")
    for turn in turns:
        values: dict[str, Any] = {"status": status, "error_message": cause}
        if (guess := await ledger.settle(tx, run.id, turn.id, cost=None)) is not None:
            values |= {"cost_usd": turn.cost_usd + guess, "iterations": turn.iterations + 1}
            values["metadata"] = turn.metadata | {"estimated": True}
        await audit.update(tx, turn.id, **values)
        tx.signal(TurnEnded(status))
    return [turn.step for turn in turns]
