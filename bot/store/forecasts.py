"""The probabilities that advisers and founders gave to a decision's forecast."""

import sqlalchemy as sa

from bot.core.evidence import Frozen
from bot.store.database import Tx
from bot.store.schema import decisions, forecasts

SCORED = 200  # a chat's latest resolved forecasts; older ones no longer count
_KNOWN = (
    sa.select(decisions.c.id, decisions.c.outcome)
    .where(decisions.c.chat_id == sa.bindparam("chat"), decisions.c.outcome.is_not(None))
    .order_by(decisions.c.id.desc())
    .limit(SCORED)
    .subquery()
)
_RESOLVED = (
    sa.select(forecasts, _KNOWN.c.outcome)
    .join(_KNOWN, _KNOWN.c.id == forecasts.c.decision_id)
    .order_by(forecasts.c.decision_id)
)


class Forecast(Frozen):
    """One adviser's or founder's probability."""

    forecaster: str  # a persona's id, or a Telegram id
    name: str
    human: bool
    percent: int
    reason: str | None = None


class Resolved(Forecast):
    """A probability whose outcome is known."""

    decision_id: int
    outcome: bool


async def put(tx: Tx, decision_id: int, forecast: Forecast) -> None:
    await tx.put(forecasts, decision_id=decision_id, created_at=tx.now, **forecast.model_dump())


async def of(tx: Tx, decision_id: int) -> list[Forecast]:
    query = forecasts.select().where(forecasts.c.decision_id == decision_id).order_by(forecasts.c.name)
    return [Forecast.model_validate(row, from_attributes=True) for row in await tx.all(query)]


async def clear(tx: Tx, decision_id: int) -> None:
    await tx.run(forecasts.delete().where(forecasts.c.decision_id == decision_id))


async def resolved(tx: Tx, chat_id: int) -> list[Resolved]:
    """The probabilities given for the chat's latest settled decisions, oldest first."""
    return [Resolved.model_validate(row, from_attributes=True) for row in await tx.all(_RESOLVED, chat=chat_id)]
