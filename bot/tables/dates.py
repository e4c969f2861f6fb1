"""Dates as people spell them: `2026-03-04`, `04.03.26`, `Mar 4th, 2026 5:30 PM`, `March 2026`."""

import re
from collections.abc import Sequence

from bot.tables.duck import literal
from bot.tables.sheet import Convention, Conversion

_TIME = re.compile(
    r"(?P<gap>T|,? | at )\d\d?:\d\d(?P<seconds>:\d\d)?(?P<fraction>\.\d+)?(?P<half> ?[AaPp][Mm])?"
    r"(?P<utc> ?(?:Z|UTC|GMT))?(?P<offset> ?[-+]\d\d(?::?\d\d)?)?$"
)
_FIELDS = {
    r"\b(mon|tues|wednes|thurs|fri|satur|sun)day\b": "%A",
    r"\b(mon|tue|wed|thu|fri|sat|sun)\b": "%a",
    r"(january|february|march|april|june|july|august|september|october|november|december)(?![a-z])": "%B",
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep(?=t?(?![a-z]))|oct|nov|dec)": "%b",
    r"(?<!\d)[12]\d{3}(?!\d)": "%Y",
    r"(?<!\d)\d\d?(?!\d)": "#",
}
_DATE_PART = re.compile(r"%[AaBbY]|#(st|nd|rd|th)?|(?<=%b)t| of |[-/., '年月日]")
# What the one- and two-digit numbers mean, by their place among the year (Y) and a month's name (b).
_NUMBERS = {"Y##": "md", "Y#": "m", "#Y": "m", "#bY": "d", "b#Y": "d", "Yb#": "d", "#b#": "dy", "b##": "dy"}
_NUMBERS |= {"bY": "", "Yb": "", "b#": "y"}
_ORDERS: dict[Convention, dict[str, str]] = {
    "month first": {"##Y": "md", "###": "mdy"},
    "day first": {"##Y": "dm", "###": "dmy"},
}
_LOOKALIKE = re.compile(r"\d\.\d+\.\d\d?|\d+\.\d+\.\d|\d+\.\d\.\d\d?|\d+[.,' ]\d+|[A-Za-z.]+ \d\d?[a-z]*|[A-Za-z]+-\d")
_DATE_LABEL = re.compile(r"(?!.*\bto[ _]date)(.*[ _])?(date|datum|fecha|дата)", re.IGNORECASE)


def is_date(cell: str) -> bool:
    return _format(cell, "day first") is not None


def conversions(column: str, examples: Sequence[str]) -> list[Conversion]:
    """The ways to read `examples` as dates. Each gives NULL for a cell that names no real day."""
    formats = {order: [_format(example, order) or "" for example in examples] for order in _ORDERS}
    if not all(formats["day first"]):
        return []
    if formats["day first"] == formats["month first"]:
        return [_conversion(column, formats["day first"], None)]
    return [_conversion(column, each, order) for order, each in formats.items()]


def from_day_numbers(column: str, label: str, examples: Sequence[str]) -> list[Conversion]:
    """Excel's dates without their format, such as 46037. Only the column's label tells them from amounts."""
    if not _DATE_LABEL.fullmatch(label) or not all(re.fullmatch(r"[345]\d{4}", example) for example in examples):
        return []
    return [Conversion(f"DATE '1899-12-30' + {column}::INTEGER", warning="has Excel's day numbers, read as dates.")]


def _conversion(column: str, formats: list[str], order: Convention | None) -> Conversion:
    # %Y would also take "26", as the year 26, so %y is tried first.
    choices = ", ".join(map(literal, sorted(set(formats), key=lambda each: ("%y" not in each, each))))
    joined = "".join(formats)
    sql = f"try_strptime({column}, [{choices}])::{'TIMESTAMP' if '%M' in joined else 'DATE'}"
    remark = "in UTC" if "%z" in joined else "" if "%d" in joined else "months, each as its first day"
    warning = "has months like Jan-26, read as January 2026." if "%d" not in joined and "%y" in joined else ""
    return Conversion(sql, order, remark, warning)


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
    if numbers is None or _DATE_PART.sub("", pattern):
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
