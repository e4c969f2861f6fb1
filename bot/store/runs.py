"""Runs and their checkpoints."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

import sqlalchemy as sa

from bot.core.evidence import Frozen
from bot.core.posts import Place
from bot.store.database import Row, Tx
from bot.store.schema import checkpoints, runs

Status = Literal["queued", "running", "waiting", "completed", "failed", "cancelled", "refused"]
ACTIVE: tuple[Status, ...] = ("queued", "running")
OPEN: tuple[Status, ...] = (*ACTIVE, "waiting")
REQUEST = "#request"  # the checkpoint that a run begins with
BOOKKEEPING = ("minutes", "poll", "voice")  # formats whose runs are no part of the conversation
SAMPLE = "start"  # the command of every run about the invented company, of which no other run is told
_GET = runs.select().where(runs.c.id == sa.bindparam("run"))
_LOCK = _GET.with_for_update(key_share=True)
_CREATE = runs.insert().returning(runs)
_UPDATE = runs.update().where(runs.c.id == sa.bindparam("run")).returning(runs)
_CONCLUDED = (runs.c.conclusion != "") & (runs.c.command != SAMPLE)
_CONVERSATION = (
    runs.select()
    .where(runs.c.chat_id == sa.bindparam("chat"), _CONCLUDED, runs.c.finished_at <= sa.bindparam("end"))
    .where(runs.c.format.not_in(BOOKKEEPING), runs.c.id.not_in(sa.bindparam("besides")))
    .order_by(runs.c.id.desc())
    .limit(sa.bindparam("most"))
)
_SAVED = checkpoints.select().where(checkpoints.c.run_id == sa.bindparam("run"))
_SAVED_AS = _SAVED.where(checkpoints.c.name.in_(sa.bindparam("names")))


class Pause(Frozen):
    """What a waiting run asked, or what Resume should ask a failed one's seats again."""

    message: str  # the name of the message with the buttons
    name: str = ""  # the checkpoint that the answer goes to
    options: Sequence[tuple[str, str]] = ()  # each button's value and label
    typed: bool = False  # a reply in words is an answer too
    retry: Sequence[str] = ()  # the steps that failed


@dataclass(frozen=True)
class Run:
    """A row of `runs`: one request, from its admission to its end."""

    id: int
    chat_id: int
    thread_id: int
    user_id: int
    command: str
    question: str
    status: Status
    created_at: datetime
    finished_at: datetime | None
    conclusion: str | None
    format: str
    multi_seat: bool
    headroom_usd: Decimal
    ticket: int
    attempt: int
    worker: str | None
    pause: Pause | None
    changed_at: datetime
    asked_at: datetime | None = None
    user_name: str = ""  # in a group

    @property
    def place(self) -> Place:
        return Place(chat=self.chat_id, thread=self.thread_id)

    def message(self, name: str) -> str:
        """The outbox name of one of this run's messages."""
        return f"{self.id}/{name}"


def _run(row: Row) -> Run:
    columns: dict[str, Any] = row._asdict() | {"pause": row.pause and Pause.model_validate(row.pause)}
    return Run(**columns)


async def create(tx: Tx, **values: Any) -> Run:
    return _run(await tx.one(_CREATE, created_at=tx.now, changed_at=tx.now, **values))


async def update(tx: Tx, run_id: int, **values: Any) -> Run:
    if pause := values.get("pause"):
        values["pause"] = pause.model_dump(mode="json")
    return _run(await tx.one(_UPDATE, run=run_id, changed_at=tx.now, **values))


async def get(tx: Tx, run_id: int, *, lock: bool = False) -> Run | None:
    row = await tx.first(_LOCK if lock else _GET, run=run_id)
    return _run(row) if row else None


async def having(tx: Tx, statuses: Iterable[Status], chat_id: int | None = None) -> list[Run]:
    found = await tx.all(runs.select().where(runs.c.status.in_(list(statuses))))
    return sorted((_run(row) for row in found if chat_id in (None, row.chat_id)), key=lambda run: run.id)


async def is_busy(tx: Tx, place: Place, besides: int) -> bool:
    """Whether another multi-seat run is queued or running in this place."""
    here = (runs.c.chat_id + 0 == place.chat) & (runs.c.thread_id == place.thread)  # + 0: use the status index
    query = sa.select(runs.c.id).where(runs.c.status.in_(ACTIVE), here, runs.c.multi_seat, runs.c.id != besides)
    return bool(await tx.first(query.limit(1)))


async def recent(tx: Tx, chat_id: int, most: int, *, concluded: bool = False) -> list[Run]:
    """The chat's latest runs, newest first. With `concluded`, only those with a conclusion, and not the sample's."""
    query = runs.select().where(runs.c.chat_id == chat_id).order_by(runs.c.id.desc()).limit(most)
    return [_run(row) for row in await tx.all(query.where(_CONCLUDED) if concluded else query)]


async def among(tx: Tx, chat_id: int, ids: Collection[int]) -> list[Run]:
    """The chat's runs with these ids, newest first."""
    query = runs.select().where(runs.c.chat_id == chat_id, runs.c.id.in_(ids)).order_by(runs.c.id.desc())
    return [_run(row) for row in await tx.all(query)]


async def concluded_between(
    tx: Tx, chat_id: int, start: datetime | None, end: datetime, *, besides: Collection[int], most: int
) -> list[Run]:
    """The conversation's last runs that began after `start` and concluded by `end`, newest first."""
    found = map(_run, await tx.all(_CONVERSATION, chat=chat_id, end=end, besides=list(besides), most=most))
    return [run for run in found if not start or run.created_at > start]


async def latest_in(tx: Tx, place: Place) -> Run | None:
    """The latest run in this place, if it is among the chat's last hundred."""
    return next((run for run in await recent(tx, place.chat, 100) if run.place == place), None)


async def asked_between(tx: Tx, user_id: int, start: datetime, end: datetime, *, multi_seat: bool) -> list[datetime]:
    """When the person asked for each run that was admitted, oldest first."""
    asked_at = sa.func.coalesce(runs.c.asked_at, runs.c.created_at)
    theirs = sa.select(asked_at).where(runs.c.user_id == user_id, runs.c.created_at > start)
    admitted = theirs.where(runs.c.multi_seat == multi_seat, runs.c.status != "refused")
    return [row[0] for row in await tx.all(admitted.where(asked_at > start, asked_at < end).order_by(asked_at))]


async def save(tx: Tx, run_id: int, name: str, value: Any) -> None:
    await tx.put(checkpoints, run_id=run_id, name=name, value=value)


async def saved(tx: Tx, run_id: int, *names: str) -> dict[str, Any]:
    """The named checkpoints, or all of them."""
    return {row.name: row.value for row in await tx.all(_SAVED_AS if names else _SAVED, run=run_id, names=names)}


async def saved_by_each(tx: Tx, run_ids: Collection[int], name: str) -> dict[int, Any]:
    query = checkpoints.select().where(checkpoints.c.run_id.in_(run_ids), checkpoints.c.name == name)
    return {row.run_id: row.value for row in await tx.all(query)}


async def follow_ups(tx: Tx, run: Run) -> list[Run]:
    """The runs that began as a reply to this one, oldest first."""
    thread = checkpoints.c.value["evidence", "references", "thread"]
    later = sa.select(runs.c.id).where(runs.c.chat_id == run.chat_id, runs.c.id > run.id, runs.c.command == "followup")
    query = sa.select(checkpoints.c.run_id, thread).where(
        checkpoints.c.run_id.in_(later), checkpoints.c.name == REQUEST
    )
    replies = [run_id for run_id, earlier in await tx.all(query) if earlier and earlier[-1] == run.id]
    return (await among(tx, run.chat_id, replies))[::-1]


async def unsave(tx: Tx, run_id: int, names: Iterable[str]) -> None:
    await tx.run(checkpoints.delete().where(checkpoints.c.run_id == run_id, checkpoints.c.name.in_(list(names))))
