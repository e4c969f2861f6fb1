"""The words to the left of a figure, where several tables may stand side by side."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bot.tables import rows
from bot.tables.dates import is_date
from bot.tables.headings import Headings
from bot.tables.numbers import CellNumber
from bot.tables.rows import Row


class Labelled(NamedTuple):
    """A figure's column, with the label and unit that its row gives it."""

    column: int
    label: str
    unit: str  # from a cell of its own, such as "EUR"


def side_by_side(body: dict[int, Row], headings: Headings) -> list[dict[int, Row]]:
    """Split rows into the tables that stand side by side, each with the others' cells left empty."""
    starts = [0, *_starts(body, headings)]
    tables: dict[int, dict[int, Row]] = {start: {} for start in starts}
    for index, row in body.items():
        stop = len(row)
        for start in reversed(starts):
            part = [""] * start + row[start:stop]
            if any(part) and not (start and rows.is_value(part[rows.first(part)])):  # or its label is further left
                tables[start][index] = part
            if not any(part) or index in tables[start]:
                stop = min(start, stop)
    return list(tables.values())


def in_row(row: Row, numbers: dict[int, CellNumber], periods: Collection[int]) -> Iterator[Labelled]:
    """Yield the label of each number in a row, and of each word that stands under a period."""
    words: list[str] = []
    unit, used = "", False
    for column, cell in enumerate(row):
        if column in numbers and column == rows.first(row):
            yield Labelled(column, next(filter(rows.is_label, row[column + 1 : column + 2]), ""), unit)
            if numbers[column].unit in ("", "%"):  # a year, an id or a rate labels the rest of its row
                words.append(cell)
        elif column in numbers or (cell and words and column in periods):
            yield Labelled(column, " / ".join(words), unit)
            used = True
        elif words and rows.is_unit(cell):
            unit = cell
        elif rows.is_label(cell) or is_date(cell) or (column == rows.first(row) and any(map(str.isalpha, cell))):
            if used and not row[column - 1]:  # another label stands to the right
                words, unit, used = [], "", False
            words.append(cell)


def _starts(body: dict[int, Row], headings: Headings) -> list[int]:
    """The columns at which another table begins: words stand there after a figure more often than after a label."""
    used = {column for row in body.values() for column, cell in enumerate(row) if cell}
    headed = {column for column, each in enumerate(headings) if each}
    after_figures = Counter(column for row in body.values() for column in _between_figures(row))
    reaches = [(rows.first(row), found[0]) for row in body.values() if (found := rows.figures(row))]
    return sorted(
        column
        for column, times in after_figures.items()
        if (column - 1 not in used or column not in headed)
        and times > sum(label < column < figure for label, figure in reaches)
    )


def _between_figures(row: Row) -> Iterator[int]:
    """The columns of the first words after a figure, where another figure follows."""
    for left, right in itertools.pairwise(rows.figures(row)):
        words = (column for column in range(left + 1, right) if rows.is_label(row[column]))
        if left != rows.first(row):
            yield from itertools.islice(words, 1)
