"""A chat's documents and pictures, each stored once. Runs refer to them by id."""

import hashlib
import itertools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa

from bot.core.evidence import Document, Evidence, FileReference, Image, StoredEvidence
from bot.core.items import Item
from bot.core.posts import Place
from bot.store import items, notes
from bot.store.database import Row, Tx
from bot.store.runs import Run
from bot.store.schema import documents

WAITS = timedelta(hours=1)  # for a question, when it was sent alone
File = Document | Image

_PART = re.compile(r", (?:page|slide|picture) \d+$")


@dataclass(frozen=True)
class LibraryFile:
    """A document or a picture in the library, without its content."""

    id: int
    name: str
    size: int  # characters, or a picture's bytes
    media_type: str | None  # a picture's
    user_id: int
    run_id: int | None  # the run that brought it, and with which it is forgotten
    created_at: datetime

    @property
    def file(self) -> tuple[str, datetime]:
        """A key that a file's text and the pictures of its pages share."""
        return file_name(self.name), self.created_at


_ENTRIES = sa.select(*(documents.c[each.name] for each in fields(LibraryFile))).order_by(documents.c.id.desc())
_LISTED = _ENTRIES.where(documents.c.chat_id == sa.bindparam("chat"), documents.c.listed)


def file_name(name: str) -> str:
    return _PART.sub("", name)


async def keep(
    tx: Tx, place: Place, user_id: int, files: Sequence[File], *, replied_to: bool = False
) -> dict[File, int]:
    """Put a person's files in the library, unless they are there, and return their ids. They wait for a question.

    Each person has their own copy, which no other can forget. A file that is only `replied_to` stays its sender's.
    """
    ids: dict[File, int] = {}
    indexed = set()
    kept = await listed(tx, place.chat) if files else []
    taken = {file_name(each.name).casefold() for each in kept if each.user_id != user_id}
    for file in sorted(files, key=lambda file: isinstance(file, Image)):  # a text stands for its file
        content = _columns(file)
        same = sa.select(documents.c.id).filter_by(chat_id=place.chat, digest=content["digest"], listed=True)
        ids[file] = await tx.value(same if replied_to else same.filter_by(user_id=user_id))
        if not ids[file]:
            name = content["name"] = _apart_from(taken, file.name)
            ids[file] = await _insert(tx, place.chat, user_id, listed=True, **content)
            if isinstance(file, Document) or name == file_name(name) or file_name(file.name) not in indexed:
                await notes.add(tx, place.chat, "document", file_name(name), ids[file], body=content["text"] or "")
        indexed.add(file_name(file.name))
    if ids:
        await await_question(tx, place, user_id, list(ids.values()))
    return ids


async def await_question(tx: Tx, place: Place, user_id: int, ids: Collection[int]) -> None:
    """Mark files as waiting, so that the person's next question here gets them."""
    sent = documents.update().where(documents.c.id.in_(ids))
    await tx.run(sent.values(thread_id=place.thread, sender_id=user_id, waiting_since=tx.now))


async def hand_to(tx: Tx, run: Run, evidence: Evidence) -> StoredEvidence:
    """Give a run the files that waited for it, and return its evidence with references in place of contents.

    What is no file, such as pasted text, is stored for the run, unlisted.
    """
    given: list[File] = [*evidence.documents, *evidence.images]
    if kept := [file.id for file in given if file.id]:
        # By the moment, to take along the pictures of pages that this run's model does without.
        moments = sa.select(documents.c.waiting_since).where(documents.c.id.in_(kept)).correlate(None)
        theirs = documents.update().filter_by(chat_id=run.chat_id, sender_id=run.user_id)
        waited = theirs.where(documents.c.waiting_since.in_(moments))
        is_new = documents.c.run_id.is_(None) & (documents.c.created_at > tx.now - WAITS)
        brought = sa.case((is_new & (documents.c.user_id == run.user_id), run.id), else_=documents.c.run_id)
        await tx.run(waited.values(waiting_since=None, run_id=brought))

    async def reference(file: File) -> FileReference:
        repeats, most, sources = (file.run, file.most, file.sources) if isinstance(file, Document) else (0, 0, ())
        stored = file.id
        sources = (*sources, Item("run", repeats)) if repeats else sources
        if not stored:
            stored = await _insert(tx, run.chat_id, run.user_id, listed=False, run_id=run.id, **_columns(file))
            await items.link(tx, run.chat_id, Item("document", stored), sources)
        return FileReference(id=stored, run=repeats, most=most)

    texts = tuple([await reference(document) for document in evidence.documents])
    images = tuple([await reference(image) for image in evidence.images])
    return StoredEvidence(**evidence.circumstances(), documents=texts, images=images)


async def waiting(tx: Tx, place: Place, user_id: int) -> list[int]:
    """The files that the person has just sent here, with no question."""
    theirs = sa.select(documents.c.id).filter_by(chat_id=place.chat, thread_id=place.thread, sender_id=user_id)
    query = theirs.where(documents.c.waiting_since > tx.now - WAITS).order_by(documents.c.id)
    return [row.id for row in await tx.all(query)]


async def stop_waiting(tx: Tx, place: Place, **whose: int) -> None:
    """Detach the files that wait here for a question: everybody's, or those of one `sender_id`."""
    here = documents.update().filter_by(chat_id=place.chat, thread_id=place.thread, **whose)
    await tx.run(here.where(documents.c.waiting_since.is_not(None)).values(waiting_since=None))


async def listed(tx: Tx, chat_id: int) -> list[LibraryFile]:
    """The documents and pictures in the chat's library, newest first."""
    return [LibraryFile(*row) for row in await tx.all(_LISTED, chat=chat_id)]


async def files(tx: Tx, chat_id: int) -> list[list[LibraryFile]]:
    """The chat's files, newest first, each as its text and then the pictures of its pages."""
    found: dict[object, list[LibraryFile]] = {}
    for entry in reversed(await listed(tx, chat_id)):
        found.setdefault(entry.file, []).append(entry)
    return list(reversed(found.values()))


async def file_of(tx: Tx, chat_id: int, document_id: int) -> list[LibraryFile]:
    """All the parts of the file that a document belongs to. Empty if the chat has no such document."""
    return next((parts for parts in await files(tx, chat_id) if any(each.id == document_id for each in parts)), [])


async def load(tx: Tx, chat_id: int, ids: Collection[int]) -> dict[int, File]:
    """The chat's documents and pictures with these ids, by id. Any that have been forgotten are left out."""
    query = documents.select().where(documents.c.chat_id == chat_id, documents.c.id.in_(ids))
    return {row.id: _file(row) for row in await tx.all(query)} if ids else {}


async def get(tx: Tx, chat_id: int, document_id: int) -> File | None:
    return (await load(tx, chat_id, [document_id])).get(document_id)


async def versions(tx: Tx, chat_id: int, name: str) -> list[LibraryFile]:
    """The texts of that name, in any letter case, oldest first."""
    texts = (entry for entry in reversed(await listed(tx, chat_id)) if not entry.media_type)
    return [entry for entry in texts if entry.name.casefold() == name.casefold()]


async def of_runs(tx: Tx, run_ids: Collection[int]) -> list[int]:
    return [row.id for row in await tx.all(sa.select(documents.c.id).where(documents.c.run_id.in_(run_ids)))]


async def remove(tx: Tx, chat_id: int, document_id: int) -> None:
    await notes.remove_about(tx, chat_id, "document", document_id)
    await tx.run(documents.delete().filter_by(chat_id=chat_id, id=document_id))


async def _insert(tx: Tx, chat_id: int, user_id: int, **values: Any) -> int:
    insert = documents.insert().values(chat_id=chat_id, user_id=user_id, created_at=tx.now, **values)
    return int(await tx.value(insert.returning(documents.c.id)))


def _apart_from(taken: Collection[str], name: str) -> str:
    """Number a name that is taken, as in `terms (2).md`, so that nobody's document hides another's."""
    whole = file_name(name)
    suffix = PurePosixPath(whole).suffix
    numbered = (f"{whole.removesuffix(suffix)} ({number}){suffix}" for number in itertools.count(2))
    free = next(each for each in itertools.chain([whole], numbered) if each.casefold() not in taken)
    return free + name.removeprefix(whole)


def _columns(file: File) -> dict[str, Any]:
    if isinstance(file, Document):
        content, own = file.text.encode(errors="replace"), {"size": len(file.text), "text": file.text}
    else:
        content = file.data
        own = {"size": len(content), "text": None, **file.model_dump(include={"media_type", "data", "optional"})}
    digest = hashlib.sha256(file.name.encode(errors="replace") + b"\0" + content).hexdigest()
    return {"name": file.name, "digest": digest, **own}


def _file(row: Row) -> File:
    if row.media_type:
        return Image(id=row.id, name=row.name, media_type=row.media_type, data=row.data, optional=row.optional)
    return Document(id=row.id, name=row.name, text=row.text)
