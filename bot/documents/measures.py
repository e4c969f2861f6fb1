"""How much room text takes, and how a table is made to fit. Lengths are in points.

All is measured in Lato, the PDF's type. Word and PowerPoint use Calibri, which is narrower, so it fits there too.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from bot.core.grids import Cell, Grid, Row
from bot.core.spans import Span, pieces, text_of
from bot.documents.blocks import DocumentError
from bot.documents.typefaces import typeface

LEADING = 1.25  # a line's height, for each point of type
PADDING = 0.6  # on each side of a cell, for each point of type
TALLEST_ROW = 10  # lines, roughly; a longer row goes on in the next
TALLEST_HEAD = 6
_WORD = re.compile(r"[^ \n]+ *|\n")


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    widths = typeface("Bold" if bold else "Regular").face.charWidths
    return float(sum(widths.get(ord(character), 1200) for character in text)) * size / 1000


def lines_of(spans: Sequence[Span], size: float, width: float) -> int:
    """How many lines the text wraps to."""
    lines, used = 1, 0.0
    for span in spans:
        for word in _WORD.findall(span.text):
            needed = len(word) * size * 0.62 if "code" in span.styles else width_of(word, size, bold="b" in span.styles)
            if word == "\n":
                lines, used = lines + 1, 0
            elif used + needed - word.endswith(" ") * size / 4 <= width:
                used += needed
            else:
                lines, used = lines + bool(used) + int(needed // width), needed % width
    return lines


@dataclass(frozen=True)
class FittedTable:
    """A table with its type's size and its columns' widths."""

    head: Row | None
    body: Sequence[Row]
    totals: Sequence[bool]  # for each row of the body
    right: Sequence[bool]
    widths: Sequence[float]
    size: float

    def height_of(self, row: Row) -> float:
        cells = zip(row, self.widths, strict=True)
        lines = max(lines_of(cell, self.size, width - 2 * PADDING * self.size) for cell, width in cells)
        return (lines * LEADING + 0.8) * self.size


def fitted(grid: Grid, width: float, size: float, smallest: float) -> list[FittedTable]:
    """Fit a table to `width`, shrinking its type until no word or figure need be broken.

    Past `smallest`, the columns go into several tables.
    """
    columns = [_Column(grid, at) for at in range(len(grid.head))]
    least = sum(column.least for column in columns)
    if least * smallest <= width or len(columns) <= 2:
        return [_table(grid, columns, width, max(smallest, min(size, math.floor(2 * width / least) / 2)))]
    first, *rest = columns
    size = (size + smallest) / 2
    room = max(1, int((width / size - first.least) // max(column.least for column in rest)))
    each = math.ceil(len(rest) / math.ceil(len(rest) / room))
    return [_table(grid, [first, *rest[at : at + each]], width, size) for at in range(0, len(rest), each)]


class _Column:
    """The least and the most width that a column can use, for each point of type."""

    def __init__(self, grid: Grid, at: int) -> None:
        self.at, self.right = at, grid.right[at]
        head, body = text_of(grid.head[at]), [text_of(row[at]) for row in grid.body]
        lines = [line for cell in body for line in cell.split("\n")]
        whole = lines if self.right else [word for line in lines for word in line.split(" ")]
        widest_line, widest_head = _widest(lines), _widest([head])
        # A column of prose needs more than its longest word, or it would run down the page a word at a time.
        self.least = (
            min(max(_widest([*whole, *head.split()]), min(widest_line / 2, 9), widest_head / 4), 16) + 2 * PADDING
        )
        self.most = max(min(max(widest_line, widest_head), 40) + 2 * PADDING, self.least)


def _widest(texts: Sequence[str]) -> float:
    return max((width_of(text, 1, bold=True) for text in texts), default=0) + 0.2


def _table(grid: Grid, columns: Sequence[_Column], width: float, size: float) -> FittedTable:
    widths = _widths(columns, width / size)
    body, totals = [], []
    for row in grid.body:
        total = grid.is_total(row)
        cells = [_bold(row[column.at]) if total else row[column.at] for column in columns]
        for part in _within_a_page(cells, widths):
            body.append(part)
            totals.append(total)
    head = [_bold(grid.head[column.at]) for column in columns] if grid.headed else None
    if any(
        lines_of(cell, 1, room - 2 * PADDING) > TALLEST_HEAD for cell, room in zip(head or (), widths, strict=False)
    ):
        raise DocumentError("A table's headings are too long to repeat on each page. Keep each to a few words.")
    return FittedTable(head, body, totals, [each.right for each in columns], [each * size for each in widths], size)


def _widths(columns: Sequence[_Column], room: float) -> list[float]:
    least, most = sum(column.least for column in columns), sum(column.most for column in columns)
    if most <= room and not any(column.right for column in columns):  # words stay near the name of their row
        return [column.most * room / most for column in columns]
    if most <= room:
        return [column.most + (room - most) / len(columns) for column in columns]
    if least >= room:
        return [column.least * room / least for column in columns]
    # Short columns get all that they can use, and those of prose share what is left.
    widths, spare = {}, room - least
    for rank, column in enumerate(sorted(columns, key=lambda column: column.most - column.least)):
        extra = min(column.most - column.least, spare / (len(columns) - rank))
        widths[column.at], spare = column.least + extra, spare - extra
    return [widths[column.at] for column in columns]


def _within_a_page(cells: Row, widths: Sequence[float]) -> Iterator[Row]:
    parts = []
    for cell, width in zip(cells, widths, strict=True):
        fits = lines_of(cell, 1, width - 2 * PADDING) <= TALLEST_ROW
        parts.append([cell] if fits else list(_short_pieces(cell, width - 2 * PADDING)))
    return zip_longest(*parts, fillvalue=())


def _short_pieces(cell: Cell, width: float) -> Iterator[Cell]:
    lines = lines_of(cell, 1, width)
    if lines <= TALLEST_ROW:
        yield cell
        return
    for piece in pieces(cell, max(1, len(text_of(cell)) * (TALLEST_ROW - 1) // lines)):
        yield from _short_pieces(piece, width)


def _bold(cell: Cell) -> Cell:
    return [span.styled("b") for span in cell]
