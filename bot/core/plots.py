"""Draws a chart's lines, bars or range with matplotlib."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle, pairwise
from statistics import fmean
from typing import TYPE_CHECKING, Any, Literal

from rich.cells import cell_len

from bot.core import canvas
from bot.core.axis_labels import amount, are_months, calendar_labels, dates_in, sign_of, wrapped
from bot.core.canvas import BLUE, GREY, INK, ORANGE, QUIET, RULE, Size
from bot.core.evidence import Frozen

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

COLOURS = (BLUE, ORANGE, "#12907e", "#8a5cc7", "#c2406a", "#4a5260")
LETTERS = 12.5  # to an inch
STRIDES = (1, 2, 3, 4, 6, 12, 24, 36, 60, 120, 240, 500, 1000)  # between labels: what suits months suits the rest

Kind = Literal["line", "bar", "stacked", "range"]
Legend = list[tuple["Artist", str]]


class Series(Frozen):
    """One line, or one colour of bars."""

    name: str
    values: Sequence[float | None]
    dashed: bool = False

    @property
    def known(self) -> list[float]:
        return [value for value in self.values if value is not None]


@dataclass
class Plot:
    """Lays out and draws one chart at one size."""

    title: str
    x: Sequence[float] | Sequence[str]
    series: Sequence[Series]
    kind: Kind
    unit: str
    size: Size

    def png(self, *, titled: bool) -> bytes:
        size = self.size
        if self._sideways:
            rows = len(self.x) * (0.36 if self.kind == "stacked" else 0.14 + 0.22 * len(self.series))
            size = replace(size, height=min(max(size.height, rows + 1.2), 20))
        return canvas.render(self.title if titled else "", size, self._draw)

    def _draw(self, axes: Axes) -> None:
        draw = {"line": self._lines, "bar": self._bars, "stacked": self._bars, "range": self._range}
        legend = draw[self.kind](axes)
        if self.kind == "bar" and axes.texts:  # each bar has its value, so a scale would only take room
            (axes.set_xticks if self._sideways else axes.set_yticks)([])
        else:
            self._label_values(axes)
        low, high = axes.get_xlim() if self._sideways else axes.get_ylim()
        if low < 0 < high:
            (axes.axvline if self._sideways else axes.axhline)(0, color=QUIET, linewidth=1)
        self._label_places(axes)
        if self.unit and not sign_of(self.unit):
            axes.set_title(self.unit, loc="left", fontsize=10, color=QUIET)
        if len(self.series) > 1 or self.series[0].name.casefold() not in self.title.casefold():
            handles, names = zip(*legend, strict=True)
            columns = max(1, int(self.size.width * LETTERS // (max(map(_width, names)) + 5)))
            look: dict[str, Any] = {"frameon": False, "fontsize": 10.5, "handlelength": 1.4, "columnspacing": 1.2}
            axes.figure.legend(
                handles, [wrapped(name, 44) for name in names], loc="outside lower center", ncols=columns, **look
            )

    # Where things stand.

    @cached_property
    def _labels(self) -> list[str]:
        return [place if isinstance(place, str) else _plain_number(place) for place in self.x]

    @cached_property
    def _positions(self) -> list[float]:
        """Each point's place on the x axis. A line keeps the true distances between ordered dates or numbers."""
        true = [place for place in self.x if isinstance(place, float)]
        if days := dates_in(self._labels):
            months = are_months(days)
            true = [day.year * 12 + day.month if months else day.toordinal() for day in days]
        in_order = all(a < b for a, b in pairwise(true)) or all(a > b for a, b in pairwise(true))
        return true if true and in_order and not self._has_bars else list(range(len(self.x)))

    @property
    def _has_bars(self) -> bool:
        return self.kind in ("bar", "stacked")

    @property
    def _room(self) -> float:
        """How many letters fit across the plot."""
        return (self.size.width - 1) * LETTERS

    @cached_property
    def _sideways(self) -> bool:
        """Whether bars are horizontal, because their names do not fit under them and cannot be thinned out."""
        are_names = not dates_in(self._labels) and not all(any(map(str.isdigit, each)) for each in self._labels)
        longest = max(_width(wrapped(label, 12)) for label in self._labels)
        crowded = (longest + 1) * len(self._labels) > self._room
        are_months_by_name = longest <= 4 and len(self._labels) >= 10
        return self._has_bars and are_names and crowded and not are_months_by_name

    def _coloured(self) -> list[tuple[Series, str]]:
        colours, greys = cycle(COLOURS), cycle((GREY, INK))
        return [(series, next(greys if series.dashed else colours)) for series in self.series]

    # The marks.

    def _lines(self, axes: Axes) -> Legend:
        legend = [(self._line(axes, series, colour), series.name) for series, colour in self._coloured()]
        self._start_near_zero(axes)
        self._label_ends(axes, self._coloured())
        return legend

    def _line(self, axes: Axes, series: Series, colour: str) -> Artist:
        values = _with_gaps(series)
        beside = [math.nan, *values, math.nan]
        alone = [math.isnan(beside[at]) and math.isnan(beside[at + 2]) for at in range(len(values))]
        dotted = [each or (len(values) <= 12 and not series.dashed) for each in alone]
        look: dict[str, Any] = {"linestyle": "--", "linewidth": 1.6} if series.dashed else {"linewidth": 2.2}
        if any(dotted):
            look |= {"marker": "o", "markersize": 4, "markevery": dotted}
        return axes.plot(self._positions, values, color=colour, **look)[0]

    def _range(self, axes: Axes) -> Legend:
        ranked = sorted(self.series, key=lambda series: fmean(series.known or [0]))
        legend: Legend = []
        for depth in range(len(ranked) // 2):
            low, high = ranked[depth], ranked[-1 - depth]
            edges = _with_gaps(low), _with_gaps(high)
            band = axes.fill_between(self._positions, *edges, color=BLUE, alpha=0.16 + 0.1 * depth, linewidth=0)
            legend.append((band, f"{low.name} – {high.name}"))
        ends = [(ranked[0], QUIET), (ranked[-1], QUIET)]
        if len(ranked) % 2:
            middle = ranked[len(ranked) // 2]
            legend.insert(0, (self._line(axes, middle, BLUE), middle.name))
            ends.insert(0, (middle, BLUE))
        self._start_near_zero(axes)
        self._label_ends(axes, ends)
        return legend

    def _bars(self, axes: Axes) -> Legend:
        stacked, count = self.kind == "stacked", len(self.series)
        width = 0.7 if stacked else 0.76 / count
        above, below = [0.0] * len(self._positions), [0.0] * len(self._positions)
        tips: list[tuple[float, float, float]] = []  # where a bar stands, where it ends, and its value
        legend: Legend = []
        for index, (series, colour) in enumerate(self._coloured()):
            values = [value or 0 for value in series.values]
            places = [place + (0 if stacked else (index - (count - 1) / 2) * width) for place in self._positions]
            bases = [(above if value >= 0 else below)[at] for at, value in enumerate(values)]
            bars = (axes.barh if self._sideways else axes.bar)(places, values, width, bases, color=colour)
            legend.append((bars[0], series.name))
            for at, value in enumerate(series.values):
                if value is not None and stacked:
                    (above if value >= 0 else below)[at] += value
                elif value is not None:
                    tips.append((places[at], value, value))
        if stacked and not any(below):  # over a mixed stack, a total would be read as the height of its bar
            tips = [(place, total, total) for place, total in zip(self._positions, above, strict=True) if total]
        self._label_tips(axes, tips, 1 if stacked else width)
        return legend

    # The words.

    def _label_tips(self, axes: Axes, tips: Sequence[tuple[float, float, float]], width: float) -> None:
        texts = [amount(value, self.unit) for _, _, value in tips]
        room = self._room * 1.35 / len(self._positions) * (1 if len(self.series) == 1 else width)
        axes.use_sticky_edges = False
        axes.margins(*(0.24, 0.02) if self._sideways else (0.03, 0.12))
        if all(value >= 0 for series in self.series for value in series.known):
            (axes.set_xlim if self._sideways else axes.set_ylim)(0)
        if not self._sideways and max(map(len, texts), default=0) > room:
            return
        for (place, end, value), text in zip(tips, texts, strict=True):
            away = 3 if value >= 0 else -3
            look: dict[str, Any] = {"textcoords": "offset points", "fontsize": 9.5, "color": INK}
            if self._sideways:
                axes.annotate(text, (end, place), (away, 0), ha="left" if away > 0 else "right", va="center", **look)
            else:
                axes.annotate(text, (place, end), (0, away), ha="center", va="bottom" if away > 0 else "top", **look)

    def _label_ends(self, axes: Axes, coloured: Sequence[tuple[Series, str]]) -> None:
        """Write each line's last value beside it, unless that would cover another."""
        low, high = axes.get_ylim()
        last = self._positions.index(max(self._positions))
        taken: list[float] = []
        for series, colour in coloured:
            value = series.values[last]
            if value is not None and all(abs(value - other) > (high - low) * 0.075 for other in taken):
                taken.append(value)
                look: dict[str, Any] = {"color": colour, "fontsize": 10, "fontweight": "bold", "va": "center"}
                end = (self._positions[last], value)
                axes.annotate(amount(value, self.unit), end, (6, 0), textcoords="offset points", **look)

    def _start_near_zero(self, axes: Axes) -> None:
        axes.margins(x=0.03, y=0.08)
        low, high = axes.get_ylim()
        if all(value >= 0 for series in self.series for value in series.known) and low < high / 2:
            axes.set_ylim(0, high)

    def _label_values(self, axes: Axes) -> None:
        from matplotlib.ticker import MaxNLocator

        axis, (low, high) = (axes.xaxis, axes.get_xlim()) if self._sideways else (axes.yaxis, axes.get_ylim())
        whole = all(value.is_integer() for series in self.series for value in series.known)
        locator = MaxNLocator(3 if self._sideways else 6, steps=[1, 2, 2.5, 5, 10], integer=whole)
        ticks = [float(tick) for tick in locator.tick_values(low, high) if low <= tick <= high]
        axis.set_ticks(ticks, [amount(tick, self.unit, digits=10, among=max(-low, high)) for tick in ticks])

    def _label_places(self, axes: Axes) -> None:
        if self._sideways:
            axes.set_yticks(self._positions, [wrapped(label, 20) for label in self._labels], fontsize=10)
            axes.invert_yaxis()
            axes.spines["bottom"].set_visible(False)
            axes.grid(axis="y", visible=False)
            axes.grid(axis="x", color=RULE)
            return
        margins = [[text.get_text() for text in axes.get_yticklabels()]]
        margins.append([] if self._has_bars else [text.get_text() for text in axes.texts])
        room = (self.size.width - 0.3) * LETTERS - sum(max(map(len, texts), default=0) for texts in margins)
        shown = self._thinned(room)
        lines = max(label.count("\n") for label in shown.values())
        level = [label + "\n" * (lines - label.count("\n")) for label in shown.values()]
        axes.set_xticks(list(shown), level, fontsize=10)
        axes.tick_params(axis="x", pad=7)

    def _thinned(self, room: float) -> dict[float, str]:
        """As many of the x labels as fit in `room` letters, by position."""
        span = max(self._positions) - min(self._positions) + self._has_bars or 1
        is_even = len({round(right - left, 9) for left, right in pairwise(self._positions)}) <= 1
        shown: dict[float, str] = {}
        for stride in STRIDES:
            wanted = list(zip(self._positions[::stride], self._every(stride), strict=True))
            shown = dict(wanted[:1])
            for place, label in wanted[1:]:
                last, neighbour = next(reversed(shown.items()))
                if abs(place - last) / span * room >= (_width(label) + _width(neighbour)) / 2 + 1:
                    shown[place] = label
            if len(shown) == len(wanted) or not (is_even or dates_in(self._labels)):
                break
        return shown

    def _every(self, stride: int) -> list[str]:
        if days := dates_in(self._labels):
            return calendar_labels(days[::stride], months=are_months(days))
        return [wrapped(label, 12 if len(self._labels) <= 4 else 7) for label in self._labels[::stride]]


def _width(label: str) -> int:
    return max(map(cell_len, label.split("\n")))


def _with_gaps(series: Series) -> list[float]:
    return [math.nan if value is None else value for value in series.values]


def _plain_number(value: float) -> str:
    is_a_year = value.is_integer() and 1900 <= value <= 2200
    return str(int(value)) if is_a_year else amount(value, "", digits=6)
