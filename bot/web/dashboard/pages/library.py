"""What the seats are given: the brief, documents, tables and notes."""

from typing import Any

from bot.store import datasets, documents, facts, listings, notes, paging, uploads
from bot.store.database import Tx
from bot.web.dashboard.pages import document, table
from bot.web.dashboard.problems import not_found
from bot.web.dashboard.visit import Visit

SHELVES = ("documents", "tables", "notes")
FEW, SHOWN = 10, 50  # on a shelf among the others, and on one by itself


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    if visit.text("document"):
        return await document.page(tx, visit)
    if visit.text("table"):
        return await table.page(tx, visit)
    if visit.text("note"):
        return await _note(tx, visit)
    shelf = visit.text("show") if visit.text("show") in SHELVES else ""
    chat_id, size, upto = visit.chat_id, SHOWN if shelf else FEW, visit.number("upto")
    files = sorted(await documents.files(tx, chat_id), key=lambda parts: -parts[0].id)
    spreadsheets = paging.page_of(await uploads.current(tx, chat_id), lambda version: version.id, size, upto)
    tables = [table.as_sent(await datasets.of_upload(tx, version.id)) for version in spreadsheets.rows]
    return {
        "shelf": shelf,
        "facts": await facts.listed(tx),
        "documents": paging.page_of(files, lambda parts: parts[0].id, size, upto),
        "tables": spreadsheets.of([each for each in tables if each]),
        "notes": await listings.founders_notes(tx, chat_id, size, upto),
    }


async def _note(tx: Tx, visit: Visit) -> dict[str, Any]:
    note = await notes.get(tx, visit.chat_id, visit.number("note") or 0)
    if not note or note.kind != "note":
        raise not_found()
    return {"template": "note", "note": note}
