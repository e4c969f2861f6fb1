"""The audit table: one row a turn."""

import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from typing import Any, Self

import sqlalchemy as sa

from bot.core.errors import UserError, unknown
from bot.core.language import _
from bot.core.money import ZERO
from bot.store.database import Database, Row, Tx
from bot.store.runs import Run
from bot.store.schema import invocations

PAGE = 500  # rows
STATUSES = ("running", "success", "error", "timeout", "cancelled", "interrupted", "budget_exceeded", "iteration_cap")
FAILED = "failed"  # to filter by: any of these
FAILURES = ("error", "timeout", "interrupted", "budget_exceeded", "iteration_cap")
_BEGIN = invocations.insert().returning(invocations.c.id)
_UPDATE = invocations.update().where(invocations.c.id == sa.bindparam("turn"), invocations.c.status == "running")
_OF_RUN = invocations.select().where(invocations.c.run_id == sa.bindparam("run")).order_by(invocations.c.id)
_OF_RUN_WITH_STATUS = _OF_RUN.where(invocations.c.status == sa.bindparam("wanted"))


@dataclass(frozen=True)
class Seats:
    """Whose turns to read: these personas', and those of any other that was seated under this name."""

    ids: Sequence[str]
    name: str = ""
    besides: Sequence[str] = ()  # personas known by other names, whose rows need not be opened

    def condition(self) -> sa.ColumnElement[bool]:
        persona, name = invocations.c.persona, invocations.c.metadata["seat"].as_string()
        is_named = sa.func.lower(name) == sa.func.lower(self.name)
        return persona.in_(self.ids) | (persona.not_in(self.besides) & is_named if self.name else sa.false())


@dataclass(frozen=True)
class Filter:
    """Which turns to read."""

    run_id: int | None = None
    chat_id: int | None = None
    seats: Seats | None = None
    status: str | None = None
    since: datetime | None = None

    @classmethod
    def typed(
        cls,
        now: datetime,
        *,
        run: int | None = None,
        persona: str | None = None,
        status: str | None = None,
        since: str | None = None,
    ) -> Self:
        """Build a filter from the flags of `council audit`, where a blank means any. Raises UserError."""
        if status and status not in (*STATUSES, FAILED):
            raise UserError(unknown("--status", status, (*STATUSES, FAILED)))
        seats = Seats([persona.strip().lower()], name=persona.strip()) if persona else None
        return cls(run, None, seats, status or None, moment(since, now) if since else None)

    def query(self) -> sa.Select[*tuple[Any, ...]]:
        equal = {"run_id": self.run_id, "chat_id": self.chat_id}
        query = invocations.select().filter_by(**{name: value for name, value in equal.items() if value is not None})
        if self.seats:
            query = query.where(self.seats.condition())
        if self.status:
            query = query.where(invocations.c.status.in_(FAILURES if self.status == FAILED else [self.status]))
        return query.where(invocations.c.invoked_at >= self.since) if self.since else query


def moment(text: str, now: datetime) -> datetime:
    text, midnight = text.strip().lower(), datetime.combine(now.date(), time(), now.tzinfo)
    if text in ("today", "yesterday"):
        return midnight - timedelta(days=text == "yesterday")
    if age := re.fullmatch(r"(\d{1,4})\s*([mhdw])", text):
        return now - timedelta(minutes=int(age[1]) * {"m": 1, "h": 60, "d": 1440, "w": 10080}[age[2]])
    try:
        given = datetime.fromisoformat(text.upper())
        return given.replace(tzinfo=given.tzinfo or now.tzinfo).astimezone(UTC)
    except (ValueError, OverflowError):
        refusal = _("--since “{text}” is not a time. Write 2026-12-01, today, or an age such as 7d.", text=text)
        raise UserError(refusal) from None


async def begin(tx: Tx, run: Run, step: str, persona: str, model: str, metadata: dict[str, Any]) -> int:
    row = await tx.one(
        _BEGIN,
        run_id=run.id,
        step=step,
        invoked_at=tx.now,
        chat_id=run.chat_id,
        user_id=run.user_id,
        command=run.command,
        persona=persona,
        model=model,
        user_message=run.question,
        status="running",
        metadata=metadata,
    )
    return int(row.id)


async def update(tx: Tx, invocation_id: int, **values: Any) -> bool:
    """Update a turn's row if it is still running, so that a failure is never overwritten. Returns whether it was."""
    return await tx.run(_UPDATE, turn=invocation_id, **values) > 0


async def add_tool_call(tx: Tx, invocation_id: int, call: dict[str, Any]) -> None:
    """Append a tool call to a turn's row, even a finished one, since an approved write runs after its turn."""
    row = invocations.c.id == invocation_id
    calls = await tx.value(sa.select(invocations.c.tool_calls).where(row).with_for_update())
    await tx.run(invocations.update().where(row).values(tool_calls=[*calls, call]))


async def of_run(tx: Tx, run_id: int, status: str | None = None) -> Sequence[Row]:
    return await tx.all(_OF_RUN_WITH_STATUS if status else _OF_RUN, run=run_id, wanted=status)


async def answers_of(tx: Tx, run_ids: Sequence[int]) -> Sequence[Row]:
    """The turns that gave an answer, oldest first, without their tool calls."""
    columns = invocations.c["id", "run_id", "step", "persona", "assistant_response", "metadata"]
    answered = invocations.c.run_id.in_(run_ids) & invocations.c.assistant_response.is_not(None)
    return await tx.all(sa.select(*columns).where(answered).order_by(invocations.c.id))


async def tool_calls_of(tx: Tx, run_ids: Sequence[int]) -> dict[int, list[dict[str, Any]]]:
    """The tool calls of these runs, by the id of their turn."""
    query = sa.select(*invocations.c["id", "tool_calls"]).where(invocations.c.run_id.in_(run_ids))
    return {turn.id: turn.tool_calls or [] for turn in await tx.all(query)}


async def latest(tx: Tx, which: Filter, most: int) -> list[Row]:
    """The newest rows, oldest first."""
    return list(reversed(await tx.all(which.query().order_by(invocations.c.id.desc()).limit(most))))


def pages(db: Database, which: Filter) -> AsyncIterator[Sequence[Row]]:
    return db.pages(which.query(), PAGE)


async def cost_of(tx: Tx, run_id: int) -> Decimal:
    return await tx.value(sa.select(sa.func.sum(invocations.c.cost_usd)).where(invocations.c.run_id == run_id)) or ZERO


def tokens(turn: Row) -> int:
    return int(turn.input_tokens + turn.cache_read_tokens + turn.cache_write_tokens + turn.output_tokens)
