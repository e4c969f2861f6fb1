"""The search: the best matches first, then everything else that has all the words, newest first."""

from dataclasses import replace
from typing import Any

from bot.library import search
from bot.store import listings, notes
from bot.store.database import Tx
from bot.web.dashboard.visit import Visit

BEST = 8
SHOWN = 12
PASSAGE = 400  # characters


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    query, upto = visit.text("q"), visit.number("upto")
    best = await notes.search(tx, visit.chat_id, query, BEST)
    others = await notes.having_every_word(tx, visit.chat_id, query) - {note.id for note in best}
    rest = await listings.notes_among(tx, others, SHOWN, upto)
    is_first = not rest.before
    found = [*best, *rest.rows] if is_first else rest.rows
    listing = replace(rest, total=rest.total + len(best), before=0 if is_first else rest.before + len(best))
    hits = [await search.hit_of(tx, note, query, PASSAGE) for note in found]
    return {"template": "search", "query": query, "hits": listing.of(hits)}
