"""Money: what each day has spent, and what is held for runs and calls under way.

Every change takes one lock and reads only today's total and the live holds, so the budget
is exact under any concurrency and the work does not grow with history.
"""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import sqlalchemy as sa

from bot.core.money import ZERO
from bot.store.database import Tx
from bot.store.schema import holds, spending
from bot.store.types import Micros

HEADROOM = 0  # the `invocation_id` of a hold that belongs to the whole run


@dataclass(frozen=True)
class Balance:
    budget: Decimal
    spent: Decimal
    held: Decimal

    @property
    def left(self) -> Decimal:
        return max(ZERO, self.budget - self.spent - self.held)


@dataclass(frozen=True)
class Spent:
    cost: Decimal


class OverBudget(Exception):
    def __init__(self, needed: Decimal, left: Decimal) -> None:
        self.needed, self.left = needed, left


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
_OF_RUN, _OF_CALL = _PER_RUN.where(_RUN), holds.select().where(_CALL)
_TAKE = holds.delete().where(_CALL).returning(holds.c.day, holds.c.guess_micros)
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
    if await tx.first(_OF_CALL, run=run_id, call=invocation_id):
        return  # an earlier try committed unheard, and its hold must not count against it
    own = await tx.first(_OF_RUN, run=run_id)
    spare = max(ZERO, own.headroom - own.calls) if own else ZERO
    if worst > spare and worst > (left := spare + (await balance(tx, budget)).left):
        raise OverBudget(worst, left)
    await tx.put(holds, run_id=run_id, invocation_id=invocation_id, micros=worst, guess_micros=guess, day=tx.today)


async def settle(tx: Tx, run_id: int, invocation_id: int, cost: Decimal | None) -> Decimal | None:
    """Charge a call (at its guess, if the cost is unknown) to the day it began. None if it is settled already."""
    await tx.lock("ledger")
    if not (call := await tx.first(_TAKE, run=run_id, call=invocation_id)):
        return None
    charge: Decimal = call.guess_micros if cost is None else cost
    await spend(tx, call.day, charge)
    await tx.run(_SHRINK, run=run_id, call=HEADROOM, charge=charge)
    return charge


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
