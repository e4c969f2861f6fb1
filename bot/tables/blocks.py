"""Cuts a sheet into blocks, each with a title, a header of any number of rows, and a body."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from statistics import median_high

from bot.tables import asides, headings, rows
from bot.tables.dates import is_date, is_period
from bot.tables.headings import Headings
from bot.tables.numbers import is_number
from bot.tables.rows import Row
from bot.tables.sheet import BETWEEN, Sheet

_EVERY_ROW_UP_TO = 2000  # in a longer sheet, a block can begin only near the top or after one of the first gaps
_HEAD = 100
_NEAR = 6


@dataclass(frozen=True)
class Block:
    """Rows that belong under one header."""

    above: list[int]  # its title, comments and loose figures
    body: range
    header: list[Row] = field(default_factory=list)  # top row first; none if the first row is data
    headings: Headings = field(default_factory=list)
    asides: frozenset[int] = frozenset()  # the rows of the body that the header is not about

    @property
    def labels(self) -> Row:
        """The header's row that best tells the columns apart."""
        return max(self.header, key=lambda row: len(rows.filled(row)) + len(set(row) - {""}), default=[])

    @property
    def across(self) -> bool:
        """Whether periods run across it, as in a model."""
        return any(sum(map(is_period, row)) > 1 or rows.is_counting(row) for row in self.header)


def find(sheet: Sheet) -> list[Block]:
    if not (filled := sheet.filled(range(len(sheet.lines)))):
        return []
    if len(filled) <= _EVERY_ROW_UP_TO:
        sheet = _without_figures_beside_periods(sheet, filled)
    edges = [0, *_starts(sheet, filled), len(filled)]
    return [_block(sheet, filled[start:stop]) for start, stop in itertools.pairwise(edges)]


def _without_figures_beside_periods(sheet: Sheet, filled: list[int]) -> Sheet:
    """Blank an assumption that shares its row with another table's years, so that the row is a plain header."""
    lines = list(sheet.lines)
    cells = [sheet.row(index) for index in filled]
    for place, row in enumerate(cells):
        if rows.has_figures(row) and (periods := rows.periods_over_figures(row, cells[place + 1 : place + _NEAR])):
            kept = list(row)
            for column in set(rows.figures(row)) - set(periods):
                if not is_period(row[column]):
                    kept[column] = ""
                    if column and column - 1 not in periods and rows.is_label(row[column - 1]):
                        kept[column - 1] = ""
            lines[filled[place]] = BETWEEN.join(kept)
    return replace(sheet, lines=lines)


def _starts(sheet: Sheet, filled: list[int]) -> Iterator[int]:
    """The places in `filled` at which another block begins."""
    last = None  # the place of the latest row of figures in this block
    across = False  # whether periods head this block
    for place in _worth_a_look(filled):
        row, *ahead = map(sheet.row, filled[place : place + _NEAR])
        if last is not None:
            above, previous = sheet.row(filled[last]), sheet.row(filled[place - 1])
            gaps = [each for each in range(last + 1, place + 1) if filled[each] > filled[each - 1] + 1]
            apart = bool(gaps) or rows.is_remark(previous) or (not across and _ends_a_list(previous))
            behind = [sheet.row(index) for index in filled[max(last - _NEAR, 0) : last + 1]] if apart else [above]
            is_aside = place in gaps and asides.begins_at(sheet, filled[place], above)
            if is_aside or _is_header(row, behind, ahead, apart):
                yield gaps[0] if gaps else last + 1
                last, across = None, sum(map(is_period, row)) > 1
                continue
        if rows.is_data(row, ahead[0] if ahead else []) or (last is not None and rows.has_figures(row)):
            last = place
        elif last is None:
            across = across or sum(map(is_period, row)) > 1


def _ends_a_list(row: Row) -> bool:
    """Whether a row is a total or a caption, which sets the next header apart as well as a gap does."""
    return rows.is_named_total(row) or (len(rows.filled(row)) == 1 and not rows.figures(row))


def _worth_a_look(filled: list[int]) -> list[int]:
    places = range(len(filled))
    if len(filled) <= _EVERY_ROW_UP_TO:
        return list(places)
    below = places[_HEAD:] if filled[-1] - filled[_HEAD - 1] > len(filled) - _HEAD else ()
    gaps = itertools.islice((place for place in below if filled[place] > filled[place - 1] + 1), _HEAD)
    return sorted(set(places[:_HEAD]).union(*(places[gap - _NEAR : gap + _NEAR] for gap in gaps)))


def _is_header(row: Row, behind: list[Row], ahead: list[Row], apart: bool) -> bool:
    """Whether a row begins a new header.

    Periods over figures are a header anywhere. Words are one only after a gap, and if they name the columns.
    """
    if rows.has_figures(row):
        return apart and rows.is_counting(row) and is_period(f"{row[rows.first(row)]} 1")
    below = next(filter(rows.has_figures, ahead), [])
    over = rows.over_figures(row, below)
    if sum(map(is_period, over)) > 1:
        return True
    words = rows.filled(row)
    if not apart or len(words) < 2 or is_date(words[0]) or len(over) * 2 < max(sum(map(is_number, below)), 1):
        return False
    like_its_neighbours = any(cell in words for cell in (*behind[-1], *below) if cell)
    if len(row) == len(behind[-1]) and _categories(behind) & _categories([below]):
        return False  # the list goes on
    answers = len(set(over)) * 2 <= len(over) + 1 and len(set(words)) <= 3 < len(words)  # No, No, Yes
    return not like_its_neighbours and not answers


def _categories(some: list[Row]) -> set[tuple[int, str]]:
    """The words among figures, with their columns. The first column is left out: two reports may share it."""
    cells = (pair for row in filter(rows.has_figures, some) for pair in enumerate(row[1:]))
    return {(column, cell) for column, cell in cells if cell.isalpha()}


def _block(sheet: Sheet, filled: list[int]) -> Block:
    head = {index: sheet.row(index) for index in filled[:_HEAD]}
    stop = filled[-1] + 1
    top = bottom = _anchor(head)
    if _is_data(head, top) or all(map(rows.is_remark, head.values())):
        return Block([index for index in head if index < top], range(top, stop))
    margin = min(map(rows.first, head.values()))
    while _is_upper_heading(head, top - 1, margin):
        top -= 1
    while _is_lower_heading(head, bottom + 1, margin):
        bottom += 1
    header = [head[index] for index in range(top, bottom + 1)]
    above = [index for index in head if index < top]
    block = Block(above, range(bottom + 1, stop), header, headings.of(sheet, top, header))
    if len(block.body) > _EVERY_ROW_UP_TO:
        return block
    headed = {column for column, each in enumerate(block.headings) if each}
    return replace(block, asides=asides.among(sheet, block.body, headed, block.across))


def _anchor(head: dict[int, Row]) -> int:
    """The index of a row of the header, or else of the first row of data."""
    at, *rest = _spanning(head)
    if len(rest) > 1 and at + 1 not in head and not _is_data(head, rest[0]) and _is_data(head, rest[1]):
        at = rest[0]  # the first was a title, set apart by an empty row
    if not _is_data(head, at):
        return at
    for index in reversed([index for index in head if index < at and not _is_data(head, index)]):
        row = head[index]  # a header may name fewer columns than the rows have
        near = index == at - 1 and len(rows.filled(row)) > 1
        if near or len(rows.over_figures(row, head[at])) > 1:
            return index
    return at


def _spanning(head: dict[int, Row]) -> list[int]:
    """The rows that reach across the block, which a title or a comment does not."""
    plain = {index: row for index, row in head.items() if not rows.is_remark(row)} or head
    sizes = {index: (len(row) - rows.first(row[::-1]), len(rows.filled(row))) for index, row in plain.items()}
    several = [size for size in sizes.values() if size[1] > 1] or list(sizes.values())
    usual_reach, usual_cells = map(median_high, zip(*several, strict=True))
    spanning = [index for index, (reach, cells) in sizes.items() if reach >= usual_reach and cells * 2 >= usual_cells]
    return spanning or list(plain)


def _is_upper_heading(head: dict[int, Row], index: int, margin: int) -> bool:
    row = head.get(index, [""])
    return any(row[margin + 1 :]) and not rows.has_figures(row) and not rows.is_remark(row)


def _is_lower_heading(head: dict[int, Row], index: int, margin: int) -> bool:
    if index not in head or _is_data(head, index):
        return False
    row = head[index]
    if all(map(rows.is_unit, rows.filled(row))):
        return True
    below = next((head[each] for each in head if each > index and rows.has_figures(head[each])), [])
    over = rows.over_figures(row, below)
    unlabelled = rows.first(row) > margin or row[margin] in head[index - 1]
    return bool(over) and (unlabelled or sum(map(is_period, over)) > 1)


def _is_data(head: dict[int, Row], index: int) -> bool:
    return rows.is_data(head[index], head.get(index + 1, []))
