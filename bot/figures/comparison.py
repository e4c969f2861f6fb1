"""Whether a figure is what its sum comes to. Only a sum that cannot be read as right is called wrong."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from bot.figures import currencies
from bot.figures.numbers import POINTS, ROUGHLY, Number
from bot.figures.signs import sign_of, tells_of_a_fall
from bot.figures.sums import Sum

ROUNDED_OPERANDS = Decimal("0.011")  # by which "$11.2k × 12" may miss a result that came from the unrounded figure
PERIODS_IN_A_YEAR = (12, 52)

_HEDGE = re.compile(
    r"(?:[~≈]|\b(?:about|roughly|around|approximately|some|etwa|rund|ca\.|unos|близько|приблизно)) *$", re.IGNORECASE
)
_BOUND = re.compile(
    r"(?:[<>]|\b(?:over|under|than|nearly|almost|least|most|up to|über|unter|fast|knapp|más de|casi|понад|майже)) *$",
    re.IGNORECASE,
)
_POINTS = re.compile(r"[ -]*(?:(?P<basis>bps?|basis)\b|pp\b|p\.p|pts?\b|(?:percentage[ -])?point|prozentp|punt|п\.)")
_TIME = r"(?:y(?:ea)?rs?|mo(?:nth)?s?|weeks?|jahr\w*|monat\w*|woche\w*|años?|mes(?:es)?|semanas?|р[іо]к\w*|місяц\w*)\b"
_DURATION = re.compile(rf" +{_TIME}", re.IGNORECASE)
_PER_PERIOD = re.compile(rf"(?: *| +\w+ +| */){_TIME}", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    """The claim that a figure of a text is what a sum comes to."""

    text: str
    figure: Number
    sum: Sum
    scales: Collection[int] = ()  # in which the sources give the sum's bare numbers

    def holds(self) -> bool:
        return any(self._has_the_sign(value) and self._is_near(abs(value), point) for value, point in self._readings)

    def is_disproved(self) -> bool:
        """Whether a claim that does not hold is surely wrong, even allowing for a change of unit or for rounding."""
        readings = self._readings
        if not readings or self.figure.is_year or self._changes_unit():
            return False
        if any(self._is_near(abs(value), point) for value, point in readings):
            return True  # in all but its sign
        rounded = any(each.zeros or each.percent or each.last_digit() < 1 for each in self.sum.operands)
        factors = PERIODS_IN_A_YEAR if _PER_PERIOD.match(self.text, self.figure.end) else ()
        for value, point in readings:
            if rounded and abs(abs(value) - self.figure.value(point)) <= abs(value) * ROUNDED_OPERANDS:
                return False
            if self.figure.percent and self._is_near(abs(value - 100), point):  # a growth, worked out as its factor
                return False
            if any(self._is_near(abs(each), point) for n in factors for each in (value * n, value / n)):
                return False
        return True

    def right_value(self) -> str:
        """Write the sum's result, in its likeliest reading, with the figure's own currency and separators."""
        figure, numbers = self.figure, [*self.sum.operands, self.figure]
        point = "," if any(re.search(r",\d\d?$|\.\d{3}[.,]|\.000$", each.digits) for each in numbers) else "."
        stated = figure.value(point) or 1
        values = (value for value, mark in self._readings if mark == point)
        value = min(values, key=lambda each: abs(math.log(abs(each) / stated or 1e-9)), default=Decimal(0))
        rounded = round(abs(value), max(0 if abs(value) >= 1000 else 2, min(2 - value.adjusted(), 12)))
        digits = f"{rounded.normalize():,f}".translate(str.maketrans(",.", ".," if point == "," else ",."))
        before, _digits, after = figure.written.partition(figure.digits)
        prefix, suffix = before.strip("-−–+("), after.strip(")")
        if figure.zeros:
            suffix = f" {figure.currency}" if figure.currency and not prefix else ""
        return f"{'−' if value < 0 else ''}{prefix}{digits}{suffix}"

    @cached_property
    def _readings(self) -> list[tuple[Decimal, str]]:
        """What the sum's value may mean: people leave out a "× 100", and name a scale on one side only."""
        sums = [self.sum, *self.sum.other_readings()] if self.sum.result else [self.sum]
        values = [(each.value(point), point) for point in POINTS for each in sums]
        if not self.sum.result:  # a working may have a decimal point, though the prose has a comma
            values.append((self.sum.value("."), ","))
        shifts = dict.fromkeys(self._shifts())
        return [(value.scaleb(zeros), point) for value, point in values if value is not None for zeros in shifts]

    def _shifts(self) -> list[int]:
        figure, operands = self.figure, self.sum.operands
        if figure.percent:
            return [2, 0]
        if points := _POINTS.match(self.text, figure.end):
            return [4, 2, 0] if points["basis"] else [2, 0]
        if stated := {operand.zeros for operand in operands if operand.zeros}:  # "$840k / 45 = 18.7"
            bare = any(not (each.zeros or each.percent or each.is_constant) for each in operands)
            return [0, *(-zeros for zeros in stated if bare and figure.is_bare)]
        return [0, figure.zeros, *self.scales]

    def _is_near(self, value: Decimal, point: str) -> bool:
        figure = self.figure
        stated, leeway, digit = figure.value(point), figure.leeway(point), figure.last_digit(point)
        before = self.text[max(figure.start - 20, 0) : figure.start]
        if _BOUND.search(before):
            leeway = max(stated * ROUGHLY, min(figure.step(point), stated / 2))
        elif self.sum.rough or _HEDGE.search(before):
            leeway = max(leeway, stated * ROUGHLY, figure.step(point) / 2)
        is_count = figure.is_bare and digit == 1  # of months that the cash lasts, or of hires that it takes
        cut_short = 0 <= value - stated < min(digit, stated / 10)
        return abs(value - stated) <= leeway or cut_short or (is_count and abs(value - stated) < 1)

    def _has_the_sign(self, value: Decimal) -> bool:
        figure = self.figure
        if value >= 0:
            return not (value and figure.sign < 0 and self.sum.is_difference)
        if sign := sign_of(figure, self.text):
            return sign < 0
        # An equation states its result's sign. A sentence may give only the size.
        return not self.sum.result or tells_of_a_fall(self.text, self.sum.operands[0].start, figure.end)

    def _changes_unit(self) -> bool:
        """Whether the figure is in another unit than its sum, as in "2 engineers + 1 AE = $395k"."""
        figure, operands = self.figure, self.sum.operands
        money = [each.currency for each in operands if each.currency]
        if money and all(currencies.conflict(figure.currency, each) for each in money):
            return True
        if not self.sum.result:
            return False
        if figure.currency and not money:
            return any(re.match(r" (?![xх] )[^\W\d]", self.text[each.end : each.end + 3]) for each in operands)
        is_no_amount = figure.percent or _DURATION.match(self.text, figure.end)
        return bool(money and is_no_amount and not figure.currency and "/" not in self.sum.signs)
