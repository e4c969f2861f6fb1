"""The look of a chart for a phone, as PNG. matplotlib is imported, and draws, in a thread."""

import asyncio
from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREY, INK = "#2a6fdb", "#e8710a", "#8a919c", "#20242b"
WIDTH, DPI = 4.5, 240  # few inches and many dots, so that the type is large on a narrow screen


async def png(title: str, height: float, draw: Callable[["Axes"], None]) -> bytes:
    return await asyncio.to_thread(_png, title, height, draw)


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
