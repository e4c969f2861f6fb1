"""The chart of how well forecasts came true."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bot.core.canvas import BLUE, GREY, ORANGE, png
from bot.core.language import _
from bot.decisions.scores import Band

if TYPE_CHECKING:
    from matplotlib.axes import Axes


async def calibration(curves: Mapping[str, Sequence[Band]]) -> bytes:
    """Draw up to two named curves of the chance given against how often it came true, as a PNG."""

    def draw(axes: "Axes") -> None:
        axes.plot([0, 100], [0, 100], color=GREY, linestyle="--", linewidth=1, label=_("Perfect"))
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
        axes.set_xlabel(_("Chance given (bigger mark: more forecasts)"), fontsize=10)
        axes.set_ylabel(_("How often it came true"), fontsize=10)
        axes.figure.legend(loc="outside lower center", ncols=3, frameon=False, columnspacing=1, handlelength=1.4)

    return await png(_("Does 80% mean 80%?"), 5, draw)
