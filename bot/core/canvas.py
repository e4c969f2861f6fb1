"""The look that all charts share, and their rendering as PNG. matplotlib is imported when the first is drawn."""

import asyncio
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING

from rich.cells import cell_len

from bot.core import fonts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREY, INK = "#2a6fdb", "#e8710a", "#8a919c", "#20242b"
QUIET, RULE = "#5d6670", "#e0e3e8"
FIRST_CJK = "\u2e80"
TITLE_LETTERS = 9.5  # to an inch


@dataclass(frozen=True)
class Size:
    """A picture's size in inches. Type is always 11 points, so a narrower picture has larger type on a screen."""

    width: float = 4.5
    height: float = 3.6
    dpi: int = 240


PHONE = Size()


async def png(title: str, height: float, draw: Callable[["Axes"], None]) -> bytes:
    """Render a chart as a PNG of a phone's width, in a thread."""
    return await asyncio.to_thread(render, title, Size(height=height), draw)


def render(title: str, size: Size, draw: Callable[["Axes"], None]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine
    from matplotlib.text import Text

    figure = Figure((size.width, size.height), size.dpi, layout=ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.1))
    if title:
        lines = textwrap.fill(title, int(size.width * TITLE_LETTERS * len(title) / max(cell_len(title), 1)))
        figure.suptitle(lines, x=0.1 / size.width, ha="left", fontsize=13, fontweight="bold", color=INK)
    axes = figure.subplots()
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(GREY)
    axes.tick_params(labelsize=11, length=0, pad=5, labelcolor=INK)
    axes.grid(axis="y", color=RULE)
    axes.set_axisbelow(True)
    draw(axes)
    for text in figure.findobj(Text):
        text.set_parse_math(False)  # or "$5 to $9" would be set as a formula
        text.set_fontfamily(_families()[:2])
        if any(character >= FIRST_CJK for character in text.get_text()):
            text.set(fontfamily=_families(), fontweight="normal")  # it comes in one weight
    figure.savefig(picture := BytesIO(), format="png", metadata={"Software": None})
    return picture.getvalue()


@cache
def _families() -> list[str]:
    """Register the fonts and return their family names. Each letter is drawn in the first that has it."""
    from matplotlib.font_manager import fontManager

    for path in (fonts.lato(), fonts.lato("Bold"), fonts.noto_cjk()):
        fontManager.addfont(path)
    return ["Lato", "DejaVu Sans", "Noto Sans CJK JP"]
