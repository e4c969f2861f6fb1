"""Every figure of a file's sheets in one long table, with all that a reader would take from its place."""

import csv
import itertools
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from bot.core.text import shorten
from bot.tables import dates, display, duck, numbers, rows, summary, sums
from bot.tables.blocks import Block
from bot.tables.rows import Row
from bot.tables.sheet import Convention, Sheet, Table

LONGEST = 2000  # rows of a block; a longer one is a list, and is only a flat table
_REMARKS = {
    "cell": "such as C14",
    "block": "the title over its header; may give a scale, which value does not include",
    "section": "the nearest caption above it",
    "label": "the words to its left",
    "heading": "the header over it",
    "period": "as written",
    "date": "the period's first day, if it names a month or a day",
    "value": "unrounded; 5% is 0.05; NULL for a word among figures",
    "unit": "a currency or %",
    "is_total": "it adds up other rows, so leave it out of sums",
    "shown": "as displayed",
}
_TYPES = {"_row": "INTEGER", "date": "DATE", "value": "DOUBLE", "is_total": "BOOLEAN"}


class Figure(NamedTuple):
    """A row of the table."""

    row: int
    sheet: str
    cell: str
    block: str
    section: str
    label: str
    heading: str
    period: str
    date: date | None
    value: float | None
    unit: str
    is_total: bool
    shown: str


def find(sheet: Sheet, blocks: list[Block]) -> Iterator[Figure]:
    timeline: list[list[str]] = []  # a model's periods are often written once, at the top
    for block in blocks:
        headings = block.headings()
        timeline = list(headings) if block.across else timeline
        above = {index: sheet.row(index) for index in block.above}
        yield from _figures(sheet, above, "", [])
        if len(block.body) <= LONGEST:
            body = {index: sheet.row(index) for index in sheet.filled(block.body)}
            if any(sum(map(numbers.is_number, row)) * 2 > len(timeline) for row in body.values()):
                headings += timeline[len(headings) :]
            yield from _figures(sheet, body, _title(sheet, block), headings)


def _title(sheet: Sheet, block: Block) -> str:
    """The nearest captions, and the header's corner unless it only names the labels below it."""
    captions = [" ".join(rows.filled(row)) for row in map(sheet.row, block.above) if not rows.has_figures(row)]
    corner = rows.filled(block.labels)[:1] if block.across else []
    parts = [each.strip("#-= ") for each in (*captions[-2:], *corner) if each in captions or not dates.is_period(each)]
    return shorten(" / ".join(filter(None, parts)), 120)


def build(db: DuckDBPyConnection, name: str, source: str, figures: list[Figure]) -> Table:
    with Path("figures.csv").open("w", newline="", encoding="utf-8", errors="replace") as file:
        csv.writer(file).writerows(figures)
    types = {column: _TYPES.get(column, "VARCHAR") for column in ("_row", *Figure._fields[1:])}
    db.execute(f"""
        CREATE TABLE figures AS
        FROM read_csv('figures.csv', columns = {types}, header = false, auto_detect = false, quote = '"', escape = '"')
    """)
    text = summary.write(db, "figures", f"{source}, one for each figure", _REMARKS, [], room=400)
    return Table(name, text, duck.parquet(db, "figures"), source=source)


def _figures(sheet: Sheet, body: dict[int, Row], block: str, headings: list[list[str]]) -> Iterator[Figure]:
    convention = _convention(sheet, body)
    read = {index: _numbers(row, convention) for index, row in body.items()}
    totals = _totals(body, read)
    periods = {column: " ".join(filter(dates.is_period, each)) for column, each in enumerate(headings)}
    over = dict(enumerate(map(" ".join, headings)))
    section, begun = "", False
    nearer: dict[int, str] = {}
    for index, row in body.items():
        nearer = _nearer_headings(nearer, sheet.row(index - 1) if index else [], row)
        if len(rows.filled(row)) == 1 and not read[index]:
            section, begun = row[rows.first(row)], False
            continue
        if begun and (index - 1 not in body or index - 1 in totals):  # a gap or a total ends a section
            section = ""
        begun = True
        day = next(filter(dates.is_date, row[: rows.first(row) + 2]), "")
        for column, label, unit in _labelled(row, read[index], periods):
            number, heading, period = read[index].get(column), over.get(column, ""), periods.get(column, "")
            if not period and column in nearer:
                heading = nearer[column]
                period = heading if dates.is_period(heading) else ""
            yield Figure(
                row=index + 1,
                sheet=sheet.name,
                cell=f"{display.letters(column)}{index + 1}",
                block=block,
                section=shorten(section, 120),
                label=shorten(label, 200),
                heading=shorten(heading, 120),
                period=shorten(period or day, 60),
                date=dates.to_date(period or day),
                value=float(number.value) if number else None,
                unit=(number.unit or _currency(unit, label, heading)) if number else "",
                is_total=index in totals,
                shown=shorten(sheet.shown.get((index, column), row[column]), 200),
            )


def _nearer_headings(known: dict[int, str], above: Row, row: Row) -> dict[int, str]:
    """Small tables stand side by side, each with its own header: words with nothing over them. A gap ends one."""
    found = {}
    for column, (over, cell) in enumerate(itertools.zip_longest(above, row, fillvalue="")):
        if cell and column in known:
            found[column] = known[column]
        elif cell and not over and not rows.is_value(cell) and not numbers.MISSING.fullmatch(cell):
            found[column] = cell
    return found


def _labelled(row: Row, read: dict[int, numbers.Number], periods: dict[int, str]) -> Iterator[tuple[int, str, str]]:
    """Each figure's column, with the words and the unit that stand to its left."""
    words: list[str] = []
    unit, used = "", False
    for column, cell in enumerate(row):
        if column in read or (cell and words and periods.get(column)):
            yield column, " / ".join(words), unit
            used = True
            if column == rows.first(row):  # a year or an id labels the rest of its row
                words, used = [cell], False
        elif words and rows.is_unit(cell):
            unit = cell
        elif cell and not numbers.MISSING.fullmatch(cell):
            if used and not row[column - 1]:  # another table stands to the right
                words, unit, used = [], "", False
            words.append(cell)


def _numbers(row: Row, convention: Convention) -> dict[int, numbers.Number]:
    read = {column: numbers.read(cell, convention) for column, cell in enumerate(row)}
    return {column: number for column, number in read.items() if number and not numbers.CODE.fullmatch(row[column])}


def _convention(sheet: Sheet, body: dict[int, Row]) -> Convention:
    """The one that reads more cells, or else the delimiter's."""
    cells = list(itertools.chain(*body.values()))
    usual: Convention = "decimal comma" if sheet.delimiter == ";" else "decimal point"
    conventions: list[Convention] = [usual, "decimal point", "decimal comma"] if sheet.delimiter else [usual]
    return max(conventions, key=lambda each: sum(bool(numbers.parse(cell, each)) for cell in cells))


def _totals(body: dict[int, Row], read: dict[int, dict[int, numbers.Number]]) -> set[int]:
    width = max(map(len, body.values()), default=0)
    lines = []
    for index, row in body.items():
        if read[index]:
            values = [float(read[index][column].value) if column in read[index] else None for column in range(width)]
            label = row[rows.first(row)]
            named = bool(sums.PHRASE.search(label))
            lines.append(sums.RowFigures(index, values, named=named, sparse=named, possible=not dates.is_date(label)))
    return {total.line.row for total in sums.find(lines) if total.convincing}


def _currency(*texts: str) -> str:
    """As in "Revenue (EUR)". A percent sign there says nothing of whether 5% is written as 5 or as 0.05."""
    return next((unit for unit in re.findall(numbers.UNIT, " ".join(texts)) if unit != "%"), "")
