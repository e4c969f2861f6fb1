"""What part a row plays, judged by its cells."""

import itertools
import re

from bot.tables import sums
from bot.tables.dates import is_date, is_period
from bot.tables.numbers import MISSING, UNIT, is_number

Row = list[str]

_FOOTNOTE = re.compile(r"(\[\d+\] ?)+")
_UNIT_ALONE = re.compile(rf"-+|#|{UNIT.pattern}|\(\D+\)|\[\D+\]")


def filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def first(row: Row) -> int:
    """The column of the first cell that holds anything."""
    return next((column for column, cell in enumerate(row) if cell), 0)


def figures(row: Row) -> list[int]:
    """The columns that hold numbers."""
    return [column for column, cell in enumerate(row) if cell and is_number(cell)]


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def is_unit(cell: str) -> bool:
    return bool(_UNIT_ALONE.fullmatch(cell))


def is_label(cell: str) -> bool:
    return bool(cell) and not (is_value(cell) or is_unit(cell) or MISSING.fullmatch(cell) or _FOOTNOTE.fullmatch(cell))


def is_named_total(row: Row) -> bool:
    return bool(sums.PHRASE.search(row[first(row)])) and has_figures(row)


def is_marked_total(row: Row, width: int) -> bool:
    """Whether it is a total as analytics write it: no label, and a word or two beyond a header of `width` cells."""
    beyond = filled(row[width:])
    if row[0] or len(beyond) != 1 or not is_label(beyond[0]):
        return False
    return bool(figures(row)) and not any(map(is_label, row[:width]))


def has_figures(row: Row) -> bool:
    """Whether a row holds figures. Years that head columns do not count, but a rent of 2000 does."""
    numbers = [cell for cell in row if is_number(cell)]
    if not numbers:
        return False
    if not all(map(is_period, numbers)):
        return True
    years = sorted(set(map(int, numbers)))
    if len(years) == 1:
        return not 2005 <= years[0] <= 2040 or (row[0] in numbers and len(filled(row)) > 1)
    return years[-1] - years[0] >= len(years)


def is_counting(row: Row) -> bool:
    """Whether a row's numbers count up by one, as a cohort table's labels do: 0, 1, 2…"""
    numbers = [cell for cell in row if is_number(cell)]
    return len(numbers) > 2 and all(a.isdecimal() and b == str(int(a) + 1) for a, b in itertools.pairwise(numbers))


def is_data(row: Row, below: Row) -> bool:
    if any(is_date(cell) and is_date(under) for cell, under in zip(row, below, strict=False)):
        return True
    return has_figures(row) and not is_counting(row)


def over_figures(row: Row, below: Row) -> list[str]:
    """The cells that could be the headings of figures in the row below."""
    pairs = zip(row, below, strict=False)
    return [cell for cell, under in pairs if cell and not MISSING.fullmatch(cell) and is_number(under)]


def periods_over_figures(row: Row, ahead: list[Row]) -> list[int]:
    """The columns in which a row has periods side by side, with figures beneath them."""
    found = []
    for column, cell in enumerate(row):
        under = next((below[column] for below in ahead if column < len(below) and below[column]), "")
        if is_number(under) and not is_period(under) and is_period(cell):
            found.append(column)
    pairs = [(left, right) for left, right in itertools.pairwise(found) if right == left + 1]
    return sorted({column for pair in pairs if _are_neighbours(*(row[each] for each in pair)) for column in pair})


def _are_neighbours(one: str, other: str) -> bool:
    """Whether two periods can be neighbours. Numbers must differ by one, so rents of 2000 and 2040 cannot."""
    return not (one.isdecimal() and other.isdecimal()) or abs(int(one) - int(other)) == 1


def is_remark(row: Row) -> bool:
    comment = re.match("# (?!of )", row[0])
    key_and_value = row[0].endswith(":") and not all(cell.endswith(":") for cell in filled(row))
    return bool(comment) or key_and_value
