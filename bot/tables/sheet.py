"""The values that the steps of reading a sheet hand to each other."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Literal

from bot.core.language import _

MAX_ROWS = 2**20  # as in Excel
MAX_COLUMNS = 500
BETWEEN = "\x1f"  # ASCII's unit separator

Convention = Literal["decimal point", "decimal comma", "day first", "month first"]
Proven = Mapping[frozenset[str], Collection[str]]  # the conventions of earlier exports, by the names of their columns

_PLAINER = {
    **dict.fromkeys("\t\xa0\u202f\u2009\u3000", " "),
    **dict.fromkeys("\u200b\u200e\u200f\ufeff\r\0", ""),
    **dict(zip("０１２３４５６７８９．，－％", "0123456789.,-%", strict=True)),
}


class BadTable(Exception):
    """Why a sheet cannot be read, and what to do about it."""


@dataclass(frozen=True)
class Sheet:
    """Cells as they were saved. `lines[0]` is row 1, and an empty row keeps its place."""

    lines: list[str]  # cells joined by `BETWEEN`: a string for each cell would take ten times the memory
    name: str = ""
    delimiter: str = ""  # none in a workbook
    shown: Mapping[tuple[int, int], str] = field(default_factory=dict)  # numbers in their formats, by row and column
    proven: Proven = field(default_factory=dict)
    merged_to: Mapping[tuple[int, int], int] = field(default_factory=dict)  # the last column of a merged cell

    def row(self, index: int) -> list[str]:
        return [cell.strip() for cell in plainer(self.lines[index]).split(BETWEEN)]

    def filled(self, indexes: range) -> list[int]:
        """Those of the rows that hold anything."""
        return list(compress(indexes, map(str.strip, self.lines[indexes.start : indexes.stop])))  # it strips BETWEEN


@dataclass(frozen=True)
class Note:
    """Something left out or doubtful. Seats are told in English, and the founder in their own language."""

    message: str
    values: Mapping[str, object]
    doubt: bool = False  # a figure or a date may have been misread

    def english(self) -> str:
        return self.message.format(**self.values)

    def translated(self) -> str:
        return _(self.message, **self.values)


@dataclass(frozen=True)
class Conversion:
    """One way to read a column."""

    sql: str
    convention: Convention | None = None  # what it takes for granted
    remark: str = ""  # what a seat must know to use the values
    units: str = ""  # SQL for each cell's unit, if they differ
    strays: str = ""  # SQL for the cells that do not fit, if there are any
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Table:
    """What is kept of a sheet, or of a part of one."""

    name: str
    summary: str
    parquet: bytes = field(repr=False)
    displayed: str = ""
    source: str = ""
    conventions: tuple[str, ...] = ()  # that its cells prove, or that an earlier export did


def plainer(text: str) -> str:
    """The text with ordinary spaces and digits, and no invisible marks."""
    for odd, plain in _PLAINER.items():  # `str.translate` is many times slower
        text = text.replace(odd, plain)
    return text
