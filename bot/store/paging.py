"""A long list, a page at a time. A page is named by its first row's key, so new rows never shift it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import sqlalchemy as sa

from bot.store.database import Row, Tx

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Listing(Generic[T]):
    """One page of a list, and the keys of the pages beside it."""

    rows: Sequence[T]
    total: int
    before: int = 0  # rows on earlier pages
    back: int | None = None  # None also where the page before is the first
    on: int | None = None

    def of(self, rows: Sequence[U]) -> "Listing[U]":
        """The same page, with its rows in another form."""
        page: Listing[Any] = self
        return replace(page, rows=rows)


async def page(
    tx: Tx,
    query: sa.Select[Any],
    size: int,
    upto: int | None = None,
    *,
    by: sa.ColumnElement[Any] | None = None,
    ascending: bool = False,
) -> Listing[Row]:
    """Read one page of a query, from the row whose id is `upto`, in the order of `by` and then of the ids.

    Only the page's own rows are read in full.
    """
    key = query.selected_columns.id
    order = [key] if by is None else [by, key]
    forwards = [each.asc() if ascending else each.desc() for each in order]
    backwards = [each.desc() if ascending else each.asc() for each in order]
    keys = query.with_only_columns(key, maintain_column_froms=True)
    counting = query.with_only_columns(sa.func.count(), maintain_column_froms=True)

    before, back = 0, None
    start = await _place_of(tx, order, upto) if upto else None
    if start is not None:
        place = sa.tuple_(*order)
        earlier = place < start if ascending else place > start
        before = await tx.value(counting.where(earlier))
        back = await tx.value(keys.where(earlier).order_by(*backwards).offset(size - 1).limit(1))
        keys = keys.where(~earlier)
    ids = [row.id for row in await tx.all(keys.order_by(*forwards).limit(size + 1))]
    found = {row.id: row for row in await tx.all(sa.select(*query.selected_columns).where(key.in_(ids[:size])))}
    total = await tx.value(counting) if ids[size:] else before + len(ids)
    rows = [found[each] for each in ids if each in found]
    return Listing(rows, total, before, back if before > size else None, next(iter(ids[size:]), None))


def page_of(rows: Sequence[T], key: Callable[[T], int], size: int, upto: int | None = None) -> Listing[T]:
    """One page of rows that are in memory, sorted with the highest key first."""
    before = sum(key(row) > upto for row in rows) if upto else 0
    back = key(rows[before - size]) if before > size else None
    on = key(rows[before + size]) if rows[before + size :] else None
    return Listing(rows[before : before + size], len(rows), before, back, on)


async def _place_of(tx: Tx, order: Sequence[sa.ColumnElement[Any]], upto: int) -> sa.Tuple | None:
    """The sort values of the row whose id is `upto`, to compare others with. None if it has gone."""
    values = await tx.first(sa.select(*order).where(order[-1] == upto)) if order[1:] else [upto]
    if not values:
        return None
    return sa.tuple_(*(sa.literal(value, column.type) for value, column in zip(values, order, strict=True)))
