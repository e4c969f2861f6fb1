"""95% intervals that behave on a handful of cases."""

import math
import random
from collections.abc import Sequence
from decimal import Decimal
from statistics import quantiles

from bot.core.evidence import Frozen

Z = 1.96
RESAMPLES = 2_000


class Rate(Frozen):
    """How often something happened, with its interval."""

    hits: int
    of: int
    interval: tuple[float, float] | None


class Mean(Frozen):
    """An average, with its interval."""

    mean: Decimal | None
    interval: tuple[Decimal, Decimal] | None


def rate(outcomes: Sequence[bool]) -> Rate:
    """The share of true outcomes, with Wilson's interval, which stays wide when none or all are true."""
    hits, n = sum(outcomes), len(outcomes)
    if not n:
        return Rate(hits=0, of=0, interval=None)
    centre = (hits + Z**2 / 2) / (n + Z**2)
    reach = Z * math.sqrt(hits * (n - hits) / n + Z**2 / 4) / (n + Z**2)
    return Rate(hits=hits, of=n, interval=(round(max(0, centre - reach), 4), round(min(1, centre + reach), 4)))


def mean(values: Sequence[Decimal]) -> Mean:
    """The mean, with an interval from a seeded bootstrap, since costs and times are skewed."""
    if len(values) < 2:
        return Mean(mean=next(iter(values), None), interval=None)
    dice = random.Random(0)
    cuts = quantiles((_average(dice.choices(values, k=len(values))) for _ in range(RESAMPLES)), n=40)
    return Mean(mean=round(_average(values), 6), interval=(round(cuts[0], 6), round(cuts[-1], 6)))


def _average(values: Sequence[Decimal]) -> Decimal:
    return sum(values, Decimal(0)) / len(values)
