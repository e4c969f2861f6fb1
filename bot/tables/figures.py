"""Every figure of a file's sheets in one long table, with all that a reader would take from its place."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from bot.core.text import shorten
from bot.tables import dates, display, duck, headings, labels, numbers, rows, sections, summary, sums
from bot.tables.blocks import Block
from bot.tables.headings import Headings
from bot.tables.rows import Row
from bot.tables.sheet import Convention, Sheet, Table

LONGEST = 2000  # rows of a block; a longer one is a list, and is only a flat table
_REMARKS = {
    "cell": "such as C14",
    "block": "the title over its header; may give a scale, which value does not include",
    "section": "the nearest caption above it",
    "outline": "all the captions that it stands under, such as Expenses / Travel",
    "label": "the words to its left",
    "heading": "the header over it; NULL where that is in doubt",
    "period": "as written",
    "date": "the period's first day, if it names a month or a day",
    "value": "unrounded; 5% is 0.05; NULL for a word among figures",
    "unit": "a currency or %",
    "is_total": "it adds up other rows, so leave it out of sums",
    "shown": "as displayed",
}
_TYPES = {"_row": "INTEGER", "date": "DATE", "value": "DOUBLE", "is_total": "BOOLEAN"}


class FigureRow(NamedTuple):
    """One figure, as a row of the table of figures."""

    row: int
    sheet: str
    cell: str
    block: str
    section: str
    outline: str
    label: str
    heading: str
    period: str
    date: date | None
    value: float | None
    unit: str
    is_total: bool
    shown: str


def find(sheet: Sheet, blocks: list[Block]) -> Iterator[FigureRow]:
    timeline: Headings = []
    for block in blocks:
        timeline = block.headings if block.across else timeline
        yield from _figures(sheet, _around_header(sheet, block), "", [])
        if len(block.body) > LONGEST:
            continue
        title = _title(sheet, block)
        body = {index: sheet.row(index) for index in sheet.filled(block.body) if index not in block.asides}
        over = block.headings if block.across else headings.with_timeline(block.headings, timeline, body.values())
        yield from _figures(sheet, body, title, over)
        yield from _figures(sheet, {index: sheet.row(index) for index in sorted(block.asides)}, "", [])


def _around_header(sheet: Sheet, block: Block) -> dict[int, Row]:
    """The rows above the header, and what shares its own rows without being part of it."""
    found = {index: sheet.row(index) for index in block.above}
    for index, header in enumerate(block.header, block.body.start - len(block.header)):
        rest = ["" if heading else cell for cell, heading in zip(sheet.row(index), header, strict=True)]
        if any(rest):
            found[index] = rest
    return found


def _title(sheet: Sheet, block: Block) -> str:
    """A block's title: the nearest captions, and the header's corner unless it only names the labels below it."""
    captions = [" ".join(rows.filled(row)) for row in map(sheet.row, block.above) if not rows.has_figures(row)]
    corner = rows.filled(block.labels)[:1] if block.across else []
    parts = [each.strip("#-= ") for each in (*captions[-2:], *corner) if each in captions or not dates.is_period(each)]
    return shorten(" / ".join(filter(None, parts)), 120)


def build(db: DuckDBPyConnection, name: str, source: str, figures: list[FigureRow]) -> Table:
    lines = io.StringIO(newline="")
    csv.writer(lines).writerows(figures)
    types = {column: _TYPES.get(column, "VARCHAR") for column in ("_row", *FigureRow._fields[1:])}
    with duck.scratch(lines.getvalue().encode(errors="replace")) as path:
        db.execute(f"""
            CREATE TABLE figures AS
            FROM read_csv('{path}', columns = {types}, header = false, auto_detect = false, quote = '"', escape = '"')
        """)
    text = summary.write(db, "figures", f"{source}, one for each figure", _REMARKS, [], room=400)
    return Table(name, text, duck.parquet(db, "figures"), source=source)


def _figures(sheet: Sheet, body: dict[int, Row], block: str, over: Headings) -> Iterator[FigureRow]:
    convention = _convention(sheet, body)
    tables = labels.side_by_side(body, over)
    yield from sorted(
        (figure for table in tables for figure in _of_table(sheet, table, block, over, convention)),
        key=lambda figure: figure.row,
    )


def _of_table(sheet: Sheet, body: dict[int, Row], block: str, over: Headings, marks: Convention) -> Iterator[FigureRow]:
    read = {index: _numbers(row, marks) for index, row in body.items()}
    periods = {
        column: period for column, each in enumerate(over) if (period := " ".join(filter(dates.is_period, each)))
    }
    totals = _totals(body, read, len(over), across=len(periods) > 1)
    amounts = [index for index, found in read.items() if any(number.value for number in found.values())]
    outlines = sections.of(body, amounts, totals)
    stacked = dict(enumerate(map(" ".join, over)))
    nearer: dict[int, str] = {}
    for index, row in body.items():
        nearer = headings.nearer(nearer if index - 1 in body else {}, sheet.row(index - 1) if index else [], row)
        day = next(filter(dates.is_date, row[: rows.first(row) + 2]), "")
        is_aside = rows.first(row) in periods and rows.is_label(row[rows.first(row)])  # its label is under a period
        for column, label, unit in labels.in_row(row, read[index], {} if is_aside else periods):
            number = read[index].get(column)
            heading, period = ("", "") if is_aside else (stacked.get(column, ""), periods.get(column, ""))
            if not period and column in nearer:
                heading = nearer[column]
                period = heading if dates.is_period(heading) else ""
            yield FigureRow(
                row=index + 1,
                sheet=sheet.name,
                cell=f"{display.letters(column)}{index + 1}",
                block=block,
                section=shorten("".join(outlines[index][-1:]), 120),
                outline=shorten(" / ".join(outlines[index]), 300),
                label=shorten(label, 200),
                heading=shorten(heading, 120),
                period=shorten(period or day, 60),
                date=dates.to_date(period or day),
                value=float(number.value) if number else None,
                unit=(number.unit or _currency(unit, label, heading)) if number else "",
                is_total=index in totals,
                shown=shorten(sheet.shown.get((index, column), row[column]), 200),
            )


def _numbers(row: Row, convention: Convention) -> dict[int, numbers.CellNumber]:
    read = {column: numbers.read(cell, convention) for column, cell in enumerate(row)}
    return {column: number for column, number in read.items() if number and not numbers.CODE.fullmatch(row[column])}


def _convention(sheet: Sheet, body: dict[int, Row]) -> Convention:
    """The decimal convention that reads more cells, or else the one that the delimiter suggests."""
    cells = list(itertools.chain(*body.values()))
    usual: Convention = "decimal comma" if sheet.delimiter == ";" else "decimal point"
    conventions: list[Convention] = [usual, "decimal point", "decimal comma"] if sheet.delimiter else [usual]
    return max(conventions, key=lambda each: sum(bool(numbers.parse(cell, each)) for cell in cells))


def _totals(
    body: dict[int, Row], read: dict[int, dict[int, numbers.CellNumber]], header_width: int, across: bool
) -> dict[int, int]:
    """Each total's row, with the first row that it covers."""
    width = max(map(len, body.values()), default=0)
    names = {index: sum(map(_is_name, row)) for index, row in body.items() if read[index]}
    is_list = not across and sum(count > 1 for count in names.values()) * 2 >= len(names)
    lines, first_rows = [], {}
    for index in names:
        row = body[index]
        if header_width and rows.is_marked_total(row, header_width):
            first_rows[index] = index
            continue
        values = [float(read[index][column].value) if column in read[index] else None for column in range(width)]
        label = row[rows.first(row)]
        named = bool(sums.PHRASE.search(label))
        is_data = dates.is_date(label) or (is_list and names[index] > 1)
        lines.append(sums.RowFigures(index, values, named=named, sparse=named, possible=not is_data))
    for total in sums.find(lines):
        if total.convincing:
            first_rows[total.line.row] = first_rows.get(total.parts[0].row, total.parts[0].row)
    return first_rows


def _is_name(cell: str) -> bool:
    return rows.is_label(cell) and not sums.PHRASE.search(cell)


def _currency(*texts: str) -> str:
    """The currency that labels name, as in "Revenue (EUR)".

    A percent sign is ignored, since it says nothing of whether 5% is written as 5 or as 0.05.
    """
    return next((unit for unit in re.findall(numbers.UNIT, " ".join(texts)) if unit != "%"), "")
