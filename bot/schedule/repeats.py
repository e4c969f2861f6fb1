"""How an entry of the schedule repeats."""

import calendar
from datetime import date, datetime, time, timedelta
from typing import Literal

from bot.core.evidence import Frozen

MORNING = time(9)  # unless somebody names a time
LAST_DAY = 31


class Repeat(Frozen):
    """Every so many days, weeks or months from `start`, at a time on the wall clock."""

    unit: Literal["day", "week", "month"]
    start: date
    at: time
    every: int = 1
    weekdays: tuple[int, ...] = ()  # of a week, from Monday's 0
    day: int = 0  # of a month; a shorter month uses its last

    @classmethod
    def daily(cls, at: time, start: date) -> "Repeat":
        return cls(unit="day", start=start, at=at)

    def next_after(self, now: datetime) -> datetime:
        """The first time after `now`, in its zone.

        When the clocks change, an hour that comes twice counts once, and one that is skipped comes an hour later.
        """
        day = max(now.date(), self.start)
        while True:
            moment = datetime.combine(day, self.at, now.tzinfo)
            if self._falls_on(day) and moment.timestamp() > now.timestamp():
                return moment
            day += timedelta(days=1)

    def _falls_on(self, day: date) -> bool:
        days = (day - self.start).days
        if self.unit == "day":
            return days % self.every == 0
        if self.unit == "week":
            weeks = (days + self.start.weekday()) // 7
            return weeks % self.every == 0 and day.weekday() in self.weekdays
        months = (day.year - self.start.year) * 12 + day.month - self.start.month
        return months % self.every == 0 and day == day_of_month(day, self.day)


def day_of_month(month: date, day: int) -> date:
    """That day of the month, or its last if it is shorter."""
    return month.replace(day=min(day, calendar.monthrange(month.year, month.month)[1]))


def months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return day_of_month(date(year, month + 1, 1), day.day)
