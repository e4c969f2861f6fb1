"""Money: what each day has spent, and what is held for runs and calls under way.

Every change takes one lock and reads only today's total and the live holds, so the budget
is exact under any concurrency and the work does not grow with history.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from bot.core.money import ZERO
from bot.store.database import Row, Tx
from bot.store.schema import holds, spending
from bot.store.types import Micros

HEADROOM = 0  # the `invocation_id` of a hold that belongs to the whole run


@dataclass(frozen=True)
class Balance:
    """A day's budget, and what is spent or held of it."""

    budget: Decimal
    spent: Decimal
    held: Decimal

    @property
    def left(self) -> Decimal:
        return max(ZERO, self.budget - self.spent - self.held)


@dataclass(frozen=True)
class Spent:
    """Signals a charge."""

    cost: Decimal


class OverBudget(Exception):
    """Less is `left` than is `needed`. As much as `soon` may be, once the calls under way have settled."""

    def __init__(self, needed: Decimal, left: Decimal, soon: Decimal = ZERO) -> None:
        self.needed, self.left, self.soon = needed, left, soon


def _sum_where(condition: sa.ColumnElement[bool]) -> sa.ColumnElement[Decimal]:
    return sa.func.sum(sa.case((condition, holds.c.micros), else_=sa.literal_column("0")), type_=Micros)


# A run's calls draw on its headroom first, so it ties up the larger of the two.
_PER_RUN = sa.select(
    _sum_where(holds.c.invocation_id == HEADROOM).label("headroom"),
    _sum_where(holds.c.invocation_id != HEADROOM).label("calls"),
).group_by(holds.c.run_id)
_runs = _PER_RUN.subquery()
_HELD = sa.select(
    sa.func.sum(sa.case((_runs.c.headroom > _runs.c.calls, _runs.c.headroom), else_=_runs.c.calls), type_=Micros)
)
_RUN = holds.c.run_id == sa.bindparam("run")
_CALL = _RUN & (holds.c.invocation_id == sa.bindparam("call"))
_CHARGE = sa.bindparam("charge", type_=Micros)
_OF_RUN = holds.select().where(_RUN)
_TAKE = holds.delete().where(_CALL).returning(holds)
_SHRINK = (
    holds.update().where(_CALL).values(micros=sa.case((holds.c.micros > _CHARGE, holds.c.micros - _CHARGE), else_=0))
)


async def balance(tx: Tx, budget: Decimal) -> Balance:
    today = sa.select(spending.c.micros).where(spending.c.day == tx.today)
    spent, held = await tx.one(sa.select(today.scalar_subquery(), _HELD.scalar_subquery()))
    return Balance(budget, spent or ZERO, held or ZERO)


async def hold(tx: Tx, run_id: int, headroom: Decimal, budget: Decimal) -> None:
    if headroom:
        await tx.lock("ledger")
        if headroom > (left := (await balance(tx, budget)).left):
            raise OverBudget(headroom, left)
        await tx.put(holds, run_id=run_id, invocation_id=HEADROOM, micros=headroom, guess_micros=0, day=tx.today)


async def reserve(tx: Tx, run_id: int, invocation_id: int, worst: Decimal, guess: Decimal, budget: Decimal) -> None:
    """Set aside a call's worst case: from its run's hold, and then from what nobody holds."""
    await tx.lock("ledger")
    of_run = await tx.all(_OF_RUN, run=run_id)
    own = next((row for row in of_run if row.invocation_id == invocation_id), None)
    # What the turn holds already is its to use: room kept after tools, or a try that committed unheard.
    covered = max(own.micros if own else ZERO, _spare([row for row in of_run if row != own]))
    if worst > covered:
        others = [row for row in await tx.all(holds.select()) if row != own]
        unspent = budget - (await balance(tx, budget)).spent
        if worst > (left := max(covered, _free(run_id, others, unspent))):
            # Two turns that each keep room must not wait for each other.
            staying = [row for row in others if row.invocation_id == HEADROOM or (own and _is_room(row))]
            raise OverBudget(worst, left, max(left, _free(run_id, staying, unspent)))
    await tx.put(holds, run_id=run_id, invocation_id=invocation_id, micros=worst, guess_micros=guess, day=tx.today)


async def settle(
    tx: Tx, run_id: int, invocation_id: int, cost: Decimal | None, *, keep_room: bool = False
) -> Decimal | None:
    """Charge a call (at its guess, if the cost is unknown) to the day it began. None if it is settled already.

    With `keep_room`, the rest of its reservation stays with the turn, for its next call.
    """
    await tx.lock("ledger")
    if not (call := await tx.first(_TAKE, run=run_id, call=invocation_id)):
        return None
    charge: Decimal | None = None
    if not _is_room(call):
        charge = call.guess_micros if cost is None else cost
        await spend(tx, call.day, charge)
        await tx.run(_SHRINK, run=run_id, call=HEADROOM, charge=charge)
    if keep_room and (room := call.micros - (charge or ZERO)) > 0:
        await tx.put(holds, run_id=run_id, invocation_id=invocation_id, micros=room, guess_micros=0, day=tx.today)
    return charge


def _is_room(hold: Row) -> bool:
    """Whether it is kept between a turn's calls, so that nothing is owed on it."""
    return bool(hold.micros and not hold.guess_micros)


def _spare(of_run: Sequence[Row]) -> Decimal:
    """What a run's calls leave of its headroom."""
    return max(ZERO, sum((row.micros if row.invocation_id == HEADROOM else -row.micros for row in of_run), ZERO))


def _free(run_id: int, rows: Sequence[Row], unspent: Decimal) -> Decimal:
    """What a call of this run can have, beside these holds."""
    by_run: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        by_run[row.run_id].append(row)
    calls = sum(row.micros for row in rows if row.invocation_id != HEADROOM)
    held = calls + sum(map(_spare, by_run.values()))
    return _spare(by_run[run_id]) + max(ZERO, unspent - held)


async def spend(tx: Tx, day: date, cost: Decimal) -> None:
    insert = tx.insert(spending).values(day=day, micros=cost)
    total = {"micros": spending.c.micros + insert.excluded.micros}
    await tx.run(insert.on_conflict_do_update(index_elements=["day"], set_=total))
    tx.signal(Spent(cost))


async def release(tx: Tx, run_id: int) -> None:
    await tx.run(_TAKE, run=run_id, call=HEADROOM)


async def since(tx: Tx, first: date) -> dict[date, Decimal]:
    days = await tx.all(spending.select().where(spending.c.day >= first))
    return {row.day: row.micros for row in days}
