"""The words on a chart's axes: amounts, months and days, in the language being spoken."""

import re
import textwrap
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from unicodedata import category

from babel.dates import format_date, format_skeleton
from babel.numbers import format_compact_decimal, format_decimal

from bot.core.language import ENGLISH, spoken
from bot.core.text import shorten

COMPACT_FROM = 10_000
LONGEST_WORD = 20
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "UAH": "₴", "JPY": "¥", "INR": "₹", "PERCENT": "%"}
_ISO_DATE = re.compile(r"(\d{4}-\d\d)(-\d\d)?(?:[T ]00:00(?::00)?(?:Z|[+-]\d\d(?::\d\d)?)?)?")


def sign_of(unit: str) -> str:
    """The sign that stands beside each number. Empty for a unit in words, which is written once."""
    sign = _SIGNS.get(unit.upper(), unit)
    return sign if sign in ("%", "×") or (0 < len(sign) <= 3 and category(sign[-1]) == "Sc") else ""


def amount(value: float, unit: str, *, digits: int = 3, among: float = 0) -> str:
    """A value in few characters, such as $1.25M. It is abbreviated if it is large, or stands `among` large ones."""
    size = abs(value)
    number = _abbreviated(size, digits) if max(size, among) >= COMPACT_FROM else None
    if 0 < size < 1e-6:
        number = f"{size:.3g}"
    if not number:  # every digit before the point stays, since a rounded 41.900 would pass for the exact figure
        rounded = Decimal(f"{size:.{max(digits, len(str(int(size))))}g}")
        number = format_decimal(rounded, locale=spoken(), decimal_quantization=False)
    minus, sign = "−" if value < 0 else "", sign_of(unit)
    if spoken() != ENGLISH:
        return f"{minus}{number}\N{NO-BREAK SPACE}{sign}".strip()
    return f"{minus}{number}{sign}" if sign in ("%", "×") else f"{minus}{sign}{number}"


def _abbreviated(size: float, digits: int) -> str | None:
    """A number's short form, such as 1.25M. None where the language has none, as German for thousands."""
    short = format_compact_decimal(Decimal(f"{size:.{digits}g}"), locale=spoken(), fraction_digits=digits)
    return short if any(map(str.isalpha, short)) else None


def dates_in(labels: Sequence[str]) -> list[date] | None:
    """The labels as dates, or None unless every one is an ISO month or day."""
    found = [_ISO_DATE.fullmatch(label) for label in labels]
    try:
        days = [date.fromisoformat(each[1] + (each[2] or "-01")) for each in found if each]
    except ValueError:
        return None
    return days if len(days) == len(labels) else None


def are_months(days: Sequence[date]) -> bool:
    distinct = len({(day.year, day.month) for day in days}) == len(days)
    return distinct and (all(day.day == 1 for day in days) or all(_ends_a_month(day) for day in days))


def _ends_a_month(day: date) -> bool:
    return day == date.max or (day + timedelta(1)).day == 1


def calendar_labels(days: Sequence[date], *, months: bool) -> list[str]:
    """Label each day or month, with the year under the first label and wherever it changes."""
    labels = []
    for index, day in enumerate(days):
        name = format_date(day, "LLL", spoken()) if months else format_skeleton("MMMd", day, locale=spoken())
        labels.append(name if index and days[index - 1].year == day.year else f"{name}\n{day.year}")
    return labels


def wrapped(label: str, width: int) -> str:
    words = " ".join(shorten(word, LONGEST_WORD) for word in label.split())
    return "\n".join(textwrap.wrap(words, width, break_long_words=False, max_lines=3, placeholder="…")) or label
