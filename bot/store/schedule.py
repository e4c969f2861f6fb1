"""The one schedule: reminders, questions, digests, check-ins and all else that comes due."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.core.errors import UserError
from bot.core.items import Item
from bot.core.language import _
from bot.core.posts import Place
from bot.schedule.readings import When
from bot.schedule.repeats import Repeat
from bot.store.database import Row, Tx
from bot.store.schema import schedule

REMINDER, QUESTION, DIGEST, REVIEW, STEP = "reminder", "question", "digest", "review", "step"
LISTED = (REMINDER, QUESTION, DIGEST, REVIEW, STEP)  # the kinds that people see as scheduled
MOST_REMINDERS = 100  # in one chat, with its scheduled questions
LONGEST_TEXT = 2000  # characters
BATCH = 500  # the most that fire in one minute

# A group's decisions are the group's, so their check-ins and steps outlast whoever recorded them.
_PERSONAL = schedule.c.decision_id.is_(None) | (schedule.c.chat_id > 0)


@dataclass(frozen=True)
class Entry:
    """A row of `schedule`. Its times are in the installation's zone."""

    id: int
    place: Place
    user_id: int
    user_name: str
    kind: str  # names its handler
    subject: str | None  # a chat has one entry of a kind for each subject
    decision_id: int | None
    text: str
    repeat: Repeat | None
    due_at: datetime | None  # None once a decision's entry has fired
    outcome: str | None  # of a step: done or dropped
    changed_at: datetime

    @classmethod
    def of(cls, tx: Tx, row: Row) -> "Entry":
        values = row._asdict()
        values["place"] = Place(chat=values.pop("chat_id"), thread=values.pop("thread_id"))
        values["repeat"] = row.repeat and Repeat.model_validate(row.repeat)
        values["due_at"] = row.due_at and row.due_at.astimezone(tx.now.tzinfo)
        return cls(**values)

    @property
    def item(self) -> Item:
        return Item("reminder", self.id)

    @property
    def personal(self) -> bool:
        """Whether it ends with its author's membership."""
        return not self.decision_id or self.place.private


async def put(
    tx: Tx, place: Place, user_id: int, kind: str, due_at: datetime, *, repeat: Repeat | None = None, **values: Any
) -> Entry:
    """Add an entry. With a `subject`, it takes the place of the chat's entry of that kind and subject."""
    values |= {"thread_id": place.thread, "user_id": user_id, "due_at": due_at, "changed_at": tx.now}
    values["repeat"] = repeat and repeat.model_dump(mode="json")
    insert = tx.insert(schedule).values(chat_id=place.chat, kind=kind, **values)
    upsert = insert.on_conflict_do_update(index_elements=["chat_id", "kind", "subject"], set_=values)
    return Entry.of(tx, await tx.one(upsert.returning(schedule)))


async def add_reminder(tx: Tx, place: Place, user_id: int, name: str, kind: str, when: When, text: str) -> Entry:
    """Schedule a reminder or a question. Raises UserError if it is too long, or the chat has too many."""
    if len(text) > LONGEST_TEXT:
        raise UserError(_("Not set: a reminder has room for {most:,} characters. Send less.", most=LONGEST_TEXT))
    if len(await of_chat(tx, place.chat, (REMINDER, QUESTION))) >= MOST_REMINDERS:
        raise UserError(_("Not set: a chat has room for {most} reminders. /reminders ends some.", most=MOST_REMINDERS))
    return await put(tx, place, user_id, kind, when.first, repeat=when.repeat, user_name=name, text=text)


async def get(tx: Tx, chat_id: int, entry_id: int) -> Entry | None:
    return next(iter(await _selected(tx, schedule.c.chat_id == chat_id, schedule.c.id == entry_id)), None)


async def about(tx: Tx, chat_id: int, kind: str, subject: str = "") -> Entry | None:
    return next(iter(await _selected(tx, _is_about(chat_id, kind, subject))), None)


async def of_chat(tx: Tx, chat_id: int, kinds: Collection[str]) -> list[Entry]:
    """The chat's entries of these kinds: those that have fired, then the rest, soonest first."""
    return await _selected(tx, schedule.c.chat_id == chat_id, schedule.c.kind.in_(kinds))


async def of_decision(tx: Tx, decision_id: int, kind: str) -> list[Entry]:
    return await _selected(tx, schedule.c.decision_id == decision_id, schedule.c.kind == kind)


async def due(tx: Tx) -> list[Entry]:
    return await _selected(tx, schedule.c.due_at <= tx.now, most=BATCH)


async def claim(tx: Tx, entry: Entry) -> bool:
    """Take an entry's due occurrence, along with any that were missed. False if another worker was first."""
    unclaimed = (schedule.c.id == entry.id, schedule.c.chat_id == entry.place.chat, schedule.c.due_at == entry.due_at)
    if not entry.repeat and not entry.decision_id:
        return await tx.run(schedule.delete().where(*unclaimed)) > 0
    due_at = entry.repeat and entry.repeat.next_after(tx.now)
    return await tx.run(schedule.update().where(*unclaimed).values(due_at=due_at)) > 0


async def update(tx: Tx, entry_id: int, **values: Any) -> None:
    await tx.run(schedule.update().where(schedule.c.id == entry_id).values(changed_at=tx.now, **values))


async def delete(tx: Tx, entry_id: int) -> None:
    await tx.run(schedule.delete().where(schedule.c.id == entry_id))


async def remove(tx: Tx, chat_id: int, kind: str, subject: str = "") -> None:
    await tx.run(schedule.delete().where(_is_about(chat_id, kind, subject)))


async def authors(tx: Tx) -> set[int]:
    return {row.user_id for row in await tx.all(sa.select(schedule.c.user_id).where(_PERSONAL).distinct())}


async def end_those_of(tx: Tx, user_id: int, chat_id: int | None = None) -> None:
    """End a person's entries, in one chat or in all."""
    theirs = schedule.delete().where(schedule.c.user_id == user_id, _PERSONAL)
    await tx.run(theirs if chat_id is None else theirs.where(schedule.c.chat_id == chat_id))


def _is_about(chat_id: int, kind: str, subject: str) -> sa.ColumnElement[bool]:
    return sa.and_(schedule.c.chat_id == chat_id, schedule.c.kind == kind, schedule.c.subject == subject)


async def _selected(tx: Tx, *which: sa.ColumnElement[bool], most: int | None = None) -> list[Entry]:
    query = schedule.select().where(*which).order_by(schedule.c.due_at.nulls_first(), schedule.c.id).limit(most)
    return [Entry.of(tx, row) for row in await tx.all(query)]
