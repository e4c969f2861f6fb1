"""Charts for a phone, as PNG. matplotlib is imported, and draws, in a thread."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from io import BytesIO
from typing import TYPE_CHECKING

from bot.core.money import dollars
from bot.decisions.scores import Band

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREY, INK = "#2a6fdb", "#e8710a", "#8a919c", "#20242b"
WIDTH, DPI = 4.5, 240  # few inches and many dots, so that the type is large on a narrow screen


async def calibration(curves: Mapping[str, Sequence[Band]]) -> bytes:
    """Up to two named curves."""

    def draw(axes: "Axes") -> None:
        axes.plot([0, 100], [0, 100], color=GREY, linestyle="--", linewidth=1, label="Perfect")
        most = max((band.forecasts for bands in curves.values() for band in bands), default=1)
        for (name, bands), colour, marker in zip(curves.items(), (BLUE, ORANGE), "oD", strict=False):
            if bands:
                said, happened = [band.said for band in bands], [band.happened for band in bands]
                label = f"{name} ({sum(band.forecasts for band in bands)})"
                axes.plot(said, happened, color=colour, marker=marker, markersize=5, linewidth=1.5, label=label)
                sizes = [200 * band.forecasts / max(most, 4) for band in bands]
                axes.scatter(said, happened, sizes, color=colour, marker=marker, alpha=0.45, linewidths=0)
        ticks = range(0, 101, 25)
        axes.set(xlim=(-6, 106), ylim=(-6, 106), xticks=ticks, yticks=ticks)
        axes.xaxis.set_major_formatter("{x:.0f}%")
        axes.yaxis.set_major_formatter("{x:.0f}%")
        axes.set_xlabel("Chance given (bigger mark: more forecasts)", fontsize=10)
        axes.set_ylabel("How often it came true", fontsize=10)
        axes.figure.legend(loc="outside lower center", ncols=3, frameon=False, columnspacing=1, handlelength=1.4)

    return await asyncio.to_thread(_png, "Does 80% mean 80%?", 5, draw)


async def spending(days: Mapping[date, Decimal], budget: Decimal) -> bytes:
    """A bar for each day, in the order given. The last is today."""

    def draw(axes: "Axes") -> None:
        heights = [float(spent) for spent in days.values()]
        axes.bar(range(len(days)), heights, color=[BLUE] * (len(days) - 1) + [ORANGE], width=0.75)
        top = max(heights) or float(budget) or 1
        if 0 < budget <= 3 * top:  # any higher, and the bars would be too flat to read
            top = max(top, float(budget))
            axes.axhline(float(budget), color=GREY, linestyle="--", linewidth=1)
            label = f"daily budget, {dollars(budget)}"
            axes.annotate(label, (0, float(budget)), (0, 4), textcoords="offset points", color=INK, fontsize=11)
        labels = [f"{day.day} {day:%b}" for day in days]
        labels[-1] = "today"
        ticks = range(len(days) - 1, -1, -9)
        axes.set_xticks(ticks, [labels[tick] for tick in ticks])
        axes.set_ylim(0, top * 1.18)
        axes.locator_params(axis="y", nbins=5)
        axes.yaxis.set_major_formatter(lambda value, _: dollars(Decimal(f"{value:.6f}")))

    return await asyncio.to_thread(_png, f"Spent in the last {len(days)} days", 3.2, draw)


def _png(title: str, height: float, draw: Callable[["Axes"], None]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.1))
    axes = figure.subplots()
    axes.set_title(title, loc="left", fontsize=14, fontweight="bold", color=INK)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(GREY)
    axes.tick_params(labelsize=11, length=0, pad=5, labelcolor=INK)
    axes.grid(axis="y", color="#e6e8ec")
    axes.set_axisbelow(True)
    draw(axes)
    figure.savefig(picture := BytesIO(), format="png")
    return picture.getvalue()
