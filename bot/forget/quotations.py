"""Finds the answers and decisions that seem to quote what was forgotten. They are only suggested, never erased."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from itertools import islice

from bot.core.evidence import Document
from bot.forget.plan import Plan
from bot.forget.traces import Trace
from bot.library.search import prose
from bot.store import audit, datasets, documents, facts, schema
from bot.store.database import Database, Row, Tx

VERSIONS_READ = 3  # of a spreadsheet: the newest, so that the time does not grow with their number
NOTES_AT_ONCE = 100
_NO_WORDS = {"kind", "user_name", "command", "status", "format", "worker", "tool", "tripwire_sql"}


async def trace_of(tx: Tx, plan: Plan) -> Trace:
    """Build the trace of the plan's items from their words. Call it before they are erased."""
    trace = Trace()
    for upload_id in islice(sorted(plan.ids("upload"), reverse=True), VERSIONS_READ):
        for table in await datasets.of_upload(tx, upload_id):
            await trace.learn(await datasets.in_full(tx, table))
    for item, row in plan.rows.items():
        match item.kind:
            case "document":
                document = await documents.get(tx, row.chat_id, item.id)
                await trace.learn(document.text if isinstance(document, Document) else "")
            case "run":
                trace.add(row.question)
                for turn in await audit.answers_of(tx, [item.id]):
                    trace.add(prose(turn.assistant_response), marks=False)
            case kind if kind not in ("upload", "message", "draft"):
                for column, value in row._asdict().items():
                    trace.add(value if isinstance(value, str) and column not in _NO_WORDS else "")
    return trace


def since(plan: Plan) -> datetime | None:
    """The earliest time on the plan's items. Nothing written before it can quote them."""
    moments = (value for row in plan.rows.values() for value in row if isinstance(value, datetime))
    return min(moments, default=None)


async def find(db: Database, chat_id: int, trace: Trace, since: datetime | None) -> list[Row]:
    """Return the notes of answers and decisions that seem to quote the forgotten text.

    Words that the brief or an older note has too do not count.
    """
    trace.discount("\n".join(fact.text for fact in await db.look(facts.listed)))

    def sift(page: Sequence[Row]) -> list[Row]:
        found = []
        for note in page:
            if since and note.created_at < since:
                trace.discount(note.text)
            elif note.kind in ("verdict", "decision") and trace.echoed_in(note.text):
                found.append(note)
        return found

    found: list[Row] = []
    async for page in db.pages(schema.notes.select().filter_by(chat_id=chat_id), NOTES_AT_ONCE):
        found += await asyncio.to_thread(sift, page)
    return found
