"""What stands over each column. A heading that is in doubt is left empty, never borrowed."""

import itertools
from collections.abc import Collection, Sequence

from bot.tables import rows
from bot.tables.dates import is_period, to_date
from bot.tables.rows import Row
from bot.tables.sheet import Sheet

Headings = list[list[str]]  # for each column, top first


def of(sheet: Sheet, top: int, header: list[Row]) -> Headings:
    """The headings of a header that begins in the row `top`."""
    width = max(map(len, header), default=0)
    padded = [row + [""] * (width - len(row)) for row in header]
    spread = [_spread(sheet, index, row, padded[-1]) for index, row in enumerate(padded[:-1], top)]
    return [list(dict.fromkeys(filter(None, column))) for column in zip(*spread, *padded[-1:], strict=True)]


def with_timeline(own: Headings, timeline: Headings, body: Collection[Row]) -> Headings:
    """Add the periods that a model writes once, at its top, if these rows have the timeline's own shape."""
    periods = [column for column, each in enumerate(timeline) if any(map(is_period, each))]
    if not periods or any(own[column] for column in periods if column < len(own)):
        return own
    if not any(_fills(rows.figures(row), periods, len(timeline)) for row in body):
        return own
    pairs = enumerate(itertools.zip_longest(own, timeline))
    return [mine or (theirs if column >= periods[0] else None) or [] for column, (mine, theirs) in pairs]


def nearer(known: dict[int, str], above: Row, row: Row) -> dict[int, str]:
    """The headings of small tables, carried down one row: words with nothing over them. A gap ends one."""
    found = {}
    for column, (over, cell) in enumerate(itertools.zip_longest(above, row, fillvalue="")):
        if cell and column in known:
            found[column] = known[column]
        elif cell and not over and rows.is_label(cell) and not rows.figures(row):
            found[column] = cell
    return found


def _spread(sheet: Sheet, index: int, row: Row, lowest: Row) -> Row:
    """Repeat each upper heading over the columns that it covers.

    It covers its merged cells, or else reaches to the next heading or to an empty column.
    """
    spread = list(row)
    for start in (column for column, cell in enumerate(row) if cell):
        last = sheet.merged_to.get((index, start), len(row) - 1)
        passes_gaps = (index, start) in sheet.merged_to or is_period(row[start])
        for column in range(start + 1, min(last + 1, len(row))):
            is_beyond = row[column] or not (lowest[column] or passes_gaps)
            if is_beyond or _year_turns(row[start], lowest[column - 1], lowest[column]):
                break
            spread[column] = row[start]
    return spread


def _year_turns(heading: str, before: str, after: str) -> bool:
    """Whether these are December and January, which cannot both be of the year over them."""
    days = [to_date(f"{month} {heading}") for month in (before, after)] if heading.isdecimal() else []
    return [day and day.month for day in days] == [12, 1]


def _fills(figures: Sequence[int], periods: Sequence[int], width: int) -> bool:
    within = set(figures) & set(periods)
    return len(within) * 2 > len(periods) and periods[-1] in within and figures[-1] < width
