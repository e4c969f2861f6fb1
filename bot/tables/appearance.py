"""How a workbook's numbers are displayed.

anydoc applies the number formats, but leaves out margins and hidden rows and columns, and gives no addresses. So its
cells are matched with the values by what they say, and a text is never put on a value that it does not spell.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import anydoc

from bot.tables.sheet import plainer

Values = list[list[Any]]
Address = tuple[int, int]

_SCALES = (1, 1e-3, 1e-6, 1e-9)  # by which a format may multiply
_ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|N/A)")


class ShownCell(NamedTuple):
    """A cell that shows something."""

    text: str
    rows: int  # more than one if it is merged


Grid = list[list[ShownCell]]


@dataclass
class Appearance:
    """What a sheet's values alone do not tell."""

    shown: dict[Address, str] = field(default_factory=dict)
    units: dict[Address, str] = field(default_factory=dict)  # of the cells whose saved text is not their value's
    merged: list[tuple[Address, Address]] = field(default_factory=list)  # which calamine lacks for ODS and XLSB


def grids(data: bytes) -> dict[str, Grid]:
    """Each sheet's displayed cells, by its name; a lone sheet has no name. Empty if anydoc refuses the file."""
    try:
        blocks = anydoc.to_document(data).blocks
    except anydoc.ConvertError:
        return {}
    found, name = {}, ""
    for block in blocks:
        if block.table:
            found[name] = [list(_cells(row)) for row in block.table.grid]
        elif block.kind == "heading":
            name = _words([block])
    return found


def is_locked(data: bytes) -> bool:
    try:
        anydoc.to_document(data)
    except anydoc.ConvertError as error:
        return isinstance(error, anydoc.EncryptedError)
    return False


def has_errors(grids: dict[str, Grid]) -> bool:
    rows = (row for grid in grids.values() for row in grid)
    return any(_ERROR.fullmatch(cell.text) for row in rows for cell in row)


def of(values: Values, grid: Grid) -> Appearance:
    found = Appearance()
    waiting: dict[str, deque[list[ShownCell]]] = defaultdict(deque)  # the displayed rows, by their first words
    words = {_tidy(value) for row in values for value in row if isinstance(value, str)} if grid else set()
    for cells in filter(None, grid):
        waiting[next((cell.text for cell in cells if cell.text in words), "")].append(cells)
    for index, row in enumerate(values if grid else ()):
        queue = waiting[next((_tidy(value) for value in row if isinstance(value, str) and value.strip()), "")]
        matched = dict(_matched(row, queue[0])) if queue else {}
        if not matched or len(matched) * 2 < len(queue[0]):
            continue  # a hidden row
        queue.popleft()
        for column, cell in matched.items():
            if isinstance(row[column], int | float) and cell.text != f"{row[column]:.15g}":
                found.shown[index, column] = cell.text
            if cell.rows > 1:
                found.merged.append(((index, column), (index + cell.rows - 1, column)))
    return found


def _matched(row: list[Any], cells: list[ShownCell]) -> Iterator[tuple[int, ShownCell]]:
    start = 0
    for cell in cells:
        column = next((column for column in range(start, len(row)) if _spells(cell.text, row[column])), None)
        if column is not None:
            yield column, cell
            start = column + 1


def _spells(text: str, value: object) -> bool:
    if isinstance(value, str | bool):
        return text.lower() == _tidy(str(value)).lower()
    if not isinstance(value, int | float):
        return bool(re.search(r"\d[-/.: ]\w|[a-z][- ]\d", text))  # a date or a time, in any format
    digits = re.search(r"\d(?:[\d.,' ]*\d)?", text)
    if not digits:
        return abs(value) < 0.5 and not _ERROR.fullmatch(text)  # accountants show nothing as a dash
    shown = float(re.sub(r"\D", "", digits[0]))
    decimals = re.search(r"(?<=[.,])\d+$", digits[0])
    places = {0, len(decimals[0]) if decimals else 0}  # the last mark may be a decimal one
    scales = (100, 1) if "%" in text else _SCALES
    return any(
        abs(abs(value) * scale * 10**each - shown) <= 0.501 + shown * 1e-9 for scale in scales for each in places
    )


def _cells(row: list[anydoc.CellSlot]) -> Iterator[ShownCell]:
    for cell in (slot.cell for slot in row):
        if cell and (text := _words(cell.blocks)):
            yield ShownCell(text, cell.row_span)


def _words(blocks: list[anydoc.Block]) -> str:
    inlines = (inline for block in blocks for inline in block.content or ())
    return _tidy(" ".join(inline.text or "" for inline in inlines))


def _tidy(text: str) -> str:
    return " ".join(plainer(text).split())
