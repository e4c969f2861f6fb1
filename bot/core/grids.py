"""A Markdown table's cells, and what every way of showing one needs to know of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len

from bot.core.spans import Span, text_of

Cell = Sequence[Span]
Row = Sequence[Cell]

GAP = "  "
_NUMBER = r"[~≈<>≤≥]? ?[-+−–(]? ?(?:[A-Z]{0,2}[$€£₴¥₹]|[A-Z]{3} )? ?[-+−]?\d[\d,.'’\s]*"
_UNIT = r"(?:[%‰×$€£₴¥₹)]|\s?[^\W\d]{1,8}\.?|/\s?[^\W\d]{1,6}|\s){0,3}"
_FIGURE = re.compile(rf"[▲▼↑↓]? ?{_NUMBER}{_UNIT}(?:[-–/→]{_NUMBER}{_UNIT})?(?:\({_NUMBER}{_UNIT}\))?[*▲▼↑↓]?")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?|\d\d?[./]\d\d?[./]\d{2,4}")
_NO_VALUE = ("", "-", "–", "—", "n/a", "?")


@dataclass(frozen=True)
class Grid:
    """A table whose rows are all as long as its head."""

    head: Row
    body: Sequence[Row]

    @cached_property
    def right(self) -> list[bool]:
        """Which columns hold figures, and so are aligned on the right. The first names its rows."""
        columns = ([text_of(row[at]).strip() for row in self.body] for at in range(1, len(self.head)))
        return [False, *map(_are_figures, columns)]

    @property
    def headed(self) -> bool:
        return any(self.head)

    @property
    def rows(self) -> list[Row]:
        return [self.head, *self.body] if self.headed else list(self.body)

    def is_total(self, row: Row) -> bool:
        """Whether a row is a total: its first cell is bold, and not every row's is."""
        return _is_bold(row[0]) and self._has_plain_names

    @cached_property
    def _has_plain_names(self) -> bool:
        return not all(_is_bold(row[0]) for row in self.body)

    def aligned(self, room: int) -> str | None:
        """The table as lines for a font of fixed width. None if it is wider than `room`, or would lose a link."""
        rows = [[text_of(cell).replace("\n", " ") for cell in row] for row in self.rows]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        width = sum(widths) + len(GAP) * (len(widths) - 1)
        if width > room or any(span.url for row in self.rows for cell in row for span in cell):
            return None
        lines = [GAP.join(map(_padded, row, widths, self.right)).rstrip() for row in rows]
        return "\n".join([lines[0], "─" * width, *lines[1:]] if self.headed and self.body else lines)


def _are_figures(cells: Sequence[str]) -> bool:
    given = [cell for cell in cells if cell.lower() not in _NO_VALUE]
    figures = [cell for cell in given if len(cell) <= 32 and _FIGURE.fullmatch(cell) and not _DATE.fullmatch(cell)]
    return len(figures) * 2 > len(given)


def _is_bold(cell: Cell) -> bool:
    return bool(cell) and all("b" in span.styles for span in cell)


def _padded(text: str, width: int, right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding
