"""Rows and sheets as a model reads them."""

import itertools
from collections.abc import Iterable
from decimal import Decimal

from bot.core.text import shorten
from bot.tables.sheet import Sheet

_FEWEST_COLUMNS = 8
_MOST_ROWS = 1000


def line(values: Iterable[object], widest: int) -> str:
    return " | ".join(shorten(_cell(value), widest).replace("|", "\\|") for value in values)


def letters(column: int) -> str:
    """A column's letters: 0 is A, and 26 is AA."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def grid(sheet: Sheet, room: int) -> str:
    """The sheet as it is displayed. If it needs more than `room` characters, columns go before rows do."""
    indexes = sheet.filled(range(len(sheet.lines)))
    rows = {index: _shown(sheet, index) for index in indexes[:_MOST_ROWS]}
    used = sorted(set().union(*rows.values()))
    columns = used
    lines = _lines(rows, columns)
    while sum(map(len, lines)) > room and len(columns) > _FEWEST_COLUMNS:
        columns = used[: len(columns) * 3 // 4] + used[-1:]  # the last is often a total
        lines = _lines(rows, columns)
    fitting = sum(size <= room for size in itertools.accumulate(map(len, lines)))
    heading = " | ".join(["row", *map(letters, columns)])
    lines = ["The sheet as it is displayed, which may round:", heading, *lines[:fitting]]
    if len(columns) < len(used):
        lines.append(f"(Columns {letters(used[len(columns) - 1])} to {letters(used[-2])} are not shown. Query them.)")
    if fitting < len(indexes):
        lines.append(f"(Rows from {indexes[fitting] + 1} on are not shown. Query them.)")
    return "\n".join(lines)


def _shown(sheet: Sheet, index: int) -> dict[int, str]:
    return {column: sheet.shown.get((index, column), cell) for column, cell in enumerate(sheet.row(index)) if cell}


def _lines(rows: dict[int, dict[int, str]], columns: list[int]) -> list[str]:
    cells = {index: [row.get(column, "") for column in columns] for index, row in rows.items()}
    return [line([index + 1, *row], 500).rstrip(" |") for index, row in cells.items()]


def _cell(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case Decimal():
            return f"{value:f}"
        case float():
            return f"{value:.15g}"  # further digits are noise
        case list():
            return f"[{', '.join(map(_cell, value))}]"
        case _:
            return str(value)
