"""The names of months in other languages, from dateparser's data."""

import calendar
import importlib
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

WORD = re.compile(r"[^\s\d.,/:'+%#-]+")
_MONTHS = "january february march april may june july august september october november december"
_LANGUAGES = 48  # the most used


def is_month(word: str) -> bool:
    return word.lower() in _words(_MONTHS)


def is_filler(word: str) -> bool:
    """Whether a word in a date is a weekday, or one like the "de" of "3 de marzo"."""
    return word.lower() in _words(f"{' '.join(calendar.day_name).lower()} year skip")


def in_english(cells: Iterable[str]) -> dict[str, str]:
    """Map the month names in the cells to English, longest first.

    They are read in the one language that knows most of them, since "listopad" is not the same month in all.
    """
    words = {word for cell in cells for word in WORD.findall(cell) if is_month(word)}
    if not words:
        return {}
    best = max(_calendars(), key=lambda months: sum(word.lower() in months for word in words))
    return {word: best[word.lower()] for word in sorted(words, key=len, reverse=True) if word.lower() in best}


@cache
def _calendars() -> list[dict[str, str]]:
    return [_calendar(language) for language in _languages()]


def _calendar(language: dict[str, Any]) -> dict[str, str]:
    return {word.lower(): month[:3].title() for month in _MONTHS.split() for word in language[month]}


@cache
def _words(keys: str) -> frozenset[str]:
    lists = (language.get(key, ()) for language in _languages() for key in keys.split())
    return frozenset(word.lower() for words in lists for word in words)


@cache
def _languages() -> list[dict[str, Any]]:
    from dateparser.data import language_order

    package = "dateparser.data.date_translation_data"
    return [importlib.import_module(f"{package}.{code}").info for code in language_order[:_LANGUAGES]]
