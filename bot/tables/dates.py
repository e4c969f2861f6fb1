"""Dates as people spell them: `2026-03-04`, `04.03.26`, `Mar 4th, 2026 5:30 PM`, `3 лютого 2026`."""

import contextlib
import re
import time
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from bot.core.language import N_
from bot.tables import months
from bot.tables.duck import literal
from bot.tables.numbers import is_number
from bot.tables.sheet import Convention, Conversion, Note

_TIME = re.compile(
    r"(?P<gap>T|,? | at )\d\d?:\d\d(?P<seconds>:\d\d)?(?P<fraction>\.\d+)?(?P<half> ?[AaPp][Mm])?"
    r"(?P<utc> ?(?:Z|UTC|GMT))?(?P<offset> ?[-+]\d\d(?::?\d\d)?)?$"
)
_OFFSET = re.compile(r"(\d:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?)(?: ?(?:UTC|GMT))? ?[-+]\d\d(?::?\d\d)?$")
_FIELDS = {
    r"\b(mon|tues|wednes|thurs|fri|satur|sun)day\b": "%A",
    r"\b(mon|tue|wed|thu|fri|sat|sun)\b": "%a",
    r"(january|february|march|april|june|july|august|september|october|november|december)(?![a-z])": "%B",
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep(?=t?(?![a-z]))|oct|nov|dec)": "%b",
    r"(?<!\d)[12]\d{3}(?!\d)": "%Y",
    r"(?<!\d)\d\d?(?!\d)": "#",
}
_DATE_PART = re.compile(r"%[AaBbY]|#(st|nd|rd|th)?|(?<=%b)t| of |[-/., '年月日년월일]")
# What the one- and two-digit numbers mean, by their place among the year (Y) and a month's name (b).
_NUMBERS = {"Y##": "md", "Y#": "m", "#Y": "m", "#bY": "d", "b#Y": "d", "Yb#": "d", "#b#": "dy", "b##": "dy"}
_NUMBERS |= {"bY": "", "Yb": "", "b#": "y"}
_ORDERS: dict[Convention, dict[str, str]] = {
    "month first": {"##Y": "md", "###": "mdy"},
    "day first": {"##Y": "dm", "###": "dmy"},
}
_LOOKALIKE = re.compile(r"\d\.\d+\.\d\d?|\d+\.\d+\.\d|\d+\.\d\.\d\d?|\d+[.,' ]\d+|[A-Za-z.]+ \d\d?[a-z]*|[A-Za-z]+-\d")
_DATE_LABEL = re.compile(r"(?!.*\bto[ _]date)(.*[ _])?(date|datum|fecha|дата)", re.IGNORECASE)
_YEAR = r"(?:199|20[0-6])\d"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_PERIOD = re.compile(
    rf"(?<![\w,.-]){_YEAR}[AEFBP]?\b"
    r"|\b(?:[FC]Y ?'?\d+|[QH][1-4]|[1-4]Q\d*|(?:month|year|quarter|week|yr|[MYW]) ?\d\d?)\b"
    rf"|^(?:{_MONTH}(?:[ ']+\d\d)? ?[-–] ?)?{_MONTH}[ '-]+\d\d$",  # Oct '21 - Sep 22
    re.IGNORECASE,
)


@lru_cache(2**14)
def is_date(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and bool(_format(_translated(cell, _foreign([cell])), "day first"))


def is_period(cell: str) -> bool:
    """Whether it could head a column of a model: `2026`, `Jan`, `Q1 FY26`, `Month 3`, or a date."""
    if is_number(cell):
        return bool(re.fullmatch(_YEAR, cell))
    if not cell or len(cell) > 40:
        return False
    return bool(_PERIOD.search(cell)) or is_date(cell) or months.is_month(cell.rstrip("."))


@lru_cache(2**14)
def to_date(cell: str) -> date | None:
    """The day that a cell names, or its month's first. None if it names none, or could be either of two."""
    cell = _translated(cell, _foreign([cell]))
    days = set()
    for order in _ORDERS:
        with contextlib.suppress(ValueError, re.error):
            days.add(date(*time.strptime(cell, _format(cell, order) or "")[:3]))
    return days.pop() if cell and len(days) == 1 else None


def conversions(column: str, examples: Sequence[str]) -> list[Conversion]:
    """The ways to read `examples` as dates. Each gives NULL for a cell that names no real day."""
    english = _foreign(examples)
    for word, month in english.items():
        column = f"replace({column}, {literal(word)}, '{month}')"
    examples = [_translated(example, english) for example in examples]
    if any(map(_OFFSET.search, examples)) and not any(example.endswith("Z") for example in examples):
        # A sale at nine in the evening belongs to the day and month of the shop's own clock.
        column = f"regexp_replace({column}, {literal(_OFFSET.pattern)}, '\\1')"
        examples = [_OFFSET.sub(r"\1", example) for example in examples]
    formats = {order: {_format(example, order) or "%Y-%m-%d" for example in examples} for order in _ORDERS}
    if formats["day first"] == formats["month first"]:
        return [_conversion(column, formats["day first"], None)]
    return [_conversion(column, each, order) for order, each in formats.items()]


def from_day_numbers(column: str, label: str, examples: Sequence[str]) -> list[Conversion]:
    """The conversion for a column of Excel's day numbers, such as 46037. Only its label tells them from amounts."""
    if not _DATE_LABEL.fullmatch(label) or not all(re.fullmatch(r"[345]\d{4}", example) for example in examples):
        return []
    note = Note(N_("Column {column} has Excel's day numbers, read as dates."), {}, doubt=True)
    return [Conversion(f"DATE '1899-12-30' + {column}::INTEGER", notes=(note,))]


def _foreign(cells: Sequence[str]) -> dict[str, str]:
    return months.in_english(cell for cell in cells if len(cell) <= 60 and not _format(cell, "day first"))


def _translated(cell: str, english: dict[str, str]) -> str:
    for word, month in english.items():
        cell = cell.replace(word, month)
    return cell


def _conversion(column: str, formats: set[str], order: Convention | None) -> Conversion:
    # %Y would also take "26", as the year 26, so %y is tried first.
    choices = ", ".join(map(literal, sorted(formats, key=lambda each: ("%y" not in each, each))))
    joined = "".join(formats)
    sql = f"try_strptime({column}, [{choices}])::{'TIMESTAMP' if '%M' in joined else 'DATE'}"
    if "%d" in joined:
        return Conversion(sql, order, "in UTC" if "%z" in joined else "")
    note = Note(N_("Column {column} has months like Jan-26, read as January 2026."), {}, doubt=True)
    return Conversion(sql, order, "months, each as its first day", notes=(note,) if "%y" in joined else ())


def _format(cell: str, order: Convention) -> str | None:
    """The `strptime` format that `cell` is written in."""
    if len(cell) > 60 or "#" in cell or "%" in cell or _LOOKALIKE.fullmatch(cell):  # versions, amounts, "May 5"
        return None
    clock = _TIME.search(cell)
    pattern = cell[: clock.start()] if clock else cell
    for spelled, field in _FIELDS.items():
        pattern = re.sub(spelled, field, pattern, flags=re.IGNORECASE)
    layout = "".join(re.findall(r"#|(?<=%)[BbY]", pattern)).replace("B", "b")
    numbers = (_NUMBERS | _ORDERS[order]).get(layout)
    if numbers is None:
        return None
    if not all("b" in layout and months.is_filler(word) for word in _DATE_PART.sub(" ", pattern).split()):
        return None
    for number in numbers:
        pattern = pattern.replace("#", f"%{number}", 1)
    return pattern + (_clock_format(clock) if clock else "")


def _clock_format(clock: re.Match[str]) -> str:
    def field(name: str, code: str) -> str:
        return (" " if clock[name].startswith(" ") else "") + code if clock[name] else ""

    fraction = ".%n" if len(clock["fraction"] or "") > 7 else ".%f"
    return (
        f"{clock['gap']}{'%I' if clock['half'] else '%H'}:%M{field('seconds', ':%S')}{field('fraction', fraction)}"
        f"{field('half', '%p')}{clock['utc'] or ''}{field('offset', '%z')}"
    )
