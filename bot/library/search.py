"""Searching a chat's notes, decisions, documents and answers, down to the passage."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.core.evidence import Document
from bot.core.markup import plain
from bot.core.posts import paragraphs
from bot.core.text import shorten
from bot.figures.workings import strings_in
from bot.library import passages
from bot.library.locations import PASSAGE, Location, places
from bot.store import audit, documents, notes, runs
from bot.store.database import Row, Tx
from bot.store.runs import Run


@dataclass(frozen=True)
class Hit:
    """Something that a search found."""

    id: int  # its note's
    kind: notes.Kind
    source_id: int | None  # the decision, run or document
    title: str  # a run's question or a document's name; empty where the text says it all
    text: str  # of a run or a document, its best passage
    place: str  # where that is in a document
    user_name: str
    created_at: datetime


async def find(tx: Tx, chat_id: int, query: str, most: int = 5, length: int = PASSAGE) -> list[Hit]:
    """Search the chat, best first, with passages of up to `length` characters. With no query, return the latest."""
    found = await (notes.search(tx, chat_id, query, most) if query else notes.latest(tx, chat_id, most))
    return [await hit_of(tx, note, query, length) for note in found]


async def best_places(text: str, query: str, length: int = PASSAGE) -> list[Location]:
    return await asyncio.to_thread(lambda: passages.best(places(text, length), query))


async def index(tx: Tx, run: Run) -> None:
    """Make a finished run's question and every answer in it recallable."""
    if run.conclusion and run.format not in runs.BOOKKEEPING and run.command != runs.SAMPLE:
        turns = await audit.of_run(tx, run.id, "success") if run.multi_seat else ()
        text = transcript(run.question, run.conclusion, [(speaker_of(turn), turn.assistant_response) for turn in turns])
        await notes.add(tx, run.chat_id, "verdict", text, run.id, user_name=run.user_name)


def transcript(question: str, conclusion: str, answers: Sequence[tuple[str, str]]) -> str:
    """A run as searchable text: the question on the first line, then the conclusion and the other answers."""
    others = (f"{speaker}: {plain(prose(text))}" for speaker, text in answers if text and text != conclusion)
    return paragraphs(shorten(question, len(question)), plain(conclusion), *others)


def speaker_of(turn: Row) -> str:
    return str(turn.metadata.get("seat", turn.persona))


def prose(answer: str) -> str:
    """A structured answer's words, without its field names."""
    try:
        return "\n".join(strings_in(json.loads(answer))) if answer.startswith("{") else answer
    except ValueError:
        return answer


async def hit_of(tx: Tx, note: Row, query: str, length: int) -> Hit:
    title, text, place = "", note.text, ""
    if note.kind == "verdict":
        title, _, text = note.text.partition("\n")
    elif note.kind == "document":
        document = await documents.get(tx, note.chat_id, note.source_id)
        title, text = note.text, document.text if isinstance(document, Document) else ""
    if title:
        found = await best_places(text, query, length) if query else []
        text = found[0].text if found else text[:length]
        place = found[0].label if found and note.kind == "document" else ""
    return Hit(note.id, note.kind, note.source_id, title, text.strip(), place, note.user_name, note.created_at)
