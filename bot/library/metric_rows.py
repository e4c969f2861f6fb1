"""Reading what a metric's query returns as one value for each month."""

import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from bot.core.metrics import ByMonth
from bot.core.text import shorten
from bot.tables.query import MAX_ROWS, QueryError, QueryResult

LARGEST = Decimal(10) ** 18
_IN_DIGITS = re.compile(r"((?:19|20)\d\d)[-/.]?(0[1-9]|1[0-2])(?:[-/.]\d\d(?:[ T].*)?)?")
_IN_WORDS = ("%b %Y", "%B %Y", "%Y %b", "%b-%Y")


def by_month(result: QueryResult, today: date) -> ByMonth:
    """Read a query's result as one value for each month. Raises QueryError, which says how to mend the query."""
    try:
        return _by_month(result, today)
    except ValueError as reason:
        raise QueryError(str(reason), result.sources) from None


def _by_month(result: QueryResult, today: date) -> ByMonth:
    names = [column.lower() for column in result.columns]
    if {"period", "value"} <= set(names):
        places = names.index("period"), names.index("value")
    elif len(names) == 2:
        places = 0, 1
    else:
        raise ValueError("It must return the columns period and value.")
    if result.more:
        raise ValueError(f"It returns more than {MAX_ROWS} rows. Return one for each month.")
    found: ByMonth = {}
    for period, value in ((row[places[0]], row[places[1]]) for row in result.rows):
        if period is None or value is None:  # a column of totals, or a month that is not filled in
            continue
        month, amount = _month(period), _amount(value)
        if month in found:
            raise ValueError(f"It returns several rows for {month:%Y-%m}. Group by date_trunc('month', …).")
        found[month] = amount
    found = {month: amount for month, amount in found.items() if amount or month <= today}  # a sheet's empty sums
    if not found:
        raise ValueError("It returns no month with a value.")
    return found


def _month(period: object) -> date:
    if isinstance(period, date):
        return date(period.year, period.month, 1)
    text = str(period).strip()
    if digits := _IN_DIGITS.fullmatch(text):
        return date(int(digits[1]), int(digits[2]), 1)
    for layout in _IN_WORDS:
        with suppress(ValueError):
            return datetime.strptime(text, layout).date()  # noqa: DTZ007
    raise ValueError(f"The period {shorten(text, 40)!r} is no month of a year. Return a DATE, or text like 2027-01.")


def _amount(value: object) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        raise ValueError(f"The value {shorten(str(value), 40)!r} is no number.")
    amount = Decimal(f"{value:.12g}") if isinstance(value, float) else Decimal(value)  # further digits are noise
    if not amount.is_finite() or abs(amount) >= LARGEST:
        raise ValueError(f"The value {amount} cannot be kept. Is something divided by zero?")
    return amount
