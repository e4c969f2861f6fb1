"""Money: what each day has spent, and what is held for runs and calls under way.

Every change takes one lock and reads only today's total and the live holds, so the budget
is exact under any concurrency and the work does not grow with history.

A member's run passes a `share`: the sum that members may spend together. It must fit that as well as the budget.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache

import sqlalchemy as sa

from bot.core.money import ZERO
from bot.store.database import Row, Tx, insert_into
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
    """The signal that a cost has been charged."""

    cost: Decimal


class OverBudget(Exception):
    """Raised when less money is `left` than is `needed`. Up to `soon` may be left once the calls under way settle."""

    def __init__(self, needed: Decimal, left: Decimal, soon: Decimal = ZERO, *, of_members: bool = False) -> None:
        self.needed, self.left, self.soon = needed, left, soon
        self.of_members = of_members  # it is their share that is short, and not the budget


def _sum_where(condition: sa.ColumnElement[bool]) -> sa.ColumnElement[Decimal]:
    return sa.func.sum(sa.case((condition, holds.c.micros), else_=sa.literal_column("0")), type_=Micros)


def _balance_query(spent: sa.ColumnElement[Decimal], *whose: sa.ColumnElement[bool]) -> sa.Select[Decimal, Decimal]:
    headroom = _sum_where(holds.c.invocation_id == HEADROOM).label("headroom")
    calls = _sum_where(holds.c.invocation_id != HEADROOM).label("calls")
    run = sa.select(headroom, calls).where(*whose).group_by(holds.c.run_id).subquery().c
    # A run's calls draw on its headroom first, so it ties up the larger of the two.
    held = sa.select(sa.func.sum(sa.case((run.headroom > run.calls, run.headroom), else_=run.calls), type_=Micros))
    today = sa.select(spent).where(spending.c.day == sa.bindparam("today"))
    return sa.select(today.scalar_subquery(), held.scalar_subquery())


_BALANCE = _balance_query(spending.c.micros)
_MEMBERS_BALANCE = _balance_query(spending.c.member_micros, holds.c.by_member)
_RUN = holds.c.run_id == sa.bindparam("run")
_CALL = _RUN & (holds.c.invocation_id == sa.bindparam("call"))
_CHARGE = sa.bindparam("charge", type_=Micros)
_OF_RUN = holds.select().where(_RUN)
_TAKE = holds.delete().where(_CALL).returning(holds)
_SHRINK = (
    holds.update().where(_CALL).values(micros=sa.case((holds.c.micros > _CHARGE, holds.c.micros - _CHARGE), else_=0))
)


async def balance(tx: Tx, budget: Decimal) -> Balance:
    spent, held = await tx.one(_BALANCE, today=tx.today)
    return Balance(budget, spent or ZERO, held or ZERO)


async def members_balance(tx: Tx, share: Decimal) -> Balance:
    spent, held = await tx.one(_MEMBERS_BALANCE, today=tx.today)
    return Balance(share, spent or ZERO, held or ZERO)


async def hold(tx: Tx, run_id: int, headroom: Decimal, budget: Decimal, share: Decimal | None = None) -> None:
    """Set aside a run's headroom. Raises OverBudget."""
    if not headroom:
        return
    await tx.lock("ledger")
    if headroom > (left := (await balance(tx, budget)).left):
        raise OverBudget(headroom, left)
    if share is not None and headroom > (left := (await members_balance(tx, share)).left):
        raise OverBudget(headroom, left, of_members=True)
    await _put(tx, run_id, HEADROOM, headroom, by_member=share is not None)


async def reserve(
    tx: Tx,
    run_id: int,
    invocation_id: int,
    worst: Decimal,
    guess: Decimal,
    budget: Decimal,
    share: Decimal | None = None,
) -> None:
    """Set aside a call's worst case: from its run's hold, and then from what nobody holds. Raises OverBudget."""
    await tx.lock("ledger")
    of_run = await tx.all(_OF_RUN, run=run_id)
    own = next((row for row in of_run if row.invocation_id == invocation_id), None)
    # What the turn holds already is its to use: room kept after tools, or a try that committed unheard.
    covered = max(own.micros if own else ZERO, _spare([row for row in of_run if row != own]))

    def require(day: Balance, others: Sequence[Row], *, of_members: bool) -> None:
        unspent = day.budget - day.spent
        if worst > (left := max(covered, _free(run_id, others, unspent))):
            # Two turns that each keep room must not wait for each other.
            staying = [row for row in others if row.invocation_id == HEADROOM or (own and _is_room(row))]
            raise OverBudget(worst, left, max(left, _free(run_id, staying, unspent)), of_members=of_members)

    if worst > covered:
        others = [row for row in await tx.all(holds.select()) if row != own]
        require(await balance(tx, budget), others, of_members=False)
        if share is not None:
            require(await members_balance(tx, share), [row for row in others if row.by_member], of_members=True)
    await _put(tx, run_id, invocation_id, worst, guess, by_member=share is not None)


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
        await spend(tx, call.day, charge, by_member=call.by_member)
        await tx.run(_SHRINK, run=run_id, call=HEADROOM, charge=charge)
    if keep_room and (room := call.micros - (charge or ZERO)) > 0:
        await _put(tx, run_id, invocation_id, room, by_member=call.by_member)
    return charge


async def _put(tx: Tx, run_id: int, call: int, held: Decimal, guess: Decimal = ZERO, *, by_member: bool) -> None:
    sums = {"micros": held, "guess_micros": guess}
    await tx.put(holds, run_id=run_id, invocation_id=call, day=tx.today, by_member=by_member, **sums)


def _is_room(hold: Row) -> bool:
    """Whether a hold is only room kept between a turn's calls, so that nothing is owed on it."""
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


async def spend(tx: Tx, day: date, cost: Decimal, *, by_member: bool = False) -> None:
    await tx.run(_add_to_day(tx.postgres), day=day, micros=cost, member_micros=cost if by_member else ZERO)
    tx.signal(Spent(cost))


@cache
def _add_to_day(postgres: bool) -> sa.Executable:
    insert = insert_into(spending, postgres)
    total = {name: spending.c[name] + insert.excluded[name] for name in ("micros", "member_micros")}
    return insert.on_conflict_do_update(index_elements=["day"], set_=total)


async def release(tx: Tx, run_id: int) -> None:
    await tx.run(_TAKE, run=run_id, call=HEADROOM)


async def since(tx: Tx, first: date) -> dict[date, Decimal]:
    days = await tx.all(spending.select().where(spending.c.day >= first))
    return {row.day: row.micros for row in days}
