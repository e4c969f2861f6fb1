"""The days that the spend page sums: the last so many, or a calendar month."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from bot.web.dashboard.problems import not_found
from bot.web.dashboard.visit import Visit

LENGTHS = (7, 30, 90, 365)  # days
USUAL = 30


@dataclass(frozen=True)
class Period:
    """A range of days, with both ends included."""

    first: date
    last: date
    is_month: bool = False

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def month_before(self) -> str:
        return f"{self.first - timedelta(days=1):%Y-%m}"

    @property
    def month_after(self) -> str:
        return f"{self.last + timedelta(days=1):%Y-%m}"


def asked_for(visit: Visit, today: date) -> Period:
    month = visit.text("month")
    if not month:
        length = next((each for each in LENGTHS if each == visit.number("days")), USUAL)
        return Period(today - timedelta(days=length - 1), today)
    if not re.fullmatch(r"2[0-9]{3}-(0[1-9]|1[0-2])", month) or month > f"{today:%Y-%m}":
        raise not_found()
    first = date.fromisoformat(f"{month}-01")
    following = (first + timedelta(days=31)).replace(day=1)
    return Period(first, min(following - timedelta(days=1), today), is_month=True)
