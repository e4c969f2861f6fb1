"""What a chat can recall: a note for each thing, with an index of our own that works alike on both databases."""

import asyncio
import functools
import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

import sqlalchemy as sa

from bot.store.database import Row, Tx
from bot.store.schema import note_terms, notes
from bot.store.terms import PART, Keyword, keywords, terms

Kind = Literal["note", "decision", "verdict", "document"]  # a verdict is a run's question, with all its answers
KINDS: tuple[Kind, ...] = ("note", "decision", "verdict", "document")

_MOST_TERMS = 30_000  # of one note: more than a long book has
_LONG = 20_000  # characters: worth a thread
_CANDIDATES = 20  # of each kind
_USUAL_LENGTH = 400  # characters
_DOCUMENT_LENGTH = 8_000  # what every document counts as, since its note holds only its name
_WEAKEST = 0.25  # of the best score of its kind: below it, a note shares only some common word
_MOST_FORMS = 30  # of one keyword
_MOST_SHORT = 400  # notes: more than seats have room for
_LAST = "\U0010ffff"  # terms are ordered by their bytes, on Postgres too
_INDEX = note_terms.insert()
_COUNT = sa.select(sa.func.count()).where(notes.c.chat_id == sa.bindparam("chat"))
_WRITTEN = notes.select().where(
    notes.c.chat_id == sa.bindparam("chat"), notes.c.kind == "note", notes.c.created_at <= sa.bindparam("before")
)
_CHOSEN_FIRST = _WRITTEN.order_by(notes.c.id.in_(sa.bindparam("chosen")).desc(), notes.c.id.desc()).limit(
    sa.bindparam("most")
)


class _Sought(NamedTuple):
    """A keyword, as the chat's index has it."""

    rarity: int  # BM25's weight, in thousandths
    matches: dict[str, float]  # the closeness of each term

    def among(self, found: set[str]) -> float:
        return max((self.matches[term] for term in found & self.matches.keys()), default=0)


class _Score(NamedTuple):
    """How well a note matches. Scores compare field by field."""

    whole: bool  # a lone keyword, in any of its forms, outranks the words that it is part of, however long the note
    points: float
    breadth: float  # the points, were each match a whole word


async def add(
    tx: Tx, chat_id: int, kind: Kind, text: str, source_id: int | None = None, *, body: str = "", **author: int | str
) -> int:
    """Store and index a note, and return its id. `body` is indexed too, but not stored.

    A note about a source replaces the earlier one, and keeps its date.
    """
    earlier = await remove_about(tx, chat_id, kind, source_id) if source_id is not None else None
    created_at = earlier.created_at if earlier else tx.now
    insert = notes.insert().values(chat_id=chat_id, kind=kind, source_id=source_id, text=text, **author)
    note_id = int(await tx.value(insert.values(created_at=created_at).returning(notes.c.id)))
    whole = f"{text}\n{body}"
    found = await asyncio.to_thread(indexed_under, whole) if len(whole) > _LONG else indexed_under(whole)
    if found:
        await tx.run(_INDEX, [{"chat_id": chat_id, "term": term, "note_id": note_id} for term in found])
    return note_id


def indexed_under(text: str) -> list[str]:
    """The terms to index a text under. Of too many, as in a log, words are kept before codes and short before long."""
    return sorted(terms(text), key=lambda term: (not term.isalpha(), len(term), term))[:_MOST_TERMS]


async def search(tx: Tx, chat_id: int, query: str, most: int = 5, kinds: Collection[Kind] = KINDS) -> Sequence[Row]:
    """The chat's notes that match a query, best first. The newer wins a tie."""
    wanted = await _weighed(tx, chat_id, keywords(query))
    points = {term: round(each.rarity * close) for each in wanted for term, close in each.matches.items()}
    matching = (note_terms.c.chat_id == chat_id) & note_terms.c.term.in_(sorted(points))
    if not points or not (candidates := await _candidates(tx, matching, points, kinds)):
        return []
    held: dict[int, set[str]] = defaultdict(set)
    among = note_terms.c.note_id.in_([note.id for note in candidates])
    for row in await tx.all(note_terms.select().where(matching, among)):
        held[row.note_id].add(row.term)

    scores = {note.id: _score(note, held[note.id], wanted) for note in candidates}
    best = {note.kind: scores[note.id].breadth for note in sorted(candidates, key=lambda note: scores[note.id].breadth)}
    strong = [note for note in candidates if scores[note.id].breadth >= _WEAKEST * best[note.kind]]
    return sorted(strong, key=lambda note: (scores[note.id], note.id), reverse=True)[:most]


async def having_every_word(tx: Tx, chat_id: int, query: str) -> set[int]:
    """The ids of all the notes that have each word of the query that the chat knows, in no order."""
    in_chat = sa.select(note_terms.c.note_id).where(note_terms.c.chat_id == chat_id)
    wanted = await _weighed(tx, chat_id, keywords(query))
    having = [in_chat.where(note_terms.c.term.in_(sorted(word.matches))).distinct() for word in wanted]
    return {note_id for (note_id,) in await tx.all(sa.intersect(*having))} if having else set()


def _score(note: Row, held: set[str], wanted: Sequence[_Sought]) -> _Score:
    """Score how well a note matches the keywords.

    A word counts once, by its closest form. It counts again in the title, and for less in a long note.
    """
    title = terms(title_of(note))
    length = _DOCUMENT_LENGTH if note.kind == "document" else len(note.text)
    found = [(each.rarity, each.among(where)) for each in wanted for where in (held, title)]
    brevity = (1 + length / _USUAL_LENGTH) ** -0.25
    return _Score(
        whole=len(wanted) == 1 and wanted[0].among(held) > PART,
        points=brevity * sum(rarity * close for rarity, close in found),
        breadth=brevity * sum(rarity for rarity, close in found if close),
    )


def title_of(note: Row) -> str:
    """A note's first line, which is a run's question, a decision without its reasons, or a document's name."""
    return str(note.text[:300].partition("\n")[0])


async def _weighed(tx: Tx, chat_id: int, wanted: Sequence[Keyword]) -> list[_Sought]:
    """The keywords that occur in the chat, each with the terms that match it."""
    if not (total := await tx.value(_COUNT, chat=chat_id)):
        return []
    exact = sorted({form for keyword in wanted for form in (keyword.word, *keyword.parts)})
    beginnings = [start for keyword in wanted for start in keyword.beginnings]
    starts = {f"start_{index}": start for index, start in enumerate(beginnings)}
    counts = {row[0]: row[1] for row in await tx.all(_term_counts(len(starts)), chat=chat_id, exact=exact, **starts)}
    found = []
    for keyword in wanted:
        closest = heapq.nlargest(_MOST_FORMS, ((keyword.closeness(each), each) for each in counts))
        if matches := {each: close for close, each in closest if close}:
            forms = [each for each, close in matches.items() if close > PART] or matches
            having = min(sum(counts[each] for each in forms), total)
            found.append(_Sought(math.ceil(1000 * math.log((total + 1) / (having + 0.5))), matches))
    return found


@functools.lru_cache(32)
def _term_counts(ranges: int) -> sa.Executable:
    """A query that counts the notes with each term that is in `exact` or begins with `start_0`, `start_1` and so on."""
    term = note_terms.c.term
    counted = sa.select(term, sa.func.count()).where(note_terms.c.chat_id == sa.bindparam("chat")).group_by(term)
    starts = [sa.bindparam(f"start_{index}", type_=term.type) for index in range(ranges)]
    conditions = [term.in_(sa.bindparam("exact")), *(term.between(start, start + _LAST) for start in starts)]
    return sa.union_all(*map(counted.where, conditions))


async def _candidates(
    tx: Tx, matching: sa.ColumnElement[bool], weights: dict[str, int], kinds: Collection[Kind]
) -> Sequence[Row]:
    """The notes to score: roughly the best of each kind, so that a year of answers never crowds out an old note."""
    points = sa.func.sum(sa.case(weights, value=note_terms.c.term)).label("points")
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
    """The founders' own notes: the `chosen` and then the latest, `most` in all, followed by other short ones."""
    found = await tx.all(_CHOSEN_FIRST, chat=chat_id, before=before, chosen=list(chosen), most=most)
    first = sorted(found, key=lambda note: [*chosen, note.id].index(note.id))
    if len(first) < most:
        return first
    others = _WRITTEN.where(notes.c.id.not_in([note.id for note in first])).order_by(notes.c.id.desc())
    short = others.where(sa.func.length(notes.c.text) <= _USUAL_LENGTH).limit(_MOST_SHORT)
    return [*first, *await tx.all(short, chat=chat_id, before=before)]


async def remove_about(tx: Tx, chat_id: int, kind: Kind, source_id: int) -> Row | None:
    about_it = notes.delete().filter_by(chat_id=chat_id, kind=kind, source_id=source_id)
    return await tx.first(about_it.returning(notes.c.created_at))
