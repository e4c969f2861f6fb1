"""The colours and the page that all documents share. Lengths are in points."""

from io import BytesIO

from PIL import Image

from bot.core import canvas
from bot.core.charts import Chart

ACCENT, INK, QUIET, RULE = canvas.BLUE, canvas.INK, canvas.QUIET, canvas.RULE
NAVY, TINT = "#14284b", "#f1f5fc"

PAGE_WIDTH, PAGE_HEIGHT = 595.3, 841.9  # A4
MARGIN = 60
TEXT_WIDTH = PAGE_WIDTH - 2 * MARGIN
KEPT_WHOLE = 12  # rows: a table with no more is never split between pages


def picture(chart: Chart, width: float, height: float, type_size: float, *, titled: bool = True) -> tuple[bytes, float]:
    """The chart drawn for a box, with type of about that size, and its height for each point of width."""
    inch = 72 * type_size / 11
    png = chart.draw(canvas.Size(width / inch, height / inch, 220), titled=titled)
    with Image.open(BytesIO(png)) as image:
        return png, image.height / image.width


def page_picture(chart: Chart, width: float) -> tuple[bytes, float, float]:
    """The chart for a page, with its width and height. Many named bars make a tall one."""
    png, aspect = picture(chart, width, 205, type_size=9.3)
    width = min(width, 0.7 * PAGE_HEIGHT / aspect)
    return png, width, width * aspect
