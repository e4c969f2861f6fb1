"""Where a table begins, below whatever was written above it."""

import itertools
import re
from dataclasses import dataclass
from statistics import median_high

from bot.tables.dates import is_date
from bot.tables.numbers import is_number
from bot.tables.sheet import BadTable, Sheet

_HEAD = 100
_UNIT = re.compile(r"-+|[%#$€£]|USD|EUR|GBP|\(\D+\)|\[\D+\]")


@dataclass(frozen=True)
class Header:
    labels: list[str]  # none if the first row is data
    start: int  # the index of the first row below it
    title: str  # may hold what the numbers mean, as in "EUR thousands"


def find(sheet: Sheet) -> Header:
    head = dict(itertools.islice(((index, row) for index, row in enumerate(sheet.rows()) if any(row)), _HEAD))
    if not head:
        raise BadTable("it is empty. Export it again.")
    at, *rest = _spanning(head)
    if len(rest) > 1 and at + 1 not in head and not _is_data(head, rest[0]) and _is_data(head, rest[1]):
        at = rest[0]  # the first was a title, set apart by an empty row
    if _is_data(head, at) and _filled(head.get(at - 1, [])) > 1 and not _is_data(head, at - 1):
        at -= 1  # the header names fewer columns than the rows have
    title = " / ".join(" ".join(filter(None, row)) for index, row in head.items() if index < at)
    if _is_data(head, at):
        return Header([], at, title)
    if _is_units(head.get(at + 1, [])):
        units = [f"{label} in {unit}" for label, unit in zip(head[at], head[at + 1], strict=False) if unit.strip("-")]
        return Header(head[at], at + 2, " / ".join(filter(None, [title, *units])))
    return Header(head[at], at + 1, title)


def _spanning(head: dict[int, list[str]]) -> list[int]:
    """The rows that reach across the table, which a title or a comment does not."""
    rows = {index: row for index, row in head.items() if not _is_remark(row)} or head
    several = [row for row in rows.values() if _filled(row) > 1] or list(rows.values())
    reach, filled = median_high(map(_reach, several)), median_high(map(_filled, several))
    return [index for index, row in rows.items() if _reach(row) >= reach and _filled(row) * 2 >= filled] or list(rows)


def _is_remark(row: list[str]) -> bool:
    comment = re.match("# (?!of )", row[0])
    key_and_value = row[0].endswith(":") and not all(cell.endswith(":") for cell in row if cell)
    return bool(comment) or key_and_value


def _is_units(row: list[str]) -> bool:
    return any(row) and all(_UNIT.fullmatch(cell) for cell in row if cell)


def _is_data(head: dict[int, list[str]], index: int) -> bool:
    row, below = head[index], head.get(index + 1, [])
    if any(is_date(cell) and is_date(under) for cell, under in zip(row, below, strict=False)):
        return True
    numbers = [cell for cell in row if is_number(cell)]
    if all(re.fullmatch(r"(19|20)\d\d", cell) for cell in numbers) and row[0] not in numbers:
        return False  # no numbers, or years as labels
    counting = all(a.isdecimal() and b == str(int(a) + 1) for a, b in itertools.pairwise(numbers))
    return len(numbers) < 3 or not counting  # a cohort table's labels count 0, 1, 2…


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _reach(row: list[str]) -> int:
    return max(index for index, cell in enumerate(row) if cell)
