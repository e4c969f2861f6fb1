"""The values that the steps of reading a table hand to each other."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

MAX_ROWS = 2**20  # as in Excel
MAX_COLUMNS = 500
BETWEEN = "\x1f"  # ASCII's unit separator

Convention = Literal["decimal point", "decimal comma", "day first", "month first"]


class BadTable(Exception):
    """Why a sheet cannot be read and what to do about it, as the end of a sentence that names the file."""


@dataclass(frozen=True)
class Sheet:
    """Cells as they were saved. `lines[0]` is row 1, and an empty row keeps its place."""

    lines: list[str]  # cells joined by `BETWEEN`: a string for each cell would take ten times the memory
    name: str = ""
    delimiter: str = ""  # none in a workbook

    def rows(self) -> Iterator[list[str]]:
        return ([cell.strip() for cell in line.split(BETWEEN)] for line in self.lines)


@dataclass(frozen=True)
class Spelling:
    """All the cells of a column that differ only in their digits, such as `$1,200` and `$3,450`."""

    example: str
    row: int
    cells: int


@dataclass(frozen=True)
class Conversion:
    """One way to read a column."""

    sql: str
    convention: Convention | None = None  # what it takes for granted
    remark: str = ""  # what a seat must know to use the values
    warning: str = ""  # what the founder should check


@dataclass(frozen=True)
class Table:
    name: str
    summary: str
    parquet: bytes
    notes: tuple[str, ...] = ()
    displayed: str = ""
    source: str = ""
