"""What a chat's turns have cost, summed by the database."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from bot.core.money import ZERO
from bot.store.database import Row, Tx
from bot.store.schema import handovers, invocations

turn = invocations.c

_DAYS_AT_ONCE = 31  # a statement of one size is compiled once
_COST = sa.select(sa.func.sum(turn.cost_usd)).where(turn.chat_id == sa.bindparam("chat"))
_COSTS_OF_DAYS = sa.select(
    *(
        _COST.where(
            turn.invoked_at >= sa.bindparam(f"day{n}"), turn.invoked_at < sa.bindparam(f"day{n + 1}")
        ).scalar_subquery()
        for n in range(_DAYS_AT_ONCE)
    )
)

# Handovers are few. Made first, this spares two more passes over a chat's turns.
_HANDED_OVER = (
    sa.select(handovers, turn.model.label("fallback"), *turn["chat_id", "invoked_at", "persona", "user_id"])
    .where(turn.id == handovers.c.invocation_id, turn.id.in_(sa.select(handovers.c.invocation_id)))
    .cte("handed_over")
    .prefix_with("MATERIALIZED")
)


async def by_day(tx: Tx, chat_id: int, first: date, last: date) -> dict[date, Decimal]:
    """The chat's cost on each day from `first` to `last`. Midnights are computed here: SQLite knows no time zones."""
    days = [first + timedelta(later) for later in range((last - first).days + 1)]
    costs: list[Decimal | None] = []
    for start in days[::_DAYS_AT_ONCE]:
        midnights = {f"day{n}": _midnight(tx, start + timedelta(n)) for n in range(_DAYS_AT_ONCE + 1)}
        costs += await tx.one(_COSTS_OF_DAYS, chat=chat_id, **midnights)
    return {day: cost or ZERO for day, cost in zip(days, costs, strict=False)}


async def by_spender(tx: Tx, chat_id: int, first: date, last: date) -> Sequence[Row]:
    """Sums for each persona, model and person that met in a turn. One may have several rows, to be added up.

    What a turn's first model cost is moved from the fallback that finished the turn to that model.
    """
    begins, ends = _midnight(tx, first), _midnight(tx, last + timedelta(1))
    moved = _HANDED_OVER.c
    parts = (
        _sums(turn, turn.model, sa.func.count()),
        _sums(moved, moved.fallback, sa.literal(0), negated=True),
        _sums(moved, moved.model, sa.literal(0)),
    )
    during = (
        part.where(rows.chat_id == chat_id, rows.invoked_at >= begins, rows.invoked_at < ends)
        for part, rows in zip(parts, (turn, moved, moved), strict=True)
    )
    return await tx.all(sa.union_all(*during))


def _sums(
    rows: Any, model: sa.ColumnElement[str], turns: sa.ColumnElement[int], *, negated: bool = False
) -> sa.Select[*tuple[Any, ...]]:
    columns = {"cost": "cost_usd", "cache_read": "cache_read_tokens", "cache_write": "cache_write_tokens"}
    sums = (sa.func.sum(-rows[name] if negated else rows[name]).label(label) for label, name in columns.items())
    spender = (rows.persona, model, rows.user_id)
    return sa.select(*spender, turns.label("turns"), *sums).group_by(*spender)


def _midnight(tx: Tx, day: date) -> datetime:
    return datetime.combine(day, time(), tx.now.tzinfo)
