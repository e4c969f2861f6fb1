"""Parses a line such as `cash 789k`, `churn 4% November` or `MRR plan $50k 2027-03`."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache

from bot.core.errors import UserError
from bot.core.language import LANGUAGES, _, spoken
from bot.core.metrics import month_before, month_name
from bot.core.text import shorten
from bot.library.metric_rows import LARGEST
from bot.tables import numbers
from bot.tables.numbers import CellNumber
from bot.tables.sheet import plainer

_PLANNED = "plan|planned|target|goal|план|ціль|geplant|ziel|previsto|objetivo"
_PLAN = re.compile(rf"(?i)\s+(?:{_PLANNED})$")
_PLAN_FIRST = re.compile(rf"(?i)(?:{_PLANNED})\s+")
_BULLET = re.compile(r"^\s*[-–—•*·]\s+")
_BRACKETED = re.compile(r"\(([^()]+)\)")
_SEPARATOR = re.compile(r"[:=]\s*|(?<=[^\s:=])\s+[-–—]\s+")  # a dash with a space on each side is no minus
_LAST_MONTH = re.compile(r"(?i)last month|минулого місяця|letzten monat|el mes pasado")
_YEAR_FIRST = re.compile(r"(?P<year>20\d\d)-(?P<month>0?[1-9]|1[0-2])")
_MONTH_FIRST = re.compile(r"(?P<month>0[1-9]|1[0-2])[./](?P<year>20\d\d)")
_IN_WORDS = re.compile(r"(?i)(?:(?:in|for|im|für|en|за|на) )?(?P<name>[^\W\d]+)\.?(?: (?:de )?(?P<year>20\d\d))?")
_MOST_WORDS = 20
_LONGEST_MONTH = 4  # words


@dataclass(frozen=True)
class TypedFigure:
    """One figure, as it was typed."""

    name: str
    value: Decimal
    unit: str
    month: date
    planned: bool


def read(line: str, today: date) -> TypedFigure:
    """Parse a line into a name, a figure and a month. Raises UserError if it cannot be read.

    The month stands after the figure or before it, and is this one unless it is named.
    """
    text = _BRACKETED.sub(lambda found: found[1] if _is_month(found[1]) else found[0], _BULLET.sub("", plainer(line)))
    words = _SEPARATOR.sub(" ", text).split()
    words, month_words = _without_month(words) if len(words) <= _MOST_WORDS else ([], "")
    for start in range(1, len(words)):
        if number := _number(" ".join(words[start:])):
            name_words = words[:start]
            if not month_words:
                name_words, month_words = _name_and_month(name_words)
            if any(_month_and_year(re.sub(r"[-'’]\d+$", "", word)) for word in name_words):  # revenue Nov 26 12.5k
                break
            if any(numbers.is_number(word) and not word.isdecimal() for word in name_words):
                raise UserError(_("Nothing was recorded: give one figure a line."))
            name = " ".join(name_words)
            # With no month, "plan upgrades 12" is likelier a metric of that name.
            plan = _PLAN.search(name) or (_PLAN_FIRST.match(name) if month_words else None)
            if any(map(str.isalpha, name)):
                name = name[: plan.start()] + name[plan.end() :] if plan else name
                return TypedFigure(name, number.value, number.unit, _month(month_words, today, bool(plan)), bool(plan))
    advice = _(
        "I cannot read “{line}”. Give a name and a figure, and a month unless it is this one: {example}",
        line=shorten(line, 60),
        example=f"/numbers cash 789k {month_before(today.replace(day=1)):%Y-%m}",
    )
    raise UserError(advice)


def _number(text: str) -> CellNumber | None:
    text = re.sub(r"(?<=\d)( ?)([mb])\b", lambda scale: scale[0].upper(), text)  # in a table, 5m may be minutes
    text = re.sub(r"(?i)\b(usd|eur|gbp|chf|uah)\b", lambda code: code[0].upper(), text)
    point, comma = (numbers.parse(text, marks) for marks in ("decimal point", "decimal comma"))
    if point and comma and point.value != comma.value:
        return _by_language(text, *sorted((point, comma), key=lambda each: abs(each.value)))
    found = point or comma
    return found if found and abs(found.value) < LARGEST else None


def _by_language(text: str, fraction: CellNumber, grouped: CellNumber) -> CellNumber:
    """Read an ambiguous number such as 1,200 as thousands if this language groups them so. Else raise UserError."""
    from babel.numbers import get_group_symbol

    if get_group_symbol(spoken()) in text:
        return grouped
    doubt = _(
        "Nothing was recorded: “{figure}” could be {one} or {other}. Write it as one of those.",
        figure=text,
        one=f"{fraction.value.normalize():f}" + ("0" if fraction.value.normalize().as_tuple().exponent == -3 else ""),
        other=f"{grouped.value.normalize():f}",
    )
    raise UserError(doubt)


def _name_and_month(words: list[str]) -> tuple[list[str], str]:
    """Split the words before a figure into its name and a month that ends or opens them, if one plainly does."""
    name, month = _without_month(words)
    if month:
        return (words, "") if name[-1].isdecimal() else (name, month)  # cash 30 November
    for end in range(min(len(words) - 1, _LONGEST_MONTH), 0, -1):
        if _is_month(opening := " ".join(words[:end])) and not words[end].isdecimal():
            return words[end:], opening
    return words, ""


def _is_month(text: str) -> bool:
    return bool(_LAST_MONTH.fullmatch(text) or _month_and_year(text))


def _without_month(words: list[str]) -> tuple[list[str], str]:
    """The words before a month that ends them, and that month."""
    for start in range(max(len(words) - _LONGEST_MONTH, 1), len(words)):
        text = " ".join(words[start:])
        if _is_month(text):
            return words[:start], text
    return words, ""


def _month(text: str, today: date, planned: bool) -> date:
    """The first day of the month that `text` names, or of this month if it is empty.

    Without a year, a plan is for the next such month, and a figure for the last.
    """
    this_month = today.replace(day=1)
    if not (named := _month_and_year(text)):
        return month_before(this_month) if text else this_month
    number, year = named
    year = year or today.year + (number < today.month if planned else -(number > today.month))
    month = date(year, number, 1)
    if month > this_month and not planned:
        refusal = _(
            "Nothing was recorded: {month} has not begun. For a plan, write it so: {example}",
            month=month_name(month),
            example=f"/numbers cash plan 789k {month:%Y-%m}",
        )
        raise UserError(refusal)
    return month


def _month_and_year(text: str) -> tuple[int, int | None] | None:
    if digits := _YEAR_FIRST.fullmatch(text) or _MONTH_FIRST.fullmatch(text):
        return int(digits["month"]), int(digits["year"])
    words = _IN_WORDS.fullmatch(text)
    number = words and _month_numbers().get(words["name"].lower())
    return (number, int(words["year"]) if words["year"] else None) if words and number else None


@cache
def _month_numbers() -> dict[str, int]:
    from babel.dates import get_month_names

    calendars = (
        get_month_names(width, context, language)
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
    )
    return {name.lower().rstrip("."): number for names in calendars for number, name in names.items()}
