"""Selects and words the decisions, notes, passages and tables that seats could be told, the most relevant first."""

import asyncio
import itertools
from collections.abc import Collection, Sequence

from bot.core.evidence import Document, References
from bot.core.items import Item
from bot.core.posts import paragraphs
from bot.core.text import shorten
from bot.library.locations import places
from bot.library.search import best_places
from bot.store import datasets, decisions, documents, notes, uploads
from bot.store.database import Row, Tx
from bot.store.decisions import Decision
from bot.store.terms import keywords, terms

DECISIONS, NOTES, PASSAGES = 10, 10, 3
DOCUMENTS_SEARCHED = 2
LONGEST_TABLE = 4_000  # characters, of one that was not sent with the question
_REPLIED_TO = (
    "The founder replied to this one file, so in this conversation {name} has its rows alone. "
    "The chat has other versions, and {name}_history has the rows of them all."
)


async def choose(tx: Tx, chat_id: int, question: str, references: References, told: Collection[int]) -> References:
    """Add to the references the decisions, notes and passages that match. `told` documents need no passages."""
    found = await notes.search(tx, chat_id, question, most=100, kinds=("note", "decision", "document"))
    matching = [note.source_id for note in found if note.kind == "document" and note.source_id not in told]
    texts = await documents.load(tx, chat_id, matching[:DOCUMENTS_SEARCHED])
    ranked = []
    for document in (texts.get(each) for each in matching[:DOCUMENTS_SEARCHED]):
        if isinstance(document, Document):
            starts = [place.start for place in await best_places(document.text, question)] or [0]  # its name matched
            ranked += [(rank, (document.id, start)) for rank, start in enumerate(starts[:PASSAGES])]
    chosen = {
        "decisions": tuple(note.source_id for note in found if note.kind == "decision"),
        "notes": tuple(note.id for note in found if note.kind == "note")[:NOTES],
        "passages": tuple(passage for _, passage in sorted(ranked, key=lambda each: each[0]))[:PASSAGES],
    }
    return references.model_copy(update=chosen)


async def decisions_in_force(tx: Tx, chat_id: int, references: References) -> dict[int, str]:
    """A line for each decision in force, by id: those that match the question, then the latest."""
    chosen = references.decisions
    matching = await decisions.in_force(tx, chat_id, len(chosen), among=chosen) if chosen else []
    matching.sort(key=lambda each: chosen.index(each.id))
    latest = [each for each in await decisions.in_force(tx, chat_id, DECISIONS) if each.id not in chosen]
    found = (*matching[:DECISIONS], *latest)
    return {each.id: _decision(tx, each) for each in found if each.created_at <= references.as_of}


async def founders_notes(tx: Tx, chat_id: int, references: References) -> dict[int, str]:
    """A line for each note, by id: those that match, then the latest and the short ones, in case of a synonym."""
    found = await notes.chosen_then_latest(tx, chat_id, references.notes, references.as_of, NOTES)
    return {note.id: _note(tx, note) for note in found}


async def passages(tx: Tx, chat_id: int, references: References) -> list[Document]:
    stored = await documents.load(tx, chat_id, [document_id for document_id, _ in references.passages])
    found = {}
    for document in stored.values():
        if isinstance(document, Document):
            for place in await asyncio.to_thread(places, document.text):
                if (document.id, place.start) in references.passages:
                    name = f"{shorten(document.name, 200)}, {place.label}"
                    source = Item("document", document.id)
                    found[document.id, place.start] = Document(name=name, text=place.text.strip(), sources=(source,))
    return [found[passage] for passage in references.passages if passage in found]


async def tables(
    tx: Tx, chat_id: int, question: str, references: References, sent: Sequence[Document]
) -> tuple[list[Document], list[Document]]:
    """The tables sent with the question, in full; and the others, those that it names first and then the newest."""
    attached, others = {table.name: table for table in sent}, []
    series = {version.series for version in await uploads.among(tx, chat_id, references.uploads)}
    for table in await datasets.listed(tx, chat_id, references.versions):
        if table.name in attached:
            continue
        sources = tuple(Item("upload", each) for each in table.uploads)
        if table.series in series:
            remark = _REPLIED_TO.format(name=table.name) if table.upload_id in references.versions else None
            text = paragraphs(remark, await datasets.in_full(tx, table))
            attached[table.name] = Document(name=table.name, text=text, sources=sources)
        else:
            cut = "\n[… the rest is left out]" if len(table.summary) > LONGEST_TABLE else ""
            others.append(Document(name=table.name, text=table.summary[:LONGEST_TABLE] + cut, sources=sources))
    wanted = keywords(question)

    def match(table: Document) -> tuple[float, float]:
        named, described = terms(table.name), terms(table.text[:400])
        return sum(each.among(named) for each in wanted), sum(each.among(described) for each in wanted)

    return [attached[name] for name in sorted(attached)], sorted(others, key=match, reverse=True)


async def names(
    tx: Tx, chat_id: int, references: References, kept: Sequence[Document], told: Sequence[documents.File]
) -> dict[str, tuple[Item, ...]]:
    """The lines that name documents and tables, by turns, so that many of one kind do not hide the other."""
    shown = {documents.file_name(file.name) for file in told}
    files = []
    for entry, *_ in await documents.files(tx, chat_id):
        if not entry.media_type and entry.name not in shown and entry.created_at <= references.as_of:
            line = f"Document: {shorten(entry.name, 200)} ({tx.day_of(entry.created_at)})"
            files.append((line, (Item("document", entry.id),)))
    tables = [(table_line(table), table.sources) for table in kept]
    return dict(filter(None, itertools.chain.from_iterable(itertools.zip_longest(files, tables))))


def table_line(table: Document) -> str:
    return f"Table: {table.name}"


def _note(tx: Tx, note: Row) -> str:
    author = f" {shorten(note.user_name, 60)}:" if note.user_name else ""
    return f"[{tx.day_of(note.created_at)}]{author} {shorten(note.text, 2_000)}"


def _decision(tx: Tx, decision: Decision) -> str:
    """A decision in one line, without the dissent and the probabilities, so that each seat still answers blind."""
    day = tx.day_of(decision.created_at)
    by = f" (recorded by {decision.user_name})" if decision.user_name and not decision.place.private else ""
    state = {True: "came true", False: "did not come true", None: "open"}[decision.outcome]
    parts = {
        f"[{day}] {shorten(decision.topic, 100)}{by}": decision.decision,
        "Why": decision.rationale,
        f"Forecast ({state})": decision.forecast,
        "Tripwire (tripped)" if decision.tripped_at else "Tripwire": decision.tripwire,
        "Lesson": decision.lesson,
    }
    return " | ".join(f"{label}: {shorten(words, 400)}" for label, words in parts.items() if words)
