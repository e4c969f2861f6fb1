"""What a chat's turns have cost, summed by the database."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from bot.core.money import ZERO
from bot.store.database import Row, Tx
from bot.store.schema import handovers, invocations
from bot.store.types import Moment

turn = invocations.c

# Handovers are few. Made first, this spares two more passes over a chat's turns.
_HANDED_OVER = (
    sa.select(handovers, turn.model.label("fallback"), *turn["chat_id", "invoked_at", "persona", "user_id"])
    .where(turn.id == handovers.c.invocation_id, turn.id.in_(sa.select(handovers.c.invocation_id)))
    .cte("handed_over")
    .prefix_with("MATERIALIZED")
)


async def by_day(tx: Tx, chat_id: int, first: date, last: date) -> dict[date, Decimal]:
    """Every day from the first to the last. Their bounds are reckoned here, since SQLite knows no time zones."""
    days = [first + timedelta(later) for later in range((last - first).days + 1)]
    bounds = [(_midnight(tx, day), _midnight(tx, day + timedelta(1))) for day in days]
    span = sa.values(sa.column("begins", Moment), sa.column("ends", Moment)).data(bounds).cte("span")
    during = (turn.chat_id == chat_id, turn.invoked_at >= span.c.begins, turn.invoked_at < span.c.ends)
    cost = sa.select(sa.func.sum(turn.cost_usd)).where(*during).scalar_subquery()
    found = await tx.all(sa.select(cost).select_from(span).order_by(span.c.begins))
    return {day: spent or ZERO for day, (spent,) in zip(days, found, strict=True)}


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
