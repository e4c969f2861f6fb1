"""A decision's entries of the schedule: its check-in, and its dated next steps."""

import re
from datetime import date, datetime
from typing import Any, Protocol

from bot.core.posts import Place
from bot.schedule.repeats import MORNING
from bot.schedule.times import deadline_in
from bot.store import schedule
from bot.store.database import Tx
from bot.store.schedule import REVIEW, STEP

_BULLET = re.compile(r"^\s*(?:[-*•–]|\d\))\s+")  # not "8.", which may open a German date


class Recorded(Protocol):
    """As much of a decision as its entries need."""

    @property
    def id(self) -> int: ...

    @property
    def place(self) -> Place: ...

    @property
    def user_id(self) -> int: ...


async def review_on(tx: Tx, decision: Recorded, day: date | None) -> None:
    """Set the day on which the bot asks what happened. With None, it will not ask."""
    if day:
        await _put(tx, decision, REVIEW, day, subject=str(decision.id))
    else:
        await schedule.remove(tx, decision.place.chat, REVIEW, str(decision.id))


async def plan_steps(tx: Tx, decision: Recorded, next_steps: str | None, written_at: datetime) -> None:
    """Schedule each next step that names a day ahead, and drop the open entries of steps that have gone.

    A line that was there before keeps the entry it has.
    """
    lines = steps_in(next_steps)
    for entry in await schedule.of_decision(tx, decision.id, STEP):
        if entry.text in lines:
            lines.remove(entry.text)
        elif not entry.outcome:
            await schedule.delete(tx, entry.id)
    for line in lines:
        day = deadline_in(line, written_at.astimezone(tx.now.tzinfo))
        if day and day >= tx.today:
            await _put(tx, decision, STEP, day, text=line)


async def outcomes(tx: Tx, decision_id: int) -> dict[str, str]:
    """For each step that is closed, whether it was done or dropped."""
    return {step.text: step.outcome for step in await schedule.of_decision(tx, decision_id, STEP) if step.outcome}


def steps_in(next_steps: str | None) -> list[str]:
    """Split a decision's next steps into distinct lines, without their bullets."""
    lines = (_BULLET.sub("", line).strip() for line in (next_steps or "").splitlines())
    return list(dict.fromkeys(filter(None, lines)))


async def _put(tx: Tx, decision: Recorded, kind: str, day: date, **values: Any) -> None:
    due_at = datetime.combine(day, MORNING, tx.now.tzinfo)
    await schedule.put(tx, decision.place, decision.user_id, kind, due_at, decision_id=decision.id, **values)
