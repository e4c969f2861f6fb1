"""Which processes are alive, and which of them sends to each chat."""

import sqlalchemy as sa

from bot.store.database import Tx
from bot.store.schema import lanes, workers

_LANE = lanes.c.chat_id == sa.bindparam("chat")
_HOLDER = sa.select(lanes.c.worker).where(_LANE)
_FREE = lanes.delete().where(_LANE, lanes.c.worker == sa.bindparam("holder"))


def _now(tx: Tx) -> sa.ColumnElement[float]:
    """Seconds by the database's clock, the only one that all machines share."""
    sql = "extract(epoch from clock_timestamp())::float" if tx.postgres else "(julianday('now') * 86400)"
    return sa.literal_column(sql, sa.Double)


async def beat(tx: Tx, worker: str, *, sends: bool) -> None:
    await tx.put(workers, id=worker, sends=sends, beat=await tx.value(sa.select(_now(tx))))


async def senders(tx: Tx) -> int:
    return int(await tx.value(sa.select(sa.func.count()).where(workers.c.sends)))


async def alive(tx: Tx) -> set[str]:
    return {row.id for row in await tx.all(sa.select(workers.c.id))}


async def is_alive(tx: Tx, worker: str) -> bool:
    return bool(await tx.first(workers.select().where(workers.c.id == worker)))


async def bury_silent(tx: Tx, seconds: float) -> None:
    since: sa.ColumnElement[float] = workers.c.beat
    if tx.postgres:  # nobody could beat while the server was down
        since = sa.func.greatest(since, sa.literal_column("extract(epoch from pg_postmaster_start_time())::float"))
    silent = sa.select(workers.c.id).where(since < _now(tx) - seconds)
    # One that froze in mid-beat still has its row locked, and waiting for it would silence us too.
    await _bury(tx, workers.c.id.in_(silent.with_for_update(skip_locked=True)))


async def bury_senders(tx: Tx) -> None:
    await _bury(tx, workers.c.sends == sa.true())


async def leave(tx: Tx, worker: str) -> None:
    await _bury(tx, workers.c.id == worker)


async def _bury(tx: Tx, which: sa.ColumnElement[bool]) -> None:
    await tx.run(workers.delete().where(which))
    await tx.run(lanes.delete().where(lanes.c.worker.not_in(sa.select(workers.c.id))))


async def take_lane(tx: Tx, chat_id: int, worker: str) -> bool:
    taken = await tx.run(tx.insert(lanes).on_conflict_do_nothing(), chat_id=chat_id, worker=worker)
    return bool(taken or await tx.value(_HOLDER, chat=chat_id) == worker)


async def free_lane(tx: Tx, chat_id: int, worker: str) -> None:
    await tx.run(_FREE, chat=chat_id, holder=worker)
