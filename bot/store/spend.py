"""What a chat's turns have cost, summed by the database."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import sqlalchemy as sa

from bot.core.money import ZERO
from bot.store.database import Row, Tx
from bot.store.schema import invocations
from bot.store.types import Moment

turn = invocations.c


async def by_day(tx: Tx, chat_id: int, first: date) -> dict[date, Decimal]:
    """Every day from the first to today. Their bounds are reckoned here, since SQLite knows no time zones."""
    days = [first + timedelta(later) for later in range((tx.today - first).days + 1)]
    bounds = [(_midnight(tx, day), _midnight(tx, day + timedelta(1))) for day in days]
    span = sa.values(sa.column("begins", Moment), sa.column("ends", Moment)).data(bounds).cte("span")
    during = (turn.chat_id == chat_id, turn.invoked_at >= span.c.begins, turn.invoked_at < span.c.ends)
    cost = sa.select(sa.func.sum(turn.cost_usd)).where(*during).scalar_subquery()
    found = await tx.all(sa.select(cost).select_from(span).order_by(span.c.begins))
    return {day: spent or ZERO for day, (spent,) in zip(days, found, strict=True)}


async def by_spender(tx: Tx, chat_id: int, first: date) -> Sequence[Row]:
    """A row for each persona, model and person that met in a turn."""
    spender = (turn.persona, turn.model, turn.user_id)
    query = sa.select(
        *spender,
        sa.func.count().label("turns"),
        sa.func.sum(turn.cost_usd).label("cost"),
        sa.func.sum(turn.cache_read_tokens).label("cache_read"),
        sa.func.sum(turn.cache_write_tokens).label("cache_write"),
    )
    query = query.where(turn.chat_id == chat_id, turn.invoked_at >= _midnight(tx, first))
    return await tx.all(query.group_by(*spender))


def _midnight(tx: Tx, day: date) -> datetime:
    return datetime.combine(day, time(), tx.now.tzinfo)
