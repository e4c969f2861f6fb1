"""Where an item's words went: the copies that code made are erased, and the answers that quote it are found.

All of it goes a few rows at a time, and can be done again, so that no other chat waits and a crash loses nothing.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

import sqlalchemy as sa

from bot.core.evidence import REPLIED_TO
from bot.forget import tombstones
from bot.forget.items import Item
from bot.library.search import strings_in
from bot.store import facts, runs, schema
from bot.store.database import Database, Row
from bot.store.runs import REQUEST, Run

FORGOTTEN = "(forgotten)"
WORKING = "🧮"  # marks a line under an answer that shows what a tool computed


async def erase(db: Database, chat_id: int, item: Item) -> list[str]:
    """Adds to the item the runs that were made of its words. Returns the results of tools that it erased."""
    redactor = _Redactor(item)
    for batch in tombstones.batches(await db.look(tombstones.remembered_runs, chat_id, item.since)):
        saved = await db.look(tombstones.of_runs, schema.checkpoints, batch)
        requests = {row.run_id: row.value for row in saved if row.name == REQUEST}
        for run in reversed(await db.look(runs.among, chat_id, batch)):
            if run.id in requests and _is_made_of(item, run, requests[run.id]):
                item.runs[run.id] = run
        await _redact(db, schema.checkpoints, "value", saved, redactor)
        turns = await db.look(tombstones.of_runs, schema.invocations, batch)
        await _redact(db, schema.invocations, "tool_calls", turns, redactor)
    await _erase_beside_runs(db, chat_id, item)
    return redactor.results


async def quoting(db: Database, chat_id: int, item: Item) -> list[Row]:
    """The notes of the answers and decisions that repeat its words. What older ones have too is nothing of its own."""
    item.trace.discount("\n".join(fact.text for fact in await db.look(facts.listed)))

    def sift(page: Sequence[Row]) -> list[Row]:
        found = []
        for note in page:
            if item.since and note.created_at < item.since:
                item.trace.discount(note.text)
            elif note.kind in ("verdict", "decision") and item.trace.echoed_in(note.text):
                found.append(note)
        return found

    found: list[Row] = []
    async for page in tombstones.rows_of(db, schema.notes, chat_id):
        found += await asyncio.to_thread(sift, page)
    return found


def _is_made_of(item: Item, run: Run, request: dict[str, Any]) -> bool:
    """Like the draft of a decision or the challenge to a verdict, it was put in the item's words and not a person's."""
    if item.decision_id and request.get("decision_id") == item.decision_id:
        return True
    if item.decision_id and run.command == "digest":
        return item.trace.copied_in(request["task"])
    thread = (request["evidence"].get("references") or {}).get("thread")
    parent = item.runs.get(thread[-1]) if thread else None
    return parent is not None and (run.format == "minutes" or run.question in (parent.question, parent.conclusion))


class _Redactor:
    """Blanks an item's words in the stored JSON of runs that stay."""

    def __init__(self, item: Item) -> None:
        self._item = item
        self.results: list[str] = []

    def __call__(self, value: Any) -> Any:
        copied_in = self._item.trace.copied_in
        match value:
            case {"name": name, "arguments": _, "result": str(result)}:
                if name in self._item.tools and copied_in(_words(value)):
                    self.results.append(result)
                    return value | {"arguments": {}, "result": FORGOTTEN}
            case {"written": _, "source": str(source)} if copied_in(source) or self._cites_it(value):
                return value | {"source": FORGOTTEN, "citations": []}
            case {"quote": str(quote), "receipt": str(receipt), "references": {"thread": thread}}:
                quotes_it = copied_in(quote) or (thread and thread[-1] in self._item.runs)
                lines = (line for line in receipt.split("\n") if not copied_in(line))
                return value | {"quote": "" if quotes_it else quote, "receipt": "\n".join(lines)}
            case dict():
                return {key: self(each) for key, each in value.items()}
            case list():
                return [self(each) for each in value]
        return value

    def _cites_it(self, figure: dict[str, Any]) -> bool:
        """A cell does not tell one result of a tool from another, so all that the item's tools gave goes."""
        trace = self._item.trace
        return any(
            cited["source"] in self._item.tools or trace.copied_in(_words(cited)) or trace.echoed_in(cited["excerpt"])
            for cited in figure.get("citations", ())
        )


async def _redact(db: Database, table: sa.Table, column: str, rows: Sequence[Row], redactor: _Redactor) -> None:
    redacted = await asyncio.to_thread(lambda: [redactor(getattr(row, column)) for row in rows])
    changes = [(row, {column: new}) for row, new in zip(rows, redacted, strict=True) if new != getattr(row, column)]
    if changes:
        await db.transact(tombstones.change, table, changes)


async def _erase_beside_runs(db: Database, chat_id: int, item: Item) -> None:
    copied_in = item.trace.copied_in

    def shows_it(message: Row) -> bool:
        """An answer of a run that stays is kept. Any file that is no run's may hold the words, and is not read."""
        post = message.post
        if not post or (message.run_id and (post.get("answer") or post.get("draft"))):
            return False
        if post.get("file"):
            return not message.run_id
        return copied_in(_words([post["text"], post.get("buttons")]))

    async def delete(table: sa.Table, holds_it: Callable[[Row], bool], **equal: Any) -> None:
        async for page in tombstones.rows_of(db, table, chat_id, **equal):
            if doomed := await asyncio.to_thread(_doomed, page, holds_it):
                await db.transact(tombstones.change, table, doomed)

    await delete(schema.outbox, shows_it)
    async for page in tombstones.rows_of(db, schema.outbox, chat_id):
        if changes := [(row, {"post": post}) for row in page if (post := _without_workings(row.post, item))]:
            await db.transact(tombstones.change, schema.outbox, changes)
    await delete(schema.drafts, lambda draft: copied_in(_words(draft.data)))
    await delete(schema.documents, lambda document: copied_in(document.text), listed=False, name=REPLIED_TO)
    await delete(schema.approvals, lambda write: write.tool in item.tools and copied_in(_words(write.arguments)))
    prompts = await db.look(tombstones.open_prompts, chat_id)
    await db.transact(tombstones.change, schema.prompts, _doomed(prompts, lambda row: copied_in(_words(row.data))))
    async for page in tombstones.rows_of(db, schema.invocations, chat_id, command="voice"):
        heard = [turn for turn in page if copied_in(turn.assistant_response or "")]
        await db.transact(tombstones.change, schema.invocations, [(t, {"assistant_response": None}) for t in heard])


def _without_workings(post: dict[str, Any] | None, item: Item) -> dict[str, Any] | None:
    """None if the post has no line in which code showed a query on the item."""
    if not post:
        return None
    lines = post["text"].split("\n")
    kept = [line for line in lines if not (WORKING in line and item.trace.copied_in(line))]
    return post | {"text": "\n".join(kept)} if kept != lines else None


def _doomed(rows: Sequence[Row], holds_it: Callable[[Row], bool]) -> list[tuple[Row, dict[str, Any] | None]]:
    return [(row, None) for row in rows if holds_it(row)]


def _words(value: Any) -> str:
    return "\n".join(strings_in(value))
