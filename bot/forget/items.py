"""Each kind of thing that can be forgotten, with its words and with what goes along with it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.core.evidence import Document
from bot.forget.traces import Trace
from bot.library.search import prose
from bot.store import audit, datasets, documents, runs
from bot.store.database import Row, Tx
from bot.store.decisions import Decision
from bot.store.runs import Run


@dataclass
class Item:
    """Something to forget."""

    trace: Trace
    since: datetime | None  # nothing that ended before this can hold its words
    tools: Sequence[str] = ("recall_memory", "read")  # those that could have copied them
    runs: dict[int, Run] = field(default_factory=dict)  # those that go with it
    files: int = 0  # how many go with it
    decision_id: int | None = None


def note(row: Row) -> Item:
    trace = Trace([row.text])
    trace.add(row.text)
    return Item(trace, row.created_at)


async def decision(tx: Tx, decided: Decision) -> Item:
    words = (decided.decision, decided.rationale, decided.forecast, decided.tripwire, decided.lesson)
    trace = Trace([decided.topic, decided.decision])
    for text in (decided.topic, *words, decided.alternatives, decided.dissent, decided.next_steps):
        trace.add(text or "")
    origin = await runs.get(tx, decided.run_id) if decided.run_id else None
    tools = ("recall_memory", "record_decision")
    return Item(trace, (origin or decided).created_at, tools, decision_id=decided.id)


async def file(tx: Tx, chat_id: int, parts: Sequence[documents.Entry]) -> Item:
    trace = Trace([documents.file_name(parts[0].name)])
    for text in await _texts(tx, chat_id, [part.id for part in parts if not part.media_type]):
        await trace.learn(text)
    return Item(trace, parts[0].created_at)


async def tables(tx: Tx, chat_id: int, kept: Sequence[datasets.Listed]) -> Item:
    """An earlier export may have had the same name, so its words can be of any age."""
    trace = Trace([name for table in kept for name in (table.name, table.source)])
    for table in kept:
        await trace.learn(await datasets.in_full(tx, table))
    return Item(trace, None, ("query_tables", "read"))


async def run(tx: Tx, asked: Run) -> Item:
    """With the files that it brought."""
    brought = [entry for entry in await documents.listed(tx, asked.chat_id) if entry.run_id == asked.id]
    names = {documents.file_name(entry.name) for entry in brought}
    trace = Trace([asked.question, *names])
    for text in (asked.question, *await _texts(tx, asked.chat_id, await documents.of_runs(tx, [asked.id]))):
        await trace.learn(text)
    for turn in await audit.answers_of(tx, [asked.id]):
        trace.add(prose(turn.assistant_response), marks=False)
    since = min([asked.created_at, *(entry.created_at for entry in brought)])
    return Item(trace, since, runs={asked.id: asked}, files=len(names))


async def _texts(tx: Tx, chat_id: int, ids: Sequence[int]) -> list[str]:
    return [each.text for each in (await documents.load(tx, chat_id, ids)).values() if isinstance(each, Document)]
