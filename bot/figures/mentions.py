"""Reads a source's numbers, each with the cell or the sentence in which it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.core.language import _
from bot.core.text import shorten
from bot.figures.currencies import currency_in
from bot.figures.numbers import Number, numbers_in
from bot.figures.signs import sign_of

EXCERPT = 140  # characters

_SENTENCE = re.compile(r"\S.{0,1500}?(?:(?<!\b[A-Z][a-z]{2})[.!?](?= [^\d€$a-z])|。|$)|\S.{0,1500}\s|\S{1,1500}")
_CSV = re.compile(r"[^\d\s],\S|^,|[^\s];\S")
_CSV_FIELDS = {mark: re.compile(rf'(?:^|{mark})("[^"]*"|[^{mark}]*)') for mark in ",;"}
_PLAIN = re.compile(r"(-?)([0-9]{1,18}(?:\.[0-9]{1,30})?)")
_DIGIT = re.compile(r"\d")
_PERCENTAGES = re.compile(r"%|pct|percent|prozent|відсот|(?<![a-z])(?:rate|margin|churn|growth)(?![a-z])", re.I)
_COLUMN_REMARK = re.compile(r"- (\S+) [A-Z]\S* \((in \S+)\)")  # of a table's summary
_ROW_NUMBERS = ("_row", "row")
_EMPTY = ("", "NULL", "True", "False")


@dataclass(frozen=True)
class Mention:
    """A number of a source, with the sign and the units that the words round it give it."""

    number: Number
    words: str  # its sentence, or its cell
    row: Sequence[str] = ()
    headings: Sequence[str] = ()
    column: int = 0

    @property
    def heading(self) -> str:
        return self.headings[self.column] if self.column < len(self.headings) else ""

    @property
    def row_number(self) -> str:
        """The number of its row in the founder's file, if the table tells it."""
        return self.row[0] if self.headings and self.headings[0] in _ROW_NUMBERS else ""

    @property
    def labels(self) -> list[str]:
        """The words of its row."""
        cells = self.row[1:] if self.row_number else self.row
        return [cell for cell in dict.fromkeys(cells[:20]) if cell not in _EMPTY and not _sole_number(cell)]

    @property
    def excerpt(self) -> str:
        if not self.row:
            start = max(self.number.start - EXCERPT // 2, 0) if len(self.words) > EXCERPT else 0
            return shorten(("…" if start else "") + self.words[start : start + 2 * EXCERPT], EXCERPT)
        numbered = self.row_number and _("row {n}", n=self.row_number)
        where = (numbered, shorten(", ".join(self.labels), EXCERPT - 40), shorten(self.heading.lstrip("_"), 40))
        return f"{' · '.join(filter(None, where))}: {self.words}".lstrip(": ")

    @property
    def may_be_percent(self) -> bool:
        """Whether it is a cell whose heading or label suggests a percentage."""
        return bool(self.row and _PERCENTAGES.search(" ".join([self.heading, *self.labels[:1]])))


def mentions_in(text: str) -> Iterator[Mention]:
    headings: list[str] = []
    money: list[str] = []
    remarks: dict[str, str] = {}
    above = ""  # the last line of words, which heads a single column of numbers
    for line in text.splitlines():
        if not headings[1:] and len(line) < 50 and _sole_number(line):
            yield from _in_row([line.strip()], [above], [])
            continue
        above = line.strip() if len(line) <= 40 else ""
        if remark := _COLUMN_REMARK.fullmatch(line):
            remarks[remark[1]] = remark[2]
        cells, certain = _cells(line, len(headings))
        if not certain:
            yield from _in_prose(line)
        if not cells:
            headings = []
        elif _is_header(cells, headings):
            headings = _below(headings, cells) if headings else cells
            money = [currency_in(f"{heading} {remarks.get(heading, '')}") for heading in headings]
            yield from _in_prose(" | ".join(cells[headings[0] in _ROW_NUMBERS :]))
        else:
            headings = headings or [""] * len(cells)
            yield from _in_row(cells, headings, money if any(headings) else [])


def _cells(line: str, width: int) -> tuple[list[str], bool]:
    """A row's cells, and whether it is certainly a row. In "Costs,452,263" the commas may part thousands."""
    if " | " in line or line.startswith("|") or "\t" in line:
        return [cell.strip(" *") for cell in re.split(r"\t|(?<!\\)\|", line.strip(" ").strip("|"))], True
    if not (width or _CSV.search(line)):
        return [], False
    separator = ";" if line.count(";") >= max(width - 1, 1) and "; " not in line else ","
    cells = [cell.strip('" ') for cell in _CSV_FIELDS[separator].findall(line)]
    if len(cells) == width and ", " not in re.sub(r'"[^"]*"', "", line):
        return cells, True
    return (cells if _CSV.search(line) else []), False


def _is_header(cells: Sequence[str], above: Sequence[str]) -> bool:
    """Whether a row holds headings: it has no amounts, and is first, or of periods, or below the column letters."""
    words = cells[1:] if above and above[0] in _ROW_NUMBERS else cells
    if any(map(_sole_number, words)) or not any(re.search(r"\w", cell) for cell in words):
        return False
    periods = sum(bool(re.search(r"\d", cell)) for cell in words[1:])
    return not above or (above[0] != "_row" and (periods > 1 or all(len(each) <= 2 for each in above[1:])))


def _below(above: Sequence[str], cells: list[str]) -> list[str]:
    return [above[0], *cells[1:]] if above[0] in _ROW_NUMBERS else cells


def _in_row(cells: Sequence[str], headings: Sequence[str], money: Sequence[str]) -> Iterator[Mention]:
    for column, cell in enumerate(cells):
        if column < len(headings) and headings[column] in _ROW_NUMBERS:
            continue
        if number := _sole_number(cell):
            if not number.currency and column < len(money) and money[column]:
                number = replace(number, currency=money[column])
            yield Mention(number, cell, cells, headings, column)
        else:
            yield from _in_prose(cell)


def _in_prose(line: str) -> Iterator[Mention]:
    for sentence in _SENTENCE.findall(line) if _DIGIT.search(line) else ():
        for number in numbers_in(sentence):
            sign = sign_of(number, sentence)
            yield Mention(replace(number, sign=sign) if sign else number, sentence)
            if " " in number.digits:  # or they are neighbours in a row
                for piece in number.digits.split():
                    yield from (Mention(replace(part, start=number.start), sentence) for part in numbers_in(piece))


@lru_cache(2**12)
def _sole_number(cell: str) -> Number | None:
    """The amount that a cell holds, if it holds nothing else. An accountant's brackets are a minus."""
    if plain := _PLAIN.fullmatch(cell):  # most cells, and ten times as quick
        number = Number(cell, 0, len(cell), plain[2], sign=-1 if plain[1] else 0)
        return None if number.is_year else number
    numbers = numbers_in(cell) if len(cell) < 50 and _DIGIT.search(cell) else []
    if len(numbers) != 1 or numbers[0].is_year:
        return None
    (number,) = numbers
    rest = (cell[: number.start] + cell[number.end :]).replace(" ", "")
    if re.search(r"\w", rest):
        return None
    number = replace(number, percent=True) if "%" in rest and not number.currency else number
    return replace(number, sign=-1) if "(" in rest or rest.startswith(("-", "−")) else number
