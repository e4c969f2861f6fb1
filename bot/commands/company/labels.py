"""How the things in a chat's library are shown, and how a button names them."""

import hashlib
from collections.abc import Sequence
from datetime import datetime

from bot.core.days import written
from bot.core.errors import Declined
from bot.core.language import N_, _
from bot.core.posts import literal
from bot.core.text import shorten
from bot.library.search import Hit
from bot.store import datasets, documents
from bot.store.database import Tx
from bot.store.datasets import Listed

KINDS = {"note": N_("Note"), "decision": N_("Decision"), "verdict": N_("Answer"), "document": N_("Document")}


def gone() -> Declined:
    return Declined(_("That has been forgotten or replaced since."))


def day(tx: Tx, moment: datetime) -> str:
    return written(tx.day_of(moment))


def described(tx: Tx, hit: Hit, most: int) -> str:
    facts = [f"**{_(KINDS[hit.kind])}**", day(tx, hit.created_at), literal(hit.user_name)]
    if hit.kind == "verdict":
        facts.append(_("run {run}", run=hit.source_id))
    title = literal(shorten(", ".join(filter(None, (hit.title, hit.place))), 150))
    lines = (" · ".join(filter(None, facts)), title and f"*{title}*", literal(shorten(hit.text, most)))
    return "\n".join(filter(None, lines))


async def table_files(tx: Tx, chat_id: int) -> list[list[Listed]]:
    """Newest first. A workbook's tables go together, since they repeat each other's figures."""
    found: dict[tuple[str, datetime], list[Listed]] = {}
    for table in await datasets.listed(tx, chat_id):
        found.setdefault((table.source or table.name, table.stored_at), []).append(table)
    return list(found.values())


def names_of(tables: Sequence[Listed]) -> str:
    return shorten(", ".join(table.name for table in tables), 150)


def mark_of(table: Listed) -> str:
    """Fits a button whatever the name, and tells this upload from a later one."""
    return hashlib.sha256(f"{table.name} {table.stored_at}".encode()).hexdigest()[:16]


async def marked_tables(tx: Tx, chat_id: int, mark: str) -> list[Listed]:
    for tables in await table_files(tx, chat_id):
        if mark in map(mark_of, tables):
            return tables
    raise gone()


async def marked_file(tx: Tx, chat_id: int, document_id: int | str) -> list[documents.Entry]:
    if parts := await documents.file_of(tx, chat_id, int(document_id)):
        return parts
    raise gone()
