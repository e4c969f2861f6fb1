"""Takes forgotten items' words out of the runs that stay. Each kind of copy is named by the link that leads to it."""

from collections.abc import Callable, Collection
from typing import Any

import sqlalchemy as sa

from bot.core.items import FORGOTTEN, Item, blanked
from bot.figures.workings import data_without_workings
from bot.runs import lifecycle
from bot.store import attachments, items, message_words, runs
from bot.store.database import Row, Tx
from bot.store.runs import REQUEST
from bot.store.schema import approvals, checkpoints, invocations

Change = Callable[[Any], Any]


async def erase(tx: Tx, chat_id: int, copy: Item, sources: Collection[Item]) -> list[str]:
    """Erase one copy of the `sources`' words from a run. Returns the results of the tool calls that it blanked."""
    results: list[str] = []
    match copy.kind:
        case "turn":
            turn = await _change_turn(tx, copy.id, lambda value: blanked(value, sources))
            results = [call["result"] for call in turn.tool_calls if blanked(call, sources) != call]
            await attachments.remove(tx, turn.run_id, turn.step)
            told = await items.made_from(tx, chat_id, [Item("run", turn.run_id)])  # of its scripts and their results
            for run_id in (each.id for each in told if each.kind == "prompt"):
                await _take_again(tx, run_id)
            if turn.status == "running":
                await _take_again(tx, turn.run_id)
        case "receipt" | "quote":
            await _clear_in_request(tx, copy.id, copy.kind)
        case "attachments":
            await attachments.remove(tx, copy.id)
        case "prompt":
            await _take_again(tx, copy.id)
        case "transcript":
            await tx.run(invocations.update().filter_by(run_id=copy.id).values(assistant_response=None))
    await items.unlink(tx, chat_id, copy, sources)
    return results


async def erase_proposal(tx: Tx, approval: Row) -> None:
    """Blank the calls in which a seat proposed a write, and the one that carried it out. Its other proposals stay."""
    others = sa.select(approvals.c.arguments).filter_by(invocation_id=approval.invocation_id, tool=approval.tool)
    staying = [row.arguments for row in await tx.all(others.where(approvals.c.id != approval.id))]

    def without_it(value: Any) -> Any:
        match value:
            case {"name": approval.tool, "arguments": given, "result": _}:
                stays = data_without_workings(given) in staying
                return value if stays else value | {"arguments": {}, "result": FORGOTTEN}
            case dict():
                return {key: without_it(each) for key, each in value.items()}
            case list():
                return [without_it(each) for each in value]
        return value

    await _change_turn(tx, approval.invocation_id, without_it)


async def _change_turn(tx: Tx, turn_id: int, change: Change) -> Row:
    """Apply `change` to a turn's audited tool calls and its stored answer. Returns the audit row as it was."""
    run_id = await tx.value(sa.select(invocations.c.run_id).filter_by(id=turn_id))
    await runs.get(tx, run_id, lock=True)
    turn = await tx.one(sa.select(*invocations.c["run_id", "step", "status", "tool_calls"]).filter_by(id=turn_id))
    await tx.run(invocations.update().filter_by(id=turn_id).values(tool_calls=change(turn.tool_calls)))
    for name, value in (await runs.saved(tx, run_id, turn.step)).items():
        await tx.run(checkpoints.update().filter_by(run_id=run_id, name=name).values(value=change(value)))
    await message_words.expire(tx, run_id=run_id)
    return turn


async def _clear_in_request(tx: Tx, run_id: int, field: str) -> None:
    await runs.get(tx, run_id, lock=True)
    for request in (await runs.saved(tx, run_id, REQUEST)).values():
        await runs.save(tx, run_id, REQUEST, request | {"evidence": request["evidence"] | {field: ""}})
    if field == "receipt":  # a file that came with the question is a source of all that the run drew or wrote
        await attachments.remove(tx, run_id)
        await message_words.expire(tx, run_id=run_id)
    await _take_again(tx, run_id)


async def _take_again(tx: Tx, run_id: int) -> None:
    """Restart a running run from its finished turns, since it holds the forgotten words in memory."""
    run = await runs.get(tx, run_id, lock=True)
    if run and run.status == "running":
        await lifecycle.abandon_turns(tx, run, "cancelled", "Something that the turn knew was forgotten.")
        tx.signal(lifecycle.Cancelled(run))
        await lifecycle.queue(tx, run)
