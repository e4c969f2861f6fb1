"""From a run's references to the words that its seats are told, within a size that does not grow with the chat."""

import asyncio
from collections.abc import Sequence

from bot.core.evidence import Document, Evidence, Image, References, Said, StoredEvidence
from bot.core.items import Item
from bot.library import conversation, model_outlines, passages, selection, told_numbers
from bot.library.quota import share_out
from bot.store import documents, facts, runs
from bot.store.database import Tx

ROOM = 14_500  # characters, besides the brief and what was sent; the headings bring it to under 16,000
FENCE = 70  # what the tags around a piece of outside text take
WEIGHTS = {"conversation": 4, "numbers": 4, "tables": 2}


async def draw(tx: Tx, chat_id: int, question: str, evidence: Evidence, sent: Sequence[Document]) -> Evidence:
    """Complete a new request's evidence with what the chat knows that matches its question."""
    assert evidence.references
    told = [document.id for document in evidence.documents]
    earlier = await runs.among(tx, chat_id, evidence.references.thread[-2:]) if evidence.references.thread else []
    subject = "\n".join([question, *(run.question for run in earlier)])  # "and by how much?" matches nothing alone
    references = await selection.choose(tx, chat_id, subject, evidence.references, told)
    return await _drawn(tx, chat_id, question, evidence.model_copy(update={"references": references}), sent)


async def fill(tx: Tx, chat_id: int, question: str, stored: StoredEvidence) -> Evidence:
    """Rebuild a run's evidence from its stored references, leaving out what has been forgotten since."""
    texts, images = await files_of(tx, chat_id, stored)
    return await _drawn(tx, chat_id, question, Evidence(**stored.circumstances(), documents=texts, images=images))


async def files_of(tx: Tx, chat_id: int, stored: StoredEvidence) -> tuple[tuple[Document, ...], tuple[Image, ...]]:
    """The documents and pictures that a run was given, whole, unless they have been forgotten."""
    kept = await documents.load(tx, chat_id, [each.id for each in (*stored.documents, *stored.images)])
    texts = [kept[each.id].model_copy(update=each.model_dump()) for each in stored.documents if each.id in kept]
    images = [kept.get(each.id) for each in stored.images]
    return (
        tuple(each for each in texts if isinstance(each, Document)),
        tuple(each for each in images if isinstance(each, Image)),
    )


async def _drawn(tx: Tx, chat_id: int, question: str, evidence: Evidence, sent: Sequence[Document] = ()) -> Evidence:
    """Fill the evidence with all that its references lead to. `sent` are tables that are not stored yet."""
    files = {"documents": _each_once(evidence.documents), "images": _each_once(evidence.images)}
    evidence = await abridge(evidence.model_copy(update=files), question)
    if not (references := evidence.references):
        return evidence
    if evidence.sample:
        return await _with_sample(tx, chat_id, evidence, references)
    brief = await facts.listed(tx)
    if references.last_fact is None:
        references = references.model_copy(update={"last_fact": max((fact.id for fact in brief), default=0)})
    lines = (f"[{fact.stated_on}] {fact.text}" for fact in brief if fact.id <= (references.last_fact or 0))
    evidence = evidence.model_copy(update={"references": references, "brief": "\n".join(lines)})
    return await _with_memory(tx, chat_id, question, evidence, references, sent)


async def abridge(evidence: Evidence, question: str) -> Evidence:
    """Cut each document that has a `most` down to it."""
    cut = []
    for document in evidence.documents:
        if document.most:
            text = await asyncio.to_thread(passages.abridged, document.text, question, document.most)
            cut.append(document.model_copy(update={"text": text}))
        else:
            cut.append(document)
    return evidence.model_copy(update={"documents": tuple(cut)})


def _each_once(files: Sequence[documents.File]) -> tuple[documents.File, ...]:
    """Drop duplicate files, since one may have been sent again in its own thread."""
    return tuple({file.model_copy(update={"id": 0}): file for file in files}.values())


async def _with_sample(tx: Tx, chat_id: int, evidence: Evidence, references: References) -> Evidence:
    """Fill the evidence with the sample's workbook, which is the first of the models, and the conversation on it."""
    outlines = (await model_outlines.outlines(tx, chat_id, references))[:1]
    last, earlier = await conversation.thread(tx, chat_id, references)
    room = ROOM - sum(map(_size, outlines)) - sum(_size(line.said) for line in last)
    fit = share_out(room, {"conversation": [_size(line.said) for line in earlier]}, WEIGHTS)
    thread = sorted([*last, *earlier[: fit["conversation"]]], key=lambda line: line.order)
    return evidence.model_copy(update={"models": tuple(outlines), "conversation": tuple(line.said for line in thread)})


async def _with_memory(
    tx: Tx, chat_id: int, question: str, evidence: Evidence, references: References, sent: Sequence[Document]
) -> Evidence:
    last, earlier = await conversation.thread(tx, chat_id, references)
    recent = await conversation.recent(tx, chat_id, references)
    numbers = await told_numbers.lines(tx, chat_id, question)
    decisions = await selection.decisions_in_force(tx, chat_id, references)
    notes = await selection.founders_notes(tx, chat_id, references)
    found = await selection.passages(tx, chat_id, references)
    outlines = await model_outlines.outlines(tx, chat_id, references)
    attached, tables = await selection.tables(tx, chat_id, question, references, sent)
    named = await selection.names(tx, chat_id, references, tables, told=[*evidence.documents, *evidence.images])
    names = list(named)

    sizes = {
        "models": [_size(model) for model in outlines],
        "conversation": [_size(line.said) for line in earlier],
        "numbers": [len(line.text) + 1 for line in numbers.values()],
        "decisions": [len(line) + 1 for line in decisions.values()],
        "notes": [len(line) + 1 for line in notes.values()],
        "tables": [_size(table) for table in tables],
        "passages": [_size(passage) for passage in found],
        "names": [len(name) + 1 for name in names],
        "recent": [_size(asked) + _size(concluded) - FENCE for asked, concluded in recent],
    }
    room = ROOM - sum(_size(line.said) for line in last) - len(evidence.quote)
    fit = share_out(room, sizes, WEIGHTS)

    shown = {selection.table_line(table) for table in tables[: fit["tables"]]}
    others = [name for name in names[: fit["names"]] if name not in shown]
    if unnamed := len(set(names[fit["names"] :]) - shown):
        others.append(f"…and {unnamed} more: recall_memory finds documents, and information_schema lists tables")
    thread = sorted([*last, *earlier[: fit["conversation"]]], key=lambda line: line.order)
    drawn = {
        "numbers": _oldest_first({key: line.text for key, line in numbers.items()}, fit["numbers"]),
        "decisions": _oldest_first(decisions, fit["decisions"]),
        "notes": _oldest_first(notes, fit["notes"]),
        "models": (*outlines[: fit["models"]], *map(model_outlines.by_name, outlines[fit["models"] :])),
        "tables": (*attached, *tables[: fit["tables"]]),
        "passages": tuple(found[: fit["passages"]]),
        "others": "\n".join(others),
        "recent": sum(reversed(recent[: fit["recent"]]), ()),
        "conversation": tuple(line.said for line in thread),
        "lines": (
            *_lines("a decision", "decision", decisions, fit["decisions"]),
            *list(numbers.values())[: fit["numbers"]],
            *_lines("a note", "note", notes, fit["notes"]),
            *(Document(name="", text=name, sources=named[name]) for name in names[: fit["names"]]),
        ),
    }
    return evidence.model_copy(update=drawn)


def _oldest_first(lines: dict[int, str], most: int) -> str:
    """The first `most` of the lines, in the order of their ids."""
    return "\n".join(line for _id, line in sorted(list(lines.items())[:most]))


def _lines(label: str, kind: str, lines: dict[int, str], most: int) -> list[Document]:
    return [Document(name=label, text=line, sources=(Item(kind, key),)) for key, line in list(lines.items())[:most]]


def _size(piece: Said | Document) -> int:
    return len(piece.text) + len(piece.speaker if isinstance(piece, Said) else piece.name) + FENCE
