"""What a chat can recall: a note for each thing, with an index of our own that works alike on both databases."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal

import sqlalchemy as sa

from bot.store.database import Row, Tx
from bot.store.schema import note_terms, notes
from bot.store.terms import keywords, terms

Kind = Literal["note", "decision", "verdict", "document"]  # a verdict is a run's question, with all its answers
KINDS: tuple[Kind, ...] = ("note", "decision", "verdict", "document")

_MOST_TERMS = 30_000  # of one note: more than a long book has
_LONG = 20_000  # characters: worth a thread
_CANDIDATES = 20  # of each kind
_USUAL_LENGTH = 400  # characters
_DOCUMENT_LENGTH = 8_000  # what every document counts as, since its note holds only its name
_WEAKEST = 0.25  # of the best score of its kind: below it, a note shares only some common word
_INDEX = note_terms.insert()


async def add(
    tx: Tx, chat_id: int, kind: Kind, text: str, source_id: int | None = None, *, body: str = "", user_name: str = ""
) -> int:
    """A note about a source replaces the earlier one, and keeps its date. It is found by `body` too, unstored."""
    earlier = await remove_about(tx, chat_id, kind, source_id) if source_id is not None else None
    created_at = earlier.created_at if earlier else tx.now
    insert = notes.insert().values(chat_id=chat_id, kind=kind, source_id=source_id, text=text, user_name=user_name)
    note_id = int(await tx.value(insert.values(created_at=created_at).returning(notes.c.id)))
    whole = f"{text}\n{body}"
    found = await asyncio.to_thread(indexed_under, whole) if len(whole) > _LONG else indexed_under(whole)
    if found:
        await tx.run(_INDEX, [{"chat_id": chat_id, "term": term, "note_id": note_id} for term in found])
    return note_id


def indexed_under(text: str) -> list[str]:
    """Where there are too many terms, as in a log, words go before codes and stems before whole words."""
    return sorted(terms(text), key=lambda term: (not term.isalpha(), len(term)))[:_MOST_TERMS]


async def search(tx: Tx, chat_id: int, query: str, most: int = 5, kinds: Collection[Kind] = KINDS) -> Sequence[Row]:
    """Best first, and newer wins a tie."""
    wanted = keywords(query)
    matching = (note_terms.c.chat_id == chat_id) & note_terms.c.term.in_(sorted(set().union(*wanted)))
    rarity = await _rarity(tx, chat_id, matching)
    if not rarity or not (candidates := await _candidates(tx, matching, rarity, kinds)):
        return []
    held: dict[int, set[str]] = defaultdict(set)
    among = note_terms.c.note_id.in_([note.id for note in candidates])
    for row in await tx.all(note_terms.select().where(matching, among)):
        held[row.note_id].add(row.term)

    def weight(found: set[str]) -> int:
        """A word counts once, by its rarest matching form."""
        return sum(max((rarity.get(form, 0) for form in forms & found), default=0) for forms in wanted)

    def score(note: Row) -> float:
        """A word counts again in the title, and for less in a long note."""
        length = _DOCUMENT_LENGTH if note.kind == "document" else len(note.text)
        return float((weight(held[note.id]) + weight(terms(title_of(note)))) / (1 + length / _USUAL_LENGTH) ** 0.25)

    scores = {note.id: score(note) for note in candidates}
    ranked = sorted(candidates, key=lambda note: (scores[note.id], note.id), reverse=True)
    best = {note.kind: scores[note.id] for note in reversed(ranked)}
    return [note for note in ranked if scores[note.id] >= _WEAKEST * best[note.kind]][:most]


def title_of(note: Row) -> str:
    """A question, a decision without its reasons, a document's name, or the first line of a note."""
    return str(note.text[:300].partition("\n")[0])


async def _rarity(tx: Tx, chat_id: int, matching: sa.ColumnElement[bool]) -> dict[str, int]:
    """BM25's weight of each term that occurs, in thousandths."""
    counts = await tx.all(sa.select(note_terms.c.term, sa.func.count()).where(matching).group_by(note_terms.c.term))
    if not counts:
        return {}
    total = await tx.value(sa.select(sa.func.count()).where(notes.c.chat_id == chat_id))
    return {term: math.ceil(1000 * math.log((total + 1) / (min(number, total) + 0.5))) for term, number in counts}


async def _candidates(
    tx: Tx, matching: sa.ColumnElement[bool], rarity: dict[str, int], kinds: Collection[Kind]
) -> Sequence[Row]:
    """Roughly the best of each kind, so that a year of answers never crowds out an old note."""
    points = sa.func.sum(sa.case(rarity, value=note_terms.c.term)).label("points")
    matched = sa.select(note_terms.c.note_id, points).where(matching).group_by(note_terms.c.note_id).subquery()
    rank = sa.func.row_number().over(partition_by=notes.c.kind, order_by=(matched.c.points.desc(), notes.c.id.desc()))
    ranked = sa.select(notes.c.id, notes.c.kind, rank.label("rank")).join(matched, matched.c.note_id == notes.c.id)
    places = ranked.subquery()
    leading = sa.select(places.c.id).where(places.c.rank <= _CANDIDATES, places.c.kind.in_(kinds))
    return await tx.all(notes.select().where(notes.c.id.in_(leading)))


async def get(tx: Tx, chat_id: int, note_id: int) -> Row | None:
    return await tx.first(notes.select().where(notes.c.chat_id == chat_id, notes.c.id == note_id))


async def latest(tx: Tx, chat_id: int, most: int = 5, kind: Kind | None = None) -> Sequence[Row]:
    query = (
        notes.select()
        .where(notes.c.chat_id == chat_id)
        .order_by(notes.c.created_at.desc(), notes.c.id.desc())
        .limit(most)
    )
    return await tx.all(query.where(notes.c.kind == kind) if kind else query)


async def chosen_then_latest(tx: Tx, chat_id: int, chosen: Sequence[int], before: datetime, most: int) -> list[Row]:
    """Of those that a founder wrote."""
    query = notes.select().filter_by(chat_id=chat_id, kind="note").where(notes.c.created_at <= before)
    found = await tx.all(query.order_by(notes.c.id.in_(chosen).desc(), notes.c.id.desc()).limit(most))
    return sorted(found, key=lambda note: [*chosen, note.id].index(note.id))


async def remove(tx: Tx, chat_id: int, note_id: int) -> Row | None:
    return await tx.first(notes.delete().where(notes.c.chat_id == chat_id, notes.c.id == note_id).returning(notes))


async def remove_about(tx: Tx, chat_id: int, kind: Kind, source_id: int) -> Row | None:
    about_it = notes.delete().filter_by(chat_id=chat_id, kind=kind, source_id=source_id)
    return await tx.first(about_it.returning(notes.c.created_at))
