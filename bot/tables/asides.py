"""Rows that stand below a table's header without belonging to it: assumptions, a valuation, a closing balance."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator

from bot.tables import rows
from bot.tables.dates import is_date
from bot.tables.numbers import is_number
from bot.tables.rows import Row
from bot.tables.sheet import Sheet

_LONGEST = 100  # rows
_MOSTLY = 0.8

Paragraph = dict[int, Row]  # rows up to a gap or a total, by their indexes


def begins_at(sheet: Sheet, start: int, above: Row) -> bool:
    """Whether labels with one figure each begin here, below a wider table."""
    run = list(itertools.takewhile(any, map(sheet.row, range(start, min(start + _LONGEST, len(sheet.lines))))))
    cells = [rows.filled(row) for row in run]
    if len(rows.filled(above)) < 3 or any(len(each) > 2 or rows.is_value(each[0]) for each in cells):
        return False
    figures = sum(is_number(each[-1]) for each in cells)
    if is_date(above[rows.first(above)]):
        return figures > 0
    return len(cells[0]) == 1 and figures > 1 and len(rows.filled(above)) > 3


def among(sheet: Sheet, body: range, headed: Collection[int], across: bool) -> frozenset[int]:
    """The rows of a body to which its header does not apply. The table may go on below them."""
    paragraphs = list(_paragraphs(sheet, body))
    if len(paragraphs) < 2:
        return frozenset()
    margin = min(map(rows.first, paragraphs[0].values()))
    found: set[int] = set()
    columns: set[int] = set()  # the headed ones that have had figures
    after_total = after_aside = False
    for paragraph in paragraphs:
        if not any(map(rows.has_figures, paragraph.values())):
            continue
        one_column = (across or after_total) and _is_one_column(paragraph, columns, across, after_aside)
        wider = across and bool(columns) and _is_wider(paragraph, max(headed))
        after_aside = one_column or wider or _is_indented(paragraph, columns - {margin}, after_aside)
        if after_aside:
            found.update(paragraph)
        else:
            columns.update(column for row in paragraph.values() for column in rows.figures(row) if column in headed)
            after_total = rows.is_named_total(paragraph[max(paragraph)])
    return frozenset(found)


def _paragraphs(sheet: Sheet, body: range) -> Iterator[Paragraph]:
    paragraph: Paragraph = {}
    for index in sheet.filled(body):
        paragraph[index] = sheet.row(index)
        if rows.is_named_total(paragraph[index]) or index + 1 not in body or not sheet.lines[index + 1].strip():
            yield paragraph
            paragraph = {}


def _is_indented(paragraph: Paragraph, columns: set[int], after_aside: bool) -> bool:
    """Whether its labels stand where the table has figures."""
    if not columns or min(map(rows.first, paragraph.values())) < min(columns):
        return False
    labelled = [row for row in paragraph.values() if rows.is_label(row[rows.first(row)]) and rows.has_figures(row)]
    return any(rows.first(row) in columns and (after_aside or not rows.is_named_total(row)) for row in labelled)


def _is_wider(paragraph: Paragraph, last_headed: int) -> bool:
    """Whether it begins with words of its own, and its figures run on past the header."""
    words, *below = paragraph.values()
    if rows.figures(words) or len(rows.filled(words)) < 2:
        return False
    return all(last_headed + 1 in found for found in map(rows.figures, below) if found)


def _is_one_column(paragraph: Paragraph, columns: set[int], across: bool, after_aside: bool) -> bool:
    """Whether it has one figure a row, all in one column. A lone payment in March keeps its month."""
    last = paragraph[max(paragraph)]
    if len(columns) < 2 or (rows.is_named_total(last) and not (across and len(rows.figures(last)) == 1)):
        return False
    places = Counter(tuple(found) for found in map(rows.figures, paragraph.values()) if found)
    [(place, times)] = places.most_common(1)
    if len(place) > 1 or times < _MOSTLY * places.total():
        return False
    return place[0] <= min(columns) or after_aside or (times > 1 and place[0] == max(columns))
