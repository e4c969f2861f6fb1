"""Recorded decisions. Each is also a note, so that recall finds it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from bot.core.posts import Place
from bot.store import follow_ups, forecasts, notes
from bot.store.database import Tx
from bot.store.schema import decisions
from bot.store.standing import Unchecked

REVIEW_AFTER = timedelta(days=30)  # unless somebody names a day


@dataclass(frozen=True)
class Decision:
    """A row of `decisions`: what was decided and why, what was expected, and how it went."""

    id: int
    chat_id: int
    thread_id: int
    run_id: int | None
    user_id: int
    user_name: str
    created_at: datetime
    topic: str
    decision: str
    rationale: str
    alternatives: str | None
    dissent: str | None
    next_steps: str | None
    review_on: date | None
    forecast: str | None
    poll_usd: Decimal | None
    poll_run_id: int | None
    revealed_at: datetime | None
    outcome: bool | None
    resolved_at: datetime | None
    tripwire: str | None
    tripwire_sql: str | None
    unchecked_since: datetime | None
    tripped_at: datetime | None
    replaced_by: int | None
    lesson: str | None
    broken_since: datetime | None
    picks: str | None

    @property
    def place(self) -> Place:
        return Place(chat=self.chat_id, thread=self.thread_id)

    @property
    def open(self) -> bool:
        """Whether the decision is in force and not yet settled."""
        return self.outcome is None and not self.replaced_by

    @property
    def sealed(self) -> bool:
        """Whether the founders' probabilities are hidden from each other."""
        return not self.place.private and not self.revealed_at and self.outcome is None

    def takes_forecasts(self, today: date) -> bool:
        """Whether probabilities can still be given: it is open, has a forecast, and its review day has not passed."""
        return bool(self.forecast) and self.open and today <= (self.review_on or today)


async def add(tx: Tx, place: Place, user_id: int, **values: Any) -> Decision:
    values["review_on"] = values.get("review_on") or tx.today + REVIEW_AFTER
    who = {"chat_id": place.chat, "thread_id": place.thread, "user_id": user_id, "created_at": tx.now}
    insert = decisions.insert().values(who | _consequences(tx, values) | values)
    decision = Decision(*await tx.one(insert.returning(decisions)))
    if decision.open and values["review_on"] >= tx.today:  # a shared copy may be older
        await follow_ups.review_on(tx, decision, decision.review_on)
    await follow_ups.plan_steps(tx, decision, decision.next_steps, decision.created_at)
    return await _indexed(tx, decision)


async def amend(tx: Tx, decision: Decision, /, **values: Any) -> Decision:
    """Change what was recorded, and with it whatever rested on the old words."""
    if not (changed := {name: value for name, value in values.items() if value != getattr(decision, name)}):
        return decision
    if "forecast" in changed:
        await forecasts.clear(tx, decision.id)
    if "review_on" in changed and not decision.replaced_by:
        await follow_ups.review_on(tx, decision, changed["review_on"])
    if "next_steps" in changed and not decision.replaced_by:
        await follow_ups.plan_steps(tx, decision, changed["next_steps"], tx.now)
    return await _indexed(tx, await update(tx, decision.id, **_consequences(tx, changed) | changed))


async def replace(tx: Tx, earlier: Decision, by: int | None) -> Decision:
    """Take a decision out of force, so that it is no longer asked about or watched. `None` puts it back."""
    await follow_ups.review_on(tx, earlier, earlier.review_on if not by and earlier.outcome is None else None)
    await follow_ups.plan_steps(tx, earlier, None if by else earlier.next_steps, earlier.created_at)
    return await _indexed(tx, await update(tx, earlier.id, replaced_by=by, unchecked_since=None))


def _consequences(tx: Tx, changed: dict[str, Any]) -> dict[str, Any]:
    also: dict[str, Any] = {}
    if "forecast" in changed:
        also |= {"poll_run_id": None, "revealed_at": None}
    if "tripwire" in changed or "tripwire_sql" in changed:
        also |= {"tripwire_sql": None, "tripped_at": None, "unchecked_since": None, "broken_since": None}
    if changed.get("tripwire_sql"):
        also |= {"unchecked_since": tx.now}
        tx.signal(Unchecked())
    return also


async def _indexed(tx: Tx, decision: Decision) -> Decision:
    parts = {
        "No longer in force": decision.replaced_by and "a later decision replaced it",
        "Why": decision.rationale,
        "Instead of": decision.alternatives,
        "Dissent": decision.dissent,
        "Forecast": decision.forecast,
        "Came true": {True: "yes", False: "no", None: None}[decision.outcome],
        "Tripwire": decision.tripwire,
        "Lesson": decision.lesson,
    }
    lines = (f"{label}: {words}" for label, words in parts.items() if words)
    text = "\n".join([f"{decision.topic}: {decision.decision}", *lines])
    await notes.add(tx, decision.chat_id, "decision", text, decision.id)
    return decision


async def update(tx: Tx, decision_id: int, **values: Any) -> Decision:
    """Set a decision's columns and nothing more, for bookkeeping. What people read is changed with `amend`."""
    statement = decisions.update().where(decisions.c.id == decision_id).values(values)
    return Decision(*await tx.one(statement.returning(decisions)))


async def remove(tx: Tx, chat_id: int, decision_id: int) -> None:
    await tx.run(decisions.delete().where(decisions.c.chat_id == chat_id, decisions.c.id == decision_id))
    await notes.remove_about(tx, chat_id, "decision", decision_id)


async def get(tx: Tx, chat_id: int, decision_id: int, *, lock: bool = False) -> Decision | None:
    query = _of(chat_id).where(decisions.c.id == decision_id)
    return next(iter(await selected(tx, query.with_for_update() if lock else query)), None)


async def of_run(tx: Tx, chat_id: int, run_id: int) -> Decision | None:
    return next(iter(await selected(tx, _of(chat_id).where(decisions.c.run_id == run_id).limit(1))), None)


async def latest(tx: Tx, chat_id: int, most: int, skip: int = 0) -> list[Decision]:
    """The chat's decisions, newest first."""
    return await selected(tx, _of(chat_id).limit(most).offset(skip))


async def in_force(tx: Tx, chat_id: int, most: int, among: Collection[int] | None = None) -> list[Decision]:
    """The chat's decisions that no later one has replaced, newest first."""
    query = _in_force(chat_id).limit(most)
    return await selected(tx, query if among is None else query.where(decisions.c.id.in_(among)))


async def replaced(tx: Tx, by: Decision) -> list[Decision]:
    """The earlier decisions whose place this one took."""
    return await selected(tx, _of(by.chat_id).where(decisions.c.replaced_by == by.id))


def _of(chat_id: int) -> sa.Select[Any]:
    return decisions.select().where(decisions.c.chat_id == chat_id).order_by(decisions.c.id.desc())


def _in_force(chat_id: int) -> sa.Select[Any]:
    return _of(chat_id).where(decisions.c.replaced_by.is_(None))


async def selected(tx: Tx, query: sa.Select[Any]) -> list[Decision]:
    return [Decision(*row) for row in await tx.all(query)]
