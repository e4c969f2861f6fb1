"""Every moment that a phrase could mean. Nothing is guessed here: choosing among them is for the person."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from bot.core.errors import UserError
from bot.core.evidence import Frozen
from bot.core.language import _
from bot.schedule.phrases import Parts
from bot.schedule.repeats import LAST_DAY, MORNING, Repeat, day_of_month, months_later

JUST_PASSED = timedelta(days=31)  # a date with no year that is further back means next year's
DAY_PARTS = {"morning": MORNING, "afternoon": time(15), "evening": time(19)}
SMALL_HOURS = (12, 1, 2, 3, 4)  # which "at night" puts after midnight
MIDNIGHT = time(23, 59)  # so that it belongs to the day that it ends
WITHIN_A_DAY = ("second", "minute", "hour")
MONTHS = {"month": 1, "quarter": 3, "year": 12}
NAMING_A_DAY = {"delay", "near", "next", "weekday", "date", "monthday"}
_GO_TOGETHER = [{"weekday", "date"}, {"weekday", "monthday"}, {"weekday", "next"}, {"monthday", "next"}]


class When(Frozen):
    """When an entry is first due, and how it repeats."""

    first: datetime
    repeat: Repeat | None = None


def readings(parts: Parts, now: datetime) -> list[When]:
    """Every time that the parts could mean, earliest first, the past ones too.

    There is none if the parts contradict each other or the calendar.
    """
    found: dict[float, When] = {}
    for variant in _variants(parts):
        with suppress(ValueError, OverflowError):
            for when in _repeating(variant, now) if "repeat" in variant else _once(variant, now):
                found[when.first.timestamp()] = when
    return [found[moment] for moment in sorted(found)]


def _variants(parts: Parts) -> list[Parts]:
    """Expand ambiguous parts into each thing that they could say: 03/04 is two days, and 10.12 a day or a time."""
    if "dotted" in parts:
        first, second = parts["dotted"]["first"], parts["dotted"]["second"]
        others = {name: part for name, part in parts.items() if name != "dotted"}
        as_clock = [] if "clock" in parts else [others | {"clock": {"hour": first, "minute": second}}]
        has_day = parts.keys() & {*NAMING_A_DAY, "repeat"}
        return as_clock if has_day else [*as_clock, others | {"date": {"day": first, "month": second}}]
    if "either" in (said := parts.get("date", {})):
        return [parts, parts | {"date": said | {"day": said["month"], "month": said["day"]}}]
    return [parts]


def _once(parts: Parts, now: datetime) -> list[When]:
    named = parts.keys() & NAMING_A_DAY
    if len(named) > 1 and named not in _GO_TOGETHER:
        raise ValueError("two days")
    if "delay" in parts:
        return _after_delay(parts, now)
    if not named:
        return [When(first=Repeat.daily(at, now.date()).next_after(now)) for at in _times(parts)]
    return [when for day in _days(parts, now.date()) for when in _during(day, parts, now)]


def _during(day: date, parts: Parts, now: datetime) -> list[When]:
    """The moments of this day that the parts may mean. "Friday night at 1" may be on Saturday."""
    moments = [(day, at) for at in _times(parts)]
    moments += [(day + timedelta(days=1), at) for at in _times(parts) if _is_past_midnight(parts, at)]
    return [when for each, at in moments for when in _on(each, at, now)]


def _is_past_midnight(parts: Parts, at: time) -> bool:
    return parts.get("daypart", {}).get("name") == "evening" and at.hour < 12


def _on(day: date, at: time, now: datetime) -> list[When]:
    """The moment of a day and a time, twice.

    The two differ in the hour that a change of the clocks repeats or skips.
    """
    moments = (datetime.combine(day, at.replace(fold=fold), now.tzinfo) for fold in (0, 1))
    return [When(first=moment.astimezone(UTC).astimezone(now.tzinfo)) for moment in moments]


def _after_delay(parts: Parts, now: datetime) -> list[When]:
    """The moments that a delay such as "in 2 weeks" may mean.

    Days go by the calendar, and hours by the time that passes, which differ when the clocks change.
    """
    sign = -1 if "ago" in parts["delay"] else 1
    day, elapsed = now.date(), timedelta()
    for written, unit in re.findall(r"(?:([\d.,]+) )?(?!and)\b([a-z]+)", parts["delay"]["span"]):
        amount = sign * float(written.replace(",", ".") or 1)
        if unit in WITHIN_A_DAY:
            elapsed += timedelta(**{f"{unit}s": amount})
        elif not amount.is_integer():
            raise ValueError("part of a day")
        else:
            day = months_later(day, int(amount) * MONTHS[unit]) if unit in MONTHS else day + _length(unit) * amount
    if parts.keys() & {"clock", "daypart"}:
        return [] if elapsed else _during(day, parts, now)
    start = now if day == now.date() else datetime.combine(day, now.timetz())
    return [When(first=(start.astimezone(UTC) + elapsed).astimezone(now.tzinfo))]


def _length(unit: str) -> timedelta:
    return timedelta(days=7 if unit == "week" else 1)


def _days(parts: Parts, today: date) -> list[date]:
    if "near" in parts:
        return [today + timedelta(days=int(parts["near"]["days"]))]
    if "date" in parts or "monthday" in parts:
        day = _date(parts["date"], today) if "date" in parts else _day_of_a_month(parts, today)
        if "weekday" not in parts or _weekdays(parts) == (day.weekday(),):
            return [day]
        return [day, _coming(parts, today)]  # "Friday 7 January", which is a Thursday
    if "next" in parts and parts["next"]["unit"] == "month":
        return [] if "weekday" in parts else [months_later(today.replace(day=1), 1)]
    next_monday = today + timedelta(days=7 - today.weekday())
    if "weekday" not in parts:
        return [next_monday]
    coming, in_next_week = _coming(parts, today), _coming(parts, next_monday)
    which = (parts["weekday"].get("which") or parts["weekday"].get("coming", "")).strip()
    if which == "last":
        return [coming - timedelta(days=7)]
    if "next" in parts or (which and coming == today):
        return [in_next_week]
    return [coming, in_next_week] if which or coming == today else [coming]


def _coming(parts: Parts, since: date) -> date:
    (weekday,) = _weekdays(parts)
    return since + timedelta(days=(weekday - since.weekday()) % 7)


def _weekdays(parts: Parts) -> tuple[int, ...]:
    return tuple(sorted({int(number) for number in re.findall(r"\d", parts["weekday"]["names"])}))


def _date(said: dict[str, str], today: date) -> date:
    def in_year(year: int) -> date:
        month = date(year, int(said["month"]), 1)
        return month.replace(day=int(said["day"])) if "day" in said else day_of_month(month, LAST_DAY)

    if "year" in said:
        return in_year(int(said["year"]) + (2000 if len(said["year"]) == 2 else 0))
    for year in range(today.year - 1, today.year + 5):  # far enough for 29 February
        with suppress(ValueError):
            if in_year(year) >= today - JUST_PASSED:
                return in_year(year)
    raise ValueError("no such day")


def _day_of_a_month(parts: Parts, today: date) -> date:
    if parts.get("next", {}).get("unit") == "week":
        raise ValueError("a week has no 3rd")
    month = months_later(today.replace(day=1), "next" in parts)
    if "day" not in parts["monthday"]:
        return day_of_month(month, LAST_DAY)
    number = _monthday(parts)
    if "next" in parts:
        return month.replace(day=number)
    ahead = (day_of_month(months_later(month, later), number) for later in range(3))
    return next(day for day in ahead if day.day == number and day >= today)


def _monthday(parts: Parts) -> int:
    number = int(parts["monthday"].get("day", LAST_DAY))
    if not 1 <= number <= LAST_DAY:
        raise ValueError("no such day")
    return number


def _times(parts: Parts) -> list[time]:
    """The times of day that the parts may mean: two, if am or pm is in doubt."""
    daypart = parts.get("daypart", {}).get("name")
    if "clock" not in parts:
        return [DAY_PARTS[daypart] if daypart else MORNING]
    clock = parts["clock"]
    hour, minute = int(clock["hour"]), int(clock.get("minute", 0))
    if daypart == "evening" and hour in SMALL_HOURS and "half" not in clock:
        late = MIDNIGHT if (hour, minute) == (12, 0) else time(hour % 12, minute)
        return [late, time(16, minute)] if hour == 4 else [late]
    half = clock.get("half") or (daypart and ("am" if daypart == "morning" else "pm"))
    if half and hour <= 12:
        return [time(hour % 12 + 12 * (half == "pm"), minute)]
    has_day = parts.keys() & {*NAMING_A_DAY, "repeat"}
    doubtful_until = 6 if "minute" in clock else 7 if has_day else 11
    if hour <= doubtful_until and not clock["hour"].startswith("0"):
        return [time(hour, minute), time(hour + 12, minute)]
    return [time(hour, minute)]


def _repeating(parts: Parts, now: datetime) -> list[When]:
    if parts["repeat"].get("unit") in WITHIN_A_DAY:
        raise UserError(_("A reminder repeats once a day at most. Try “every day 9:00”."))
    repeats = [_repeat(parts, at, now) for at in _times(parts)]
    return [When(first=repeat.next_after(now), repeat=repeat) for repeat in repeats]


def _repeat(parts: Parts, at: time, now: datetime) -> Repeat:
    implied = {"weekday": "week", "monthday": "month", "date": "year"}
    unit = parts["repeat"].get("unit") or next((implied[name] for name in implied if name in parts), "day")
    every = int(parts["repeat"].get("every", 1))
    named = parts.keys() & NAMING_A_DAY
    if named and _is_past_midnight(parts, at):
        raise ValueError("that day or the next")
    start = now.date()
    if named & {"near", "date", "next"}:  # as in "every 2 weeks from 4 January"
        (start,) = _days({name: parts[name] for name in named & {"near", "date", "next"}}, start)
    if unit in MONTHS and not named & {"delay", "weekday"}:
        day = _monthday(parts) if "monthday" in parts else start.day
        each, every = Repeat(unit="month", start=start, at=at, day=day), every * MONTHS[unit]
    elif unit == "week" and not named & {"delay", "monthday"} and "which" not in parts.get("weekday", {}):
        weekdays = _weekdays(parts) if "weekday" in parts else (start.weekday(),)
        each = Repeat(unit="week", start=start, at=at, weekdays=weekdays)
    elif named & {"delay", "weekday", "monthday"}:
        raise ValueError("a day that this period does not have")
    elif unit == "workday" and every == 1:
        each = Repeat(unit="week", start=start, at=at, weekdays=(0, 1, 2, 3, 4))
    elif unit == "day":
        each = Repeat.daily(at, start)
    else:
        raise ValueError("no such period")
    if named & {"weekday", "monthday"}:  # every other Friday counts from the first Friday to come
        start = each.next_after(now).date()
    return each.model_copy(update={"start": start, "every": every})
