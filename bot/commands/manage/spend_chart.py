"""The chart of what runs have cost."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from bot.core.canvas import BLUE, GREY, INK, ORANGE, png
from bot.core.language import _, ngettext, spoken
from bot.core.money import dollars

if TYPE_CHECKING:
    from matplotlib.axes import Axes


async def spending(days: Mapping[date, Decimal], budget: Decimal) -> bytes:
    """Draw the spend as a PNG, with a bar for each day in the order given. The last is today."""

    def draw(axes: "Axes") -> None:
        from babel.dates import format_date

        heights = [float(spent) for spent in days.values()]
        axes.bar(range(len(days)), heights, color=[BLUE] * (len(days) - 1) + [ORANGE], width=0.75)
        top = max(heights) or float(budget) or 1
        if 0 < budget <= 3 * top:  # any higher, and the bars would be too flat to read
            top = max(top, float(budget))
            axes.axhline(float(budget), color=GREY, linestyle="--", linewidth=1)
            label = _("daily budget, {budget}", budget=dollars(budget))
            axes.annotate(label, (0, float(budget)), (0, 4), textcoords="offset points", color=INK, fontsize=11)
        labels = [format_date(day, "d MMM", spoken()) for day in days]
        labels[-1] = _("today")
        ticks = range(len(days) - 1, -1, -9)
        axes.set_xticks(ticks, [labels[tick] for tick in ticks])
        axes.set_ylim(0, top * 1.18)
        axes.locator_params(axis="y", nbins=5)
        axes.yaxis.set_major_formatter(lambda value, position: dollars(Decimal(f"{value:.6f}")))

    return await png(ngettext("All chats, last {n} day", "All chats, last {n} days", len(days)), 3.2, draw)
