"""CSV and its relatives, split into cells."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from bot.core.language import _
from bot.tables.dates import is_period
from bot.tables.numbers import is_number
from bot.tables.sheet import BETWEEN, MAX_ROWS, BadTable, Sheet, plainer

_DELIMITERS = "\t;|,"  # the comma is last because it is also the likeliest to be part of a cell
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's way to name the delimiter
_COMMENT = re.compile(r"(?m)^#(?: [^,;\t|\n]*)?\n")


def split(text: str) -> Sheet:
    csv.field_size_limit(2**30)
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = _delimiter(text[:200_000])
    return Sheet(_lines(text, delimiter), delimiter=delimiter)


def _lines(text: str, delimiter: str) -> list[str]:
    if '"' not in text:
        return text.replace(delimiter, BETWEEN).removesuffix("\n").split("\n", MAX_ROWS)
    try:
        lines = list(map(BETWEEN.join, _rows(text, delimiter, strict=True)))
    except csv.Error:
        lines = list(map(BETWEEN.join, _rows(text, delimiter)))
        # A stray quote is harmless, unless it has swallowed the rows below it.
        if row := next((row for row, line in enumerate(lines, 1) if "\n" in line), None):
            raise BadTable(
                _("a quote in row {row} or below is not closed. Close it, or export it again.", row=row)
            ) from None
    return lines


def _rows(text: str, delimiter: str, *, strict: bool = False, most: int = MAX_ROWS + 1) -> Iterator[list[str]]:
    stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # StringIO would take four bytes a character
    return itertools.islice(csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=strict), most)


def _delimiter(sample: str) -> str:
    """The delimiter that splits the rows best. (`csv.Sniffer` is misled by titles and decimal commas.)"""
    sample = _COMMENT.sub("", sample.lstrip()) or sample  # an analytics export may be mostly comments
    first, *rest = sample.strip().split("\n", 100)[:100]
    if "," not in first and all(is_number(line.strip()) for line in rest if line.strip()):
        return "\t"  # one column, whose commas belong to its numbers
    fits = {delimiter: fit for delimiter in _DELIMITERS if (fit := _fit(sample, delimiter))}
    return max(fits, key=fits.__getitem__, default=",")


def _fit(sample: str, delimiter: str) -> tuple[bool, int, int] | None:
    """Score a delimiter: whether it gives a header, how much of the text becomes numbers, how many rows are even."""
    rows = [row for row in _rows(sample, delimiter, most=100) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, even = widths.most_common(1)[0] if widths else (0, 0)
    if even <= len(rows) / 4:
        return None
    header = next(row for row in rows if len(row) == width)
    if even <= len(rows) / 2 or any(is_number(cell.strip()) and not is_period(cell.strip()) for cell in header):
        return False, 0, even
    return True, sum(len(cell) for row in rows for cell in row if is_number(plainer(cell).strip())), even
