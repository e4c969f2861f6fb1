"""The `read` tool, which reads a place in a document that the chat keeps, or a page that a search returned."""

import asyncio
import re
from functools import partial
from typing import Any

from bot.core.errors import nearest
from bot.core.evidence import Document
from bot.core.items import Item
from bot.core.language import ENGLISH, speaking
from bot.core.text import shorten
from bot.files.links import read_link
from bot.files.upload import Unreadable
from bot.library.locations import passage, places
from bot.library.search import best_places
from bot.store import documents
from bot.tables.sheet import Table
from bot.tools.tool import Scope, Tool, ToolError

AT_ONCE = 10_000  # characters
MATCHES = 4
_SCHEMA = {
    "type": "object",
    "properties": {
        "document": {"type": "string", "description": "A document's name, or a URL exactly as a search returned it."},
        "place": {
            "type": "string",
            "description": '"page 3", "slides 2-4", "clause 7.1", "lines 40-80", a heading, or words to look for. '
            "Without it, from the start.",
        },
        "skip": {"type": "integer", "minimum": 0, "description": "Characters to skip, to go on from a long result."},
    },
    "required": ["document"],
}


def read_tool(*, private_links: bool) -> Tool:
    description = "Read a document that this chat keeps, by page or clause, or a web page that a search returned."
    return Tool("read", description, _SCHEMA, partial(_read, private_links))


async def _read(private_links: bool, scope: Scope, arguments: dict[str, Any]) -> str:
    name = arguments["document"].strip()
    text, remark = (await _fetched(name, private_links), "") if name in scope.found else await _kept(scope, name)
    place, skip = arguments.get("place", "").strip(), int(arguments.get("skip", 0))
    found = await _at(text, place) if place else text
    end = skip + AT_ONCE
    if end >= len(found):
        return remark + found[skip:]
    more = f"{len(found) - end:,} more characters: ask again with skip={end}, or name a place."
    return f"{remark}{found[skip:end]}\n\n[{more} {await _contents(text)}]"


async def _kept(scope: Scope, name: str) -> tuple[str, str]:
    """The document's text, and a remark if it has other versions."""
    numbered = re.fullmatch(r"(.+), version ([1-9]\d{0,3})", name)
    async with scope.db.read() as tx:
        versions = await documents.versions(tx, scope.chat_id, numbered[1] if numbered else name)
        number = min(int(numbered[2]), len(versions)) if numbered else len(versions)
        document = await documents.get(tx, scope.chat_id, versions[number - 1].id) if versions else None
        if isinstance(document, Document):
            scope.read([Item("document", document.id)])
            sent = tx.day_of(versions[number - 1].created_at)
            others = (
                f'Version {number} of {len(versions)}, sent {sent}. Ask for another as "{document.name}, version 1".'
            )
            return document.text, f"[{others}]\n" if len(versions) > 1 else ""
        texts = [entry for entry in await documents.listed(tx, scope.chat_id) if not entry.media_type]
    names = [entry.name for entry in texts]
    if "://" in name:  # an address that a seat makes up could carry the company's secrets to anyone
        raise ToolError("Only a URL that a search returned in this run can be read, exactly as it was returned.")
    if not names:
        raise ToolError("This chat keeps no documents.")
    likely = nearest(name, names, cutoff=0.4)
    shown = dict.fromkeys([likely or names[0], *names[:20]])
    scope.read(Item("document", entry.id) for entry in texts if entry.name in shown)
    listing = ", ".join(shown)
    raise ToolError(f"No document has that name. This chat's include: {listing}")


async def _fetched(url: str, private: bool) -> str:
    try:
        with speaking(ENGLISH):
            parts = await read_link(url, private=private)
    except Unreadable as reason:
        raise ToolError(f"The link was not read: {reason}") from None
    texts = [part.text for part in parts if isinstance(part, Document)]
    texts += [part.summary for part in parts if isinstance(part, Table)]
    if not texts:
        raise ToolError("The link leads to pictures, which this tool cannot show.")
    return "\n\n".join(texts)


async def _at(text: str, place: str) -> str:
    if found := await asyncio.to_thread(passage, text, place):
        return found
    matches = [f"({each.label})\n{each.text.strip()}" for each in (await best_places(text, place))[:MATCHES]]
    if not matches:
        raise ToolError(f"The document has no such place, and none of those words. {await _contents(text)}")
    return "\n\n".join(["No place has that name. These passages match its words:", *matches])


async def _contents(text: str) -> str:
    labels = list(dict.fromkeys(shorten(place.label, 40) for place in await asyncio.to_thread(places, text)))
    if len(labels) > 30:
        labels = [*labels[:25], "…", labels[-1]]
    return f"Its places: {'; '.join(labels)}."
