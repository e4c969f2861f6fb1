"""The `recall_memory` tool, which searches what this chat has noted, decided, sent and been told."""

from typing import Any

from bot.core.text import shorten
from bot.library import search
from bot.library.search import Hit
from bot.store import items
from bot.tools.tool import Scope, Tool, strings

KINDS = {"verdict": "an earlier question, and part of the answers"}


async def _recall(scope: Scope, arguments: dict[str, Any]) -> str:
    async with scope.db.read() as tx:
        found = await search.find(tx, scope.chat_id, arguments["query"])
    found = [hit for hit in found if not (scope.blind and hit.kind == "verdict")]
    scope.read(items.noted(hit.kind, hit.id, hit.source_id) for hit in found)
    return "\n\n".join(_told(scope, hit) for hit in found) or "Nothing in this chat's memory matches."


def _told(scope: Scope, hit: Hit) -> str:
    written = hit.created_at.astimezone(scope.db.zone)
    about = (KINDS.get(hit.kind, hit.kind), f"{written:%Y-%m-%d %H:%M:%S}", hit.user_name and f"from {hit.user_name}")
    title = ", ".join(filter(None, (shorten(hit.title, 300), hit.place)))
    return "\n".join(filter(None, (f"[{', '.join(filter(None, about))}]", title, hit.text[:2_000])))


RECALL_MEMORY = Tool(
    "recall_memory",
    "Search this chat's notes, decisions, documents and earlier answers. Best matches first.",
    strings(query="A few keywords, in the language that the founders write in."),
    _recall,
)
