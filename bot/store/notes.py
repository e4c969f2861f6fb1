"""A chat's notes, decisions and verdicts, with an index of our own that works alike on both databases."""

import math
from collections import defaultdict
from collections.abc import Sequence

import sqlalchemy as sa

from bot.store.database import Row, Tx
from bot.store.schema import note_terms, notes
from bot.store.terms import keywords, terms

_MOST_WORDS = 40  # of a query
_CANDIDATES = 100
_USUAL_LENGTH = 400  # characters
_WEAKEST = 0.25  # of the best score: below it, a note shares only some common word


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
    """Best first. A word counts once, by its rarest matching form, and for less in a long note. Newer wins a tie."""
    wanted = keywords(query)[:_MOST_WORDS]
    matching = (note_terms.c.chat_id == chat_id) & note_terms.c.term.in_(sorted(set().union(*wanted)))
    if not (rarity := await _rarity(tx, chat_id, matching)):
        return []
    roughly = sa.func.sum(sa.case(rarity, value=note_terms.c.term))
    ranked = sa.select(note_terms.c.note_id).where(matching).group_by(note_terms.c.note_id)
    best = await tx.all(ranked.order_by(roughly.desc(), note_terms.c.note_id.desc()).limit(_CANDIDATES))
    ids = [row.note_id for row in best]
    held: dict[int, set[str]] = defaultdict(set)
    for row in await tx.all(note_terms.select().where(matching, note_terms.c.note_id.in_(ids))):
        held[row.note_id].add(row.term)

    def score(note: Row) -> float:
        total = sum(max((rarity.get(form, 0) for form in forms & held[note.id]), default=0) for forms in wanted)
        return float(total / (1 + len(note.text) / _USUAL_LENGTH) ** 0.25)

    candidates = await tx.all(notes.select().where(notes.c.id.in_(ids)))
    scored = sorted(((score(note), note.id, note) for note in candidates), reverse=True)
    return [note for points, _, note in scored[:most] if points >= _WEAKEST * scored[0][0]]


async def _rarity(tx: Tx, chat_id: int, matching: sa.ColumnElement[bool]) -> dict[str, int]:
    """BM25's weight of each term that occurs, in thousandths."""
    counts = await tx.all(sa.select(note_terms.c.term, sa.func.count()).where(matching).group_by(note_terms.c.term))
    total = await tx.value(sa.select(sa.func.count()).where(notes.c.chat_id == chat_id))
    return {term: math.ceil(1000 * math.log((total + 1) / (min(number, total) + 0.5))) for term, number in counts}


async def get(tx: Tx, chat_id: int, note_id: int) -> Row | None:
    return await tx.first(notes.select().where(notes.c.chat_id == chat_id, notes.c.id == note_id))


async def latest(tx: Tx, chat_id: int, most: int = 5) -> Sequence[Row]:
    return await tx.all(notes.select().where(notes.c.chat_id == chat_id).order_by(notes.c.id.desc()).limit(most))


async def remove(tx: Tx, chat_id: int, note_id: int) -> Row | None:
    return await tx.first(notes.delete().where(notes.c.chat_id == chat_id, notes.c.id == note_id).returning(notes))


async def remove_about(tx: Tx, chat_id: int, kind: str, source_id: int) -> None:
    await tx.run(notes.delete().where(notes.c.chat_id == chat_id, notes.c.kind == kind, notes.c.source_id == source_id))
