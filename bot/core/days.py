"""Days and times as people type and read them."""

import re
from datetime import date, datetime, time, timedelta
from typing import Literal

from bot.core.errors import UserError
from bot.core.language import LANGUAGES, _, spoken

_IN_DIGITS = ["%Y-%m-%d", "%Y.%m.%d", "%Y/%m/%d", "%d.%m.%Y"]  # not 03/04/2027, which is two different days


def day_named(text: str, today: date) -> date:
    """Parse a typed day, which must be today or later, or raise UserError. Without a year, it is the next such day."""
    if _parsed(text, today, "current_period") == today:  # its own date, which “future” puts a year off
        return today
    named = _parsed(text, today, "future")
    if not named:
        example = today + timedelta(60)
        advice = _(
            "I cannot tell which day that is. Write it as {digits}, “{words}” or “in 6 weeks”.",
            digits=example,
            words=written(example),
        )
        raise UserError(advice)
    if named < today:
        raise UserError(_("{day} has passed. Name a day ahead, or tap Settle now on the card.", day=written(named)))
    return named


def written(day: date) -> str:
    """Format a day as in “3 Apr 2027”, in the language being spoken."""
    from babel.dates import format_date

    return format_date(day, _("d MMM y"), locale=spoken())  # German puts a dot after the day


def _parsed(text: str, today: date, prefer: Literal["current_period", "future"]) -> date | None:
    import dateparser

    words = text.strip().rstrip(".")
    in_digits = re.search(r"\d[-./]\d", words)
    moment = dateparser.parse(
        words,
        date_formats=_IN_DIGITS,
        languages=list(LANGUAGES),
        settings={
            "PARSERS": ["custom-formats"] if in_digits else ["relative-time", "absolute-time"],
            "REQUIRE_PARTS": ["day", "month"],  # or “5” would be May, and “Q1 2027” a day in January
            "RELATIVE_BASE": datetime.combine(today, time()),
            "PREFER_DATES_FROM": prefer,
        },
    )
    return moment.date() if moment else None


def time_named(text: str) -> time | None:
    """Parse a time of day such as 08:30, 8.30, 8 or 8pm. None if the text is not one."""
    if not (parts := re.fullmatch(r"(?:at )?(\d\d?)(?:[:.](\d\d))? ?(am|pm)?", text.lower())):
        return None
    hour, minute = int(parts[1]), int(parts[2] or 0)
    if parts[3] and hour <= 12:
        hour = hour % 12 + 12 * (parts[3] == "pm")
    return time(hour, minute) if hour < 24 and minute < 60 else None
