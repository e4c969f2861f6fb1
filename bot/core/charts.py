"""A chart as data, checked, so that it can be drawn for a phone and again for a page."""

import asyncio
import math
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Self, get_args

from bot.core.canvas import PHONE, Size
from bot.core.evidence import Frozen
from bot.core.plots import Kind, Plot, Series
from bot.core.posts import AttachedFile, File, file_name
from bot.core.text import shorten, storable

MOST_SERIES, MOST_POINTS, MOST_BARS = 6, 1000, 60
LARGEST = 1e18
CHART_HELP = (
    'chart(title, x, series, kind="line", unit="", dashed=[]) puts a picture under your answer. x is labels, numbers '
    'or ISO dates ("2027-01"); series is {name: values}, with None for a gap. kind is line, bar, stacked, or range '
    '(a shaded band: low and high, or low, middle and high). unit is "$", "€", "%" (4.5 is 4.5%) or a word. '
    "dashed names the series that are plans. The same title again replaces the chart."
)
_OTHER_NAMES = {"lines": "line", "bars": "bar", "column": "bar", "barh": "bar", "band": "range", "fan": "range"}


class ChartError(ValueError):
    """What is wrong with a chart's data and how to mend it, for whoever wrote the script."""


class Chart(Frozen):
    """A chart's title, kind and data. Make one with `of`."""

    title: str
    x: Sequence[float] | Sequence[str]
    series: Sequence[Series]
    kind: Kind = "line"
    unit: str = ""

    @classmethod
    def of(
        cls, title: object, x: object, series: object, kind: object = "line", unit: object = "", dashed: object = ()
    ) -> Self:
        """Make a chart from what a script passed. Raises ChartError if that cannot be drawn."""
        if not isinstance(title, str) or not title.strip():
            raise ChartError("A chart's first argument is its title, as text.")
        places, known_kind = _places(x), _kind(kind)
        named = series if isinstance(series, Mapping) else {title: _listed(series, "series")}
        if not 1 <= len(named) <= MOST_SERIES:
            raise ChartError(f"A chart takes 1 to {MOST_SERIES} series, not {len(named)}. Sum the small ones as Other.")
        plans = [dashed] if isinstance(dashed, str) else _listed(dashed or (), "dashed")
        lines = [_series(name, values, len(places), name in plans) for name, values in named.items()]
        if not any(line.known for line in lines):
            raise ChartError("Every value is None, so there is nothing to draw.")
        if known_kind == "range" and len(lines) not in (2, 3, 5):
            raise ChartError("A range takes two series (low and high), three (with the middle) or five percentiles.")
        if known_kind in ("bar", "stacked") and len(places) > MOST_BARS:
            raise ChartError(f"{len(places)} bars cannot be read. Group them into {MOST_BARS}, or draw a line.")
        return cls(title=_words(title, 120), x=places, series=lines, kind=known_kind, unit=_words(unit or "", 30))

    @property
    def receipt(self) -> str:
        """The reply to the seat that drew the chart. It has no values, since a tool's values count as a source."""
        return f"The chart goes under your answer. A document places it with ![{self.title}](chart)."

    def draw(self, size: Size = PHONE, *, titled: bool = True) -> bytes:
        """Draw it as a PNG, in the language being spoken."""
        return Plot(self.title, self.x, self.series, self.kind, self.unit, size).png(titled=titled)

    async def png(self) -> bytes:
        return await asyncio.to_thread(self.draw)

    async def attached(self) -> AttachedFile:
        picture = File(name=file_name(f"{self.title.replace('/', ' ')}.png"), data=await self.png())
        return AttachedFile(file=picture, chart=self.model_dump(mode="json"))


def _kind(kind: object) -> Kind:
    name = str(kind).strip().lower()
    name = "stacked" if "stack" in name else _OTHER_NAMES.get(name, name)
    kinds: tuple[Kind, ...] = get_args(Kind)
    for known in kinds:
        if known == name:
            return known
    raise ChartError(f"There is no chart of kind {_words(kind, 30)!r}. Choose from: {', '.join(kinds)}.")


def _listed(values: object, what: str) -> list[object]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Collection):
        raise ChartError(f"{what} must be a list, not {type(values).__name__}.")
    if len(values) > MOST_POINTS:
        raise ChartError(f"{what} has {len(values):,} values, and a chart takes {MOST_POINTS:,}. Group them first.")
    return list(values)


def _places(x: object) -> list[float] | list[str]:
    if not (places := _listed(x, "x")):
        raise ChartError("x is empty, so there is nothing to draw.")
    numbers = [_number(place, "x") for place in places if isinstance(place, int | float | Decimal)]
    if len(numbers) == len(places) and None not in numbers:
        return [number or 0.0 for number in numbers]
    return [_words(place.isoformat() if isinstance(place, date) else place, 60) for place in places]


def _series(name: object, values: object, length: int, dashed: bool) -> Series:
    what = f"Series {_words(name, 40)!r}"
    listed = _listed(values, what)
    if len(listed) != length:
        raise ChartError(f"{what} has {len(listed)} values and x has {length}. Give one for each, or None for a gap.")
    return Series(name=_words(name, 40), values=[_number(value, what) for value in listed], dashed=dashed)


def _number(value: object, what: str) -> float | None:
    if value is None or value == "":
        return None
    if isinstance(value, int | float | Decimal | str):
        with suppress(ValueError, OverflowError):
            if math.isnan(number := float(value)):
                return None
            if abs(number) < LARGEST:
                return number
    shown = "a number too large to draw" if isinstance(value, int | float) else repr(_words(value, 30))
    raise ChartError(f"{what} holds {shown}. Give plain numbers, or None for a gap.")


def _words(value: object, most: int) -> str:
    return "–" if value is None else shorten(storable(str(value)), most)
