"""What the seats are given: the brief, documents, tables and notes."""

import base64
from typing import Any

from bot.core.evidence import Image
from bot.store import datasets, documents, facts, notes
from bot.store.database import Tx
from bot.web.dashboard.problems import not_found
from bot.web.dashboard.visit import Visit

NOTES = 100  # the latest; the search finds the others
PART = 50_000  # characters of a document on one page


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    if document_id := visit.number("document"):
        return await _opened(tx, visit, document_id)
    if table := visit.text("table"):
        found = [each for each in await datasets.listed(tx, visit.chat_id) if each.name == table]
        return _part(visit, table, await datasets.in_full(tx, found[0]) if found else None)
    latest = await notes.latest(tx, visit.chat_id, NOTES + 1, kind="note")
    return {
        "opened": None,
        "facts": await facts.listed(tx),
        "documents": (await documents.files(tx, visit.chat_id)),
        "tables": await datasets.listed(tx, visit.chat_id),
        "notes": latest[:NOTES],
        "more_notes": len(latest) > NOTES,
    }


async def _opened(tx: Tx, visit: Visit, document_id: int) -> dict[str, Any]:
    if not (document := await documents.get(tx, visit.chat_id, document_id)):
        raise not_found()
    if isinstance(document, Image):
        picture = f"data:{document.media_type};base64,{base64.b64encode(document.data).decode()}"
        return {"opened": document.name, "picture": picture}
    return _part(visit, document.name, document.text)


def _part(visit: Visit, name: str, text: str | None) -> dict[str, Any]:
    if text is None:
        raise not_found()
    part = visit.number("part") or 1
    return {
        "opened": name,
        "picture": None,
        "text": text[(part - 1) * PART : part * PART],
        "part": part,
        "more": len(text) > part * PART,
    }
