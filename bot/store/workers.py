"""Which processes are alive, and which of them sends to each chat."""

import sqlalchemy as sa

from bot.store.database import Tx
from bot.store.schema import lanes, workers


def _now(tx: Tx) -> sa.ColumnElement[float]:
    """Seconds by the database's clock, the only one that all machines share."""
    sql = "extract(epoch from clock_timestamp())::float" if tx.postgres else "(julianday('now') * 86400)"
    return sa.literal_column(sql, sa.Double)


async def beat(tx: Tx, worker: str, *, sends: bool) -> int:
    """Show a sign of life. Returns how many workers share the sending."""
    await tx.put(workers, id=worker, sends=sends, beat=_now(tx))
    return int(await tx.value(sa.select(sa.func.count()).where(workers.c.sends)))


async def alive(tx: Tx) -> set[str]:
    return {row.id for row in await tx.all(sa.select(workers.c.id))}


async def bury_silent(tx: Tx, seconds: float) -> None:
    await _bury(tx, workers.c.beat < _now(tx) - seconds)


async def bury_senders(tx: Tx) -> None:
    await _bury(tx, workers.c.sends == sa.true())


async def leave(tx: Tx, worker: str) -> None:
    await _bury(tx, workers.c.id == worker)


async def _bury(tx: Tx, which: sa.ColumnElement[bool]) -> None:
    await tx.run(workers.delete().where(which))
    await tx.run(lanes.delete().where(lanes.c.worker.not_in(sa.select(workers.c.id))))


async def take_lane(tx: Tx, chat_id: int, worker: str) -> bool:
    await tx.run(tx.insert(lanes).values(chat_id=chat_id, worker=worker).on_conflict_do_nothing())
    return bool(await tx.value(sa.select(lanes.c.worker).where(lanes.c.chat_id == chat_id)) == worker)


async def free_lane(tx: Tx, chat_id: int, worker: str) -> None:
    await tx.run(lanes.delete().where(lanes.c.chat_id == chat_id, lanes.c.worker == worker))


async def taken_lanes(tx: Tx, besides: str) -> set[int]:
    return {row.chat_id for row in await tx.all(lanes.select().where(lanes.c.worker != besides))}
