"""recall_memory: search what this chat has noted, decided and concluded."""

from typing import Any

from bot.core.text import shorten
from bot.store import notes
from bot.tools.tool import Scope, Tool, strings


async def _recall(scope: Scope, arguments: dict[str, Any]) -> str:
    async with scope.db.read() as tx:
        found = await notes.search(tx, scope.chat_id, arguments["query"])
    days = (note.created_at.astimezone(scope.db.zone).date() for note in found)
    hits = (f"[{note.kind}, {day}] {shorten(note.text, 2000)}" for note, day in zip(found, days, strict=True))
    return "\n\n".join(hits) or "Nothing in this chat's memory matches."


RECALL_MEMORY = Tool(
    "recall_memory",
    "Search this chat's notes, recorded decisions and past verdicts. Best matches first.",
    strings(query="A few keywords, in the language that the founders write in."),
    _recall,
)
