"""How the things in a chat's library are shown, and how a button names them."""

import hashlib
from datetime import datetime

from bot.core.days import written
from bot.core.language import N_, _
from bot.core.posts import Button, button, literal
from bot.core.text import shorten
from bot.forget.plan import gone as gone
from bot.library.search import Hit
from bot.routing.event import Event
from bot.store import datasets, documents, uploads
from bot.store.database import Tx
from bot.store.datasets import Listed
from bot.store.uploads import Version
from bot.tables import exports

KINDS = {"note": N_("Note"), "decision": N_("Decision"), "verdict": N_("Answer"), "document": N_("Document")}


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
    """The current tables of each spreadsheet, newest first."""
    return list(exports.by_file(await datasets.listed(tx, chat_id)).values())


async def marked_tables(tx: Tx, chat_id: int, mark: str) -> tuple[Version, list[Listed]]:
    """The current version and tables of the file that a button names by any of its uploads."""
    named = await uploads.get(tx, chat_id, int(mark)) if mark.isdecimal() else None
    for tables in await table_files(tx, chat_id):
        is_meant = (named and named.series == tables[0].series) or mark in map(_old_mark, tables)
        if is_meant and (version := await uploads.top(tx, tables[0].series)):
            return version, tables
    raise gone()


def _old_mark(table: Listed) -> str:
    """The hash by which release 0.2.0's buttons name a table."""
    return hashlib.sha256(f"{table.name} {table.stored_at}".encode()).hexdigest()[:16]


def disposal(event: Event, kind: str, mark: object) -> list[Button]:
    share = [button(_("Share"), "share", kind, mark)] if event.place.private else []
    return [*share, button(_("Forget"), f"forget-{kind}", mark)]


async def marked_file(tx: Tx, chat_id: int, document_id: int | str) -> list[documents.LibraryFile]:
    if parts := await documents.file_of(tx, chat_id, int(document_id)):
        return parts
    raise gone()
