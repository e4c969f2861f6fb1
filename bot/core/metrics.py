"""A metric is one of the company's numbers: a value for each month, and perhaps a plan."""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from bot.core.charts import Chart
from bot.core.evidence import Frozen
from bot.core.items import Item
from bot.core.language import _, speaking, spoken

PERCENT = "%"  # such a metric's values are fractions, as a table's are
MONTHS_TOLD, MONTHS_DRAWN = 6, 12

ByMonth = dict[date, Decimal]  # a month is its first day


class Metric(Frozen):
    """A metric's current values and plan, by month."""

    id: int
    name: str
    unit: str
    values: ByMonth
    plan: ByMonth
    stale_since: date | None = None  # its query is broken, or its link is dead
    readings: tuple[int, ...] = ()  # that its values come from

    @property
    def items(self) -> set[Item]:
        """The metric and its readings as items. Whatever quotes it must go when any of these is forgotten."""
        return {Item("metric", self.id), *(Item("reading", each) for each in self.readings)}

    @property
    def latest(self) -> date | None:
        return max(self.values, default=None)

    def months(self, most: int) -> list[date]:
        """The latest months that have a value, oldest first."""
        return sorted(self.values)[-most:]

    def written(self, value: Decimal | None) -> str:
        """A value with its unit, in the language being spoken."""
        if value is None:
            return "—"
        sign = "−" if value < 0 else ""
        if self.unit == PERCENT:
            return f"{sign}{_digits(value * 100, 2)}%"
        digits = _digits(value, self._decimals(value), cents=self.unit != "")
        if self.unit in ("$", "£", "€", "¥", "₹") and spoken() == "en":
            return f"{sign}{self.unit}{digits}"
        return f"{sign}{digits} {self.unit}".strip()

    def change(self, month: date) -> str:
        """How far it moved since the month before. Empty if that has no value."""
        return self._distance(self.values.get(month), self.values.get(month_before(month)))

    def against_plan(self, month: date) -> str:
        return self._distance(self.values.get(month), self.plan.get(month))

    def comparisons(self, month: date) -> list[str]:
        """Its change and its distance from plan, in words."""
        found = []
        if change := self.change(month):
            found.append(_("{change} on the month before", change=change))
        if gap := self.against_plan(month):
            found.append(_("{gap} against a plan of {plan}", gap=gap, plan=self.written(self.plan[month])))
        return found

    def period(self, month: date, today: date) -> str:
        """The month's name, with "so far" if it is the current month."""
        return _("{month} so far", month=month_name(month)) if month == today.replace(day=1) else month_name(month)

    def last_year(self) -> list[date]:
        """Up to twelve months that end with the latest, including those that have no value."""
        months = [self.latest] if self.latest else []
        while months and months[0] > min(self.values) and len(months) < MONTHS_DRAWN:
            months.insert(0, month_before(months[0]))
        return months

    def chart(self) -> Chart | None:
        if not (months := self.last_year()):
            return None
        scale = 100 if self.unit == PERCENT else 1
        named = {_("Actual"): self.values, _("Planned"): self.plan}
        series = {
            name: [known[month] * scale if month in known else None for month in months]
            for name, known in named.items()
            if any(month in known for month in months)
        }
        kind = "line" if len(self.values) > 2 else "bar"
        return Chart.of(self.name, [f"{month:%Y-%m}" for month in months], series, kind, self.unit, [_("Planned")])

    def told(self, today: date) -> str:
        """The latest values, as seats read them."""
        with speaking("en"):
            months = "; ".join(self._told_of(month, today) for month in self.months(MONTHS_TOLD))
        stale = f" (not updated since {self.stale_since}: its query or its link is broken)" if self.stale_since else ""
        return f"{self.name}{stale}: {months or 'no value'}"

    def _decimals(self, value: Decimal) -> int:
        """How many decimals to show. A plan comes from formulas, and must not stand as 162.71 beside 153 clinics."""
        if abs(value) >= 100 and self.values and not any(each % 1 for each in self.values.values()):
            return 0
        return 4 if abs(value) < 1 else 2

    def _told_of(self, month: date, today: date) -> str:
        so_far = " so far" if month == today.replace(day=1) else ""
        plan = f" (plan {self.written(self.plan[month])})" if month in self.plan else ""
        return f"{month:%Y-%m}{so_far} {self.written(self.values[month])}{plan}"

    def _distance(self, value: Decimal | None, base: Decimal | None) -> str:
        """How far `value` is from `base`: in percent, or in points between percentages.

        It is a plain amount if `base` is not positive or `value` is negative, where a percentage would mislead.
        """
        if value is None or base is None:
            return ""
        gap = value - base
        sign = "+" if gap > 0 else "−" if gap < 0 else "±"
        if self.unit == PERCENT:
            return _("{points} pp", points=sign + _digits(gap * 100, 2))
        if base <= 0 or value < 0:
            return sign + self.written(abs(gap))
        share = gap / base * 100
        return f"{sign}{_digits(share, 1 if abs(share) < 10 else 0)}%"


def month_before(month: date) -> date:
    return (month - timedelta(days=1)).replace(day=1)


def month_name(month: date) -> str:
    """Format a month as in “Jan 2026”, in the language being spoken."""
    from babel.dates import format_date

    return format_date(month, "LLL y", locale=spoken())


def _digits(value: Decimal, decimals: int, *, cents: bool = False) -> str:
    """Format a number without its sign. With `cents`, 12.5 is 12.50."""
    from babel.numbers import format_decimal

    rounded = abs(value).quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    fraction = "00##" if cents and rounded % 1 else "####"
    return format_decimal(rounded, f"#,##0.{fraction}", locale=spoken())
