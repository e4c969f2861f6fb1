"""Finds the tables in a PDF. Its plain text drops blank cells, which moves an amount under the wrong heading."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.files.pdf_words import Line, Span, WordGroup

_AMOUNT = re.compile(
    r"(?!(19|20)\d\d$)([^\w\s]{0,3}|\W?[A-Z]\w{0,2}(?=.*[.,]\d)) ?\W?\d[\d.,'’ ]*(\W{1,2}| ?[a-zA-Z]{1,3})?"
)
_HEADER_LINES = 3
_CAPTION_LINES = 4  # without an amount, that a table goes on past


@dataclass
class PageColumn:
    """The stretch of the page that a column covers."""

    left: float
    right: float
    heading: str = ""
    has_amounts: bool = False

    def overlap(self, cell: WordGroup) -> float:
        return min(self.right, cell.right) - max(self.left, cell.left)

    def holds(self, cell: WordGroup) -> bool:
        """Whether a cell is in this column. A long label that only reaches into a column of amounts is not."""
        return self.overlap(cell) > (0.4 * (cell.right - cell.left) if self.has_amounts else 0)


@dataclass
class PageTable:
    """Lines that share columns."""

    header: list[Line]
    body: list[Line]
    columns: list[PageColumn] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        return [*self.header, *self.body]

    def rows(self) -> list[list[str]]:
        rows = [self._row(line) for line in self.lines]
        repeated = [column.heading for column in self.columns]
        return [repeated, *rows] if any(repeated) and not self.header else rows

    def has_blanks(self) -> bool:
        """Whether a row's amounts could be taken for another column's."""
        wanted = [place for place in range(1, len(self.columns)) if self._is_headed(place)]
        rows = [self._row(line) for line in self.body if _has_amount(line)]
        return len(wanted) > 1 and any(not row[place] for row in rows for place in wanted)

    def is_tangled(self) -> bool:
        """Whether the columns cannot be trusted: a heading misses its amounts, or two cells fall into one column."""
        kinds = {(column.has_amounts, bool(column.heading)) for column in self.columns[1:]}
        if {(True, False), (False, True)} <= kinds:
            return True
        lines = [*self.header[-1:], *filter(_has_amount, self.body)]
        places = ([self.columns.index(_column_of(cell, self.columns)) for cell in line] for line in lines)
        return any(each.count(place) > 1 and self._is_headed(place) for each in places for place in each if place)

    def _is_headed(self, place: int) -> bool:
        return self.columns[place].has_amounts or bool(self.columns[place].heading)

    def _row(self, line: Line) -> list[str]:
        row = [""] * len(self.columns)
        for cell in line:
            place = self.columns.index(_column_of(cell, self.columns))
            row[place] = f"{row[place]} {cell.text}".strip()
        return row


def find(lines: list[Line], before: PageTable | None) -> list[PageTable]:
    """The tables on a page. The first may go on from the page `before`, under that one's header."""
    tables = list(_tables(lines))
    for table in tables:
        goes_on = before and table is tables[0] and not table.header and _lines_up(table, before.columns)
        table.columns = before.columns if before and goes_on else _columns(table)
    return tables


def written_into(text: str, tables: list[PageTable]) -> str:
    """The page's text, in which each of the tables is written again with bars between its cells."""
    replacements: dict[Span, str] = {}
    for table in tables:
        spans = sorted(span for line in table.lines for cell in line for span in cell.spans)
        replacements |= dict.fromkeys(spans, "")
        rows = (" | ".join(cell.replace("|", "/") for cell in row) for row in table.rows())
        replacements[spans[0]] = "\n".join(["", *(f"| {row} |" for row in rows), ""])
    pieces, end = [], 0
    for (start, stop), new in sorted(replacements.items()):
        pieces += [text[end:start], new]
        end = stop
    return "\n".join(line.strip() for line in "".join([*pieces, text[end:]]).splitlines() if line.strip())


def _tables(lines: list[Line]) -> Iterator[PageTable]:
    """Group lines into tables. A table ends at a long stretch of words, or at the header of another."""
    table: PageTable | None = None
    between: list[Line] = []
    for line in lines:
        if not _has_amount(line):
            between.append(line)
            continue
        header = _header(between)
        if table and not header and len(between) <= _CAPTION_LINES:
            table.body += [*between, line]
        else:
            if table:
                yield table
            below = between[between.index(header[-1]) + 1 :] if header else []
            table = PageTable(header, [*below, line])
        between = []
    if table:
        yield table


def _header(above: list[Line]) -> list[Line]:
    """The header among the lines above a table: the last lines of several cells, above any captions."""
    upwards = itertools.dropwhile(lambda line: len(line) < 2, above[: -_CAPTION_LINES - 2 : -1])
    several = itertools.takewhile(lambda line: len(line) > 1, upwards)
    return list(itertools.islice(several, _HEADER_LINES))[::-1]


def _columns(table: PageTable) -> list[PageColumn]:
    cells = [cell for line in table.body if _has_amount(line) for cell in line]
    amounts = _merged([cell for line in table.body for cell in line[1:] if _AMOUNT.fullmatch(cell.text)], True)
    words = _merged([cell for cell in cells if not any(column.holds(cell) for column in amounts)], False)
    columns = [*amounts, *words]
    for cell in max(table.header, key=len, default=[]):
        under = [column for column in columns if column.overlap(cell) > 0 and not column.heading]
        if under:
            max(under, key=lambda column: (column.holds(cell), column.overlap(cell))).heading = cell.text
        else:
            columns.append(PageColumn(cell.left, cell.right, cell.text))
    columns.sort(key=lambda column: column.left)
    return _paired(columns, [column for column in columns if column not in (*amounts, *words)])


def _merged(cells: list[WordGroup], has_amounts: bool) -> list[PageColumn]:
    columns: list[PageColumn] = []
    for cell in sorted(cells, key=lambda cell: cell.left):
        if columns and columns[-1].overlap(cell) > 0:
            columns[-1].right = max(columns[-1].right, cell.right)
        else:
            columns.append(PageColumn(cell.left, cell.right, has_amounts=has_amounts))
    return columns


def _paired(columns: list[PageColumn], empty: list[PageColumn]) -> list[PageColumn]:
    """Join a heading at the left of a wide column with the amounts at its right, which it does not overlap."""
    paired: list[PageColumn] = []
    for column in columns:
        if paired and paired[-1] in empty and column.has_amounts and not column.heading:
            heading = paired.pop()
            column = PageColumn(heading.left, column.right, heading.heading, has_amounts=True)
        paired.append(column)
    return paired


def _column_of(cell: WordGroup, columns: list[PageColumn]) -> PageColumn:
    """The column that holds most of a cell, or else the nearest."""
    if _AMOUNT.fullmatch(cell.text):
        return max(columns, key=lambda column: (column.has_amounts and column.holds(cell), column.overlap(cell)))
    return max(columns, key=lambda column: (column.holds(cell), column.overlap(cell)))


def _lines_up(table: PageTable, columns: list[PageColumn]) -> bool:
    amounts = (cell for line in table.body for cell in line[1:] if _AMOUNT.fullmatch(cell.text))
    return all(any(column.overlap(cell) > 0 for column in columns[1:]) for cell in amounts)


def _has_amount(line: Line) -> bool:
    return any(_AMOUNT.fullmatch(cell.text) for cell in line[1:])
