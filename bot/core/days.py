"""Days and times as people type them."""

import calendar
import re
from contextlib import suppress
from datetime import date, time, timedelta

from bot.core.errors import UserError

_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if name}
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_SPELLINGS = (
    r"(?P<year>\d{4})[-./](?P<month>\d\d?)[-./](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>[a-z]{3,})(?:,? (?P<year>\d{4}))?",
    r"(?P<month>[a-z]{3,}) (?P<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?P<year>\d{4}))?",
)


def day_named(text: str, today: date) -> date:
    """Today or later. Without a year, the next time that day comes."""
    words = " ".join(text.lower().split()).rstrip(".")
    if words in ("today", "tomorrow"):
        return today + timedelta(words == "tomorrow")
    if span := re.fullmatch(r"(?:in )?(\d{1,3}|a) ?(day|week|month|year)s?", words):
        return today + timedelta(int(span[1].replace("a", "1")) * _DAYS_IN[span[2]])
    for parts in filter(None, (re.fullmatch(spelling, words) for spelling in _SPELLINGS)):
        with suppress(ValueError):
            month = next((number for name, number in _MONTHS.items() if name.startswith(parts["month"])), None)
            month, day = month or int(parts["month"]), int(parts["day"])
            named = date(int(parts["year"] or today.year + ((month, day) < (today.month, today.day))), month, day)
            if named < today:
                raise UserError(f"{named} has passed. Name a day ahead, or tap Settle now on the card.")
            return named
    example = today + timedelta(60)
    raise UserError(
        f"I cannot tell which day that is. Write it as {example}, “{example.day} {example:%B}” or “in 6 weeks”."
    )


def time_named(text: str) -> time | None:
    """08:30, 8.30, 8 or 8pm."""
    if not (parts := re.fullmatch(r"(?:at )?(\d\d?)(?:[:.](\d\d))? ?(am|pm)?", text.lower())):
        return None
    hour, minute = int(parts[1]), int(parts[2] or 0)
    if parts[3] and hour <= 12:
        hour = hour % 12 + 12 * (parts[3] == "pm")
    return time(hour, minute) if hour < 24 and minute < 60 else None
