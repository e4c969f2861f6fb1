"""Cells and ranges, and how a spreadsheet writes them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d{1,7}))?")


class Cell(NamedTuple):
    """A cell's address. Rows and columns count from 1."""

    sheet: str
    row: int
    column: int

    @property
    def place(self) -> str:
        return f"{letters(self.column)}{self.row}"

    @property
    def area(self) -> "Area":
        return Area(self.sheet, self.row, self.column, self.row, self.column)

    def __str__(self) -> str:
        return f"{quoted(self.sheet)}!{self.place}"


class Area(NamedTuple):
    """A rectangle of cells, with its edges."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    @property
    def first(self) -> Cell:
        return Cell(self.sheet, self.top, self.left)

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def size(self) -> int:
        return self.height * self.width

    @property
    def place(self) -> str:
        if self.height == LAST_ROW:
            return f"{letters(self.left)}:{letters(self.right)}"
        if self.width == LAST_COLUMN:
            return f"{self.top}:{self.bottom}"
        start = f"{letters(self.left)}{self.top}"
        return start if self.size == 1 else f"{start}:{letters(self.right)}{self.bottom}"

    def holds(self, cell: Cell) -> bool:
        return (
            self.top <= cell.row <= self.bottom and self.left <= cell.column <= self.right and cell.sheet == self.sheet
        )

    def shaped_like(self, other: "Area") -> "Area":
        """An area of `other`'s size that starts at this one's first cell."""
        bottom, right = self.top + other.height - 1, self.left + other.width - 1
        return self._replace(bottom=min(bottom, LAST_ROW), right=min(right, LAST_COLUMN))

    def cells(self) -> Iterator[Cell]:
        for row in range(self.top, self.bottom + 1):
            for column in range(self.left, self.right + 1):
                yield Cell(self.sheet, row, column)

    def __str__(self) -> str:
        return f"{quoted(self.sheet)}!{self.place}"


def area_at(sheet: str, place: str, down: int = 0, across: int = 0) -> Area | None:
    """Read `B7`, `$B$7:C9`, `B:B` or `7:7`. What has no `$` is moved, as when a formula is copied."""
    corners = [_CORNER.fullmatch(corner) for corner in place.split(":")]
    rows, columns = [], []
    for corner in corners:
        if not corner or (corner[2] and number_of(corner[2]) > LAST_COLUMN):
            return None
        if corner[2]:
            columns.append(_moved(number_of(corner[2]), 0 if corner[1] else across, LAST_COLUMN))
        if corner[4] and 0 < int(corner[4]) <= LAST_ROW:
            rows.append(_moved(int(corner[4]), 0 if corner[3] else down, LAST_ROW))
        elif corner[4]:
            return None
    if len(rows) == len(columns) == len(corners):
        return Area(sheet, min(rows), min(columns), max(rows), max(columns))
    if len(corners) == 2 and (len(rows), len(columns)) == (0, 2):
        return Area(sheet, 1, min(columns), LAST_ROW, max(columns))
    if len(corners) == 2 and (len(rows), len(columns)) == (2, 0):
        return Area(sheet, min(rows), 1, max(rows), LAST_COLUMN)
    return None


def runs_of(cells: Iterable[Cell]) -> list[Area]:
    """Group cells into areas, joining neighbours in a row."""
    runs: list[Area] = []
    for cell in sorted(cells):
        if runs and (runs[-1].sheet, runs[-1].top, runs[-1].right + 1) == cell:
            runs[-1] = runs[-1]._replace(right=cell.column)
        else:
            runs.append(cell.area)
    return runs


def split_sheet(reference: str) -> tuple[str, str]:
    """The sheet's name without its quotes, or "" if there is none, and the rest."""
    sheet, _, rest = reference.rpartition("!")
    return (sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet), rest


@cache
def quoted(sheet: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z_]{2,}", sheet) and sheet.upper() not in ("RC", "TRUE", "FALSE")
    return sheet if is_plain else "'" + sheet.replace("'", "''") + "'"


@cache
def letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (letters(before) if before else "") + chr(ord("A") + last)


@cache
def number_of(column: str) -> int:
    return (number_of(column[:-1]) * 26 + ord(column[-1].upper()) - ord("A") + 1) if column else 0


def _moved(position: int, by: int, last: int) -> int:
    return (position + by - 1) % last + 1  # a name that means "the cell to the left" is stored as the last column
