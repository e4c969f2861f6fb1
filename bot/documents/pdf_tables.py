"""A PDF's tables and call-outs.

Each row is laid out by itself. reportlab copies the rest of a table at every page, which is quadratic in its length.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, PageBreak, Table

from bot.core.grids import Row
from bot.documents import look
from bot.documents.measures import LEADING, PADDING, FittedTable
from bot.documents.typesetting import Typesetter

ALL = ((0, 0), (-1, -1))


class _TableRow(Table):
    """A row that takes its table's head along when it has to start a page."""

    head: Flowable | None = None

    def split(self, width: float, height: float) -> list[Flowable]:
        head, self.head = self.head, None
        return [PageBreak(), head, self] if head else []


def rows(table: FittedTable, setter: Typesetter) -> Iterator[Flowable]:
    def head(row: Row) -> _TableRow:
        rule = ("LINEBELOW", *ALL, 1, HexColor(look.NAVY), "butt")
        return _line(table, row, setter, look.NAVY, [rule, ("VALIGN", *ALL, "BOTTOM")])

    lines = [head(table.head)] if table.head else []
    repeated = head(table.head) if table.head else None
    for row, total in zip(table.body, table.totals, strict=True):
        style: list[Any] = [("LINEBELOW", *ALL, 0.5, HexColor(look.RULE), "butt"), ("VALIGN", *ALL, "TOP")]
        if total:
            style.append(("BACKGROUND", *ALL, HexColor(look.TINT)))
        lines.append(_line(table, row, setter, look.INK, style))
        lines[-1].head = repeated
    is_short = len(lines) <= look.KEPT_WHOLE and sum(map(table.height_of, table.body)) < look.PAGE_HEIGHT / 3
    for index, line in enumerate(lines):
        line.keepWithNext = index < len(lines) - 1 and (is_short or index < 2)
        line.spaceBefore, line.spaceAfter = 0 if index else 5, 12 if line is lines[-1] else 0
    return iter(lines)


def _line(table: FittedTable, row: Row, setter: Typesetter, colour: str, style: list[Any]) -> _TableRow:
    sizes: dict[str, Any] = {"fontName": "Regular", "fontSize": table.size, "leading": table.size * LEADING}
    cells = []
    for cell, right in zip(row, table.right, strict=True):
        look_of_cell = ParagraphStyle(
            "cell", textColor=HexColor(colour), alignment=TA_RIGHT if right else TA_LEFT, **sizes
        )
        cells.append(setter.paragraph(cell, look_of_cell))
    style += _padding(table.size * PADDING, table.size * 0.45)
    return _TableRow([cells], table.widths, style=style, hAlign="LEFT")


def call_out(paragraphs: Sequence[Flowable], width: float) -> Flowable:
    style: list[Any] = [("BACKGROUND", *ALL, HexColor(look.TINT)), *_padding(14, 2)]
    style += [("TOPPADDING", (0, 0), (0, 0), 9), ("BOTTOMPADDING", (0, -1), (0, -1), 10)]
    style.append(("LINEBEFORE", *ALL, 2.5, HexColor(look.ACCENT), "butt"))
    cells = [[paragraph] for paragraph in paragraphs]
    return Table(cells, [width], style=style, spaceBefore=6, spaceAfter=11, splitInRow=60)


def _padding(across: float, down: float) -> list[Any]:
    sides = {"LEFT": across, "RIGHT": across, "TOP": down, "BOTTOM": down}
    return [(f"{side}PADDING", *ALL, points) for side, points in sides.items()]
