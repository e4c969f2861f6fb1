"""How good forecasts were. Pure functions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from bot.store.forecasts import Resolved

ENOUGH = 10  # outcomes, before the scores are worth telling a chair
BANDS = 5
Bet = tuple[int, bool]  # the percentage given, and whether it happened


@dataclass(frozen=True)
class Standing:
    """One forecaster's score, and how many forecasts it rests on."""

    name: str
    human: bool
    brier: float
    forecasts: int


@dataclass(frozen=True)
class Band:
    """Forecasts of about the same probability. Both figures are percentages."""

    said: float
    happened: float
    forecasts: int


def brier(bets: Sequence[Bet]) -> float:
    """The mean squared error: 0 is perfect, 0.25 a coin toss, 1 sure and wrong."""
    return sum((percent - 100 * happened) ** 2 for percent, happened in bets) / (100**2 * len(bets))


def standings(resolved: Iterable[Resolved]) -> list[Standing]:
    """Each forecaster's score, best first. Someone who was renamed keeps their record, under their latest name."""
    by_forecaster = defaultdict(list)
    for each in resolved:
        by_forecaster[each.forecaster].append(each)
    found = map(_standing, by_forecaster.values())
    return sorted(found, key=lambda each: (each.brier, -each.forecasts, each.name))


def _standing(own: Sequence[Resolved]) -> Standing:
    bets = [(each.percent, each.outcome) for each in own]
    return Standing(own[-1].name, own[-1].human, brier(bets), len(bets))


def settled(resolved: Iterable[Resolved]) -> int:
    """Count the decisions that the forecasts are about: five probabilities for one claim are one outcome."""
    return len({each.decision_id for each in resolved})


def calibration(bets: Iterable[Bet]) -> list[Band]:
    banded = defaultdict(list)
    for percent, happened in bets:
        banded[min(percent * BANDS // 100, BANDS - 1)].append((percent, happened))
    return [_band(banded[index]) for index in sorted(banded)]


def _band(bets: Sequence[Bet]) -> Band:
    percents, outcomes = zip(*bets, strict=True)
    return Band(fmean(percents), 100 * fmean(outcomes), len(bets))
