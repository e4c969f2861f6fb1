"""A chat's notes, decisions and verdicts, with an index of our own that works alike on both databases."""

import math
import re
import unicodedata
from collections.abc import Sequence

import sqlalchemy as sa

from bot.store.database import Row, Tx
from bot.store.schema import note_terms, notes

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORDS = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_MOST_TERMS = 60


def terms(text: str) -> set[str]:
    """Each word and its beginnings, which stand in for a stem in any language. Pairs, where there are no spaces."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    bare = unicodedata.normalize(
        "NFC", "".join(char for char in decomposed if not unicodedata.category(char).startswith("M"))
    )
    found: set[str] = set()
    for unspaced, word in _WORDS.findall(bare):
        found |= {unspaced[start : start + 2] for start in range(len(unspaced))}
        if word:
            # Short Latin beginnings match too much; short inflected words in other scripts need theirs.
            stems = (4, 6) if word.isascii() else (3, 5)
            found |= {word[:40], *(word[:length] for length in stems if word.isalpha())}
    return found


async def add(tx: Tx, chat_id: int, kind: str, text: str, source_id: int | None = None) -> int:
    """A note about a source replaces the earlier one about it."""
    if source_id is not None:
        await remove_about(tx, chat_id, kind, source_id)
    insert = notes.insert().values(chat_id=chat_id, kind=kind, source_id=source_id, text=text, created_at=tx.now)
    note_id = int(await tx.value(insert.returning(notes.c.id)))
    if index := [{"chat_id": chat_id, "term": term, "note_id": note_id} for term in terms(text)]:
        await tx.run(note_terms.insert(), index)
    return note_id


async def search(tx: Tx, chat_id: int, query: str, most: int = 5) -> Sequence[Row]:
    """Best first: rare terms count for more, and the newer of equals wins."""
    wanted = sorted(terms(query), key=lambda term: (-len(term), term))[:_MOST_TERMS]
    matching = (note_terms.c.chat_id == chat_id) & note_terms.c.term.in_(wanted)
    counts = await tx.all(sa.select(note_terms.c.term, sa.func.count()).where(matching).group_by(note_terms.c.term))
    if not counts:
        return []
    commonest = max(number for _, number in counts)
    weights = {term: round(1000 * math.log(1 + commonest / number)) for term, number in counts}
    score = sa.func.sum(sa.case(weights, value=note_terms.c.term)).label("score")
    ranked = sa.select(note_terms.c.note_id, score).where(matching).group_by(note_terms.c.note_id)
    best = ranked.order_by(score.desc(), note_terms.c.note_id.desc()).limit(most).subquery()
    found = notes.select().join(best, best.c.note_id == notes.c.id)
    return await tx.all(found.order_by(best.c.score.desc(), notes.c.id.desc()))


async def latest(tx: Tx, chat_id: int, most: int = 5) -> Sequence[Row]:
    return await tx.all(notes.select().where(notes.c.chat_id == chat_id).order_by(notes.c.id.desc()).limit(most))


async def remove(tx: Tx, chat_id: int, note_id: int) -> Row | None:
    return await tx.first(notes.delete().where(notes.c.chat_id == chat_id, notes.c.id == note_id).returning(notes))


async def remove_about(tx: Tx, chat_id: int, kind: str, source_id: int) -> None:
    await tx.run(notes.delete().where(notes.c.chat_id == chat_id, notes.c.kind == kind, notes.c.source_id == source_id))
