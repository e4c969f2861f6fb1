"""Times of the schedule, in the language being spoken."""

from datetime import datetime

from bot.core.days import written
from bot.core.language import _, ngettext, spoken
from bot.schedule.repeats import LAST_DAY, Repeat

SHORTEST_MONTH = 28


def written_moment(moment: datetime) -> str:
    """Write a moment as “Mon 4 Jan 2027, 09:00”. An hour that the clocks repeat also gets its zone's letters."""
    comes_twice = moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
    clock = f"{moment:%H:%M %Z}" if comes_twice else f"{moment:%H:%M}"
    return f"{_weekday(moment.weekday())} {written(moment.date())}, {clock}"


def written_repeat(repeat: Repeat) -> str:
    """Write a repeat in words, as in “every week on Mon, Thu”."""
    every = repeat.every
    if repeat.unit == "day":
        return _("every day") if every == 1 else ngettext("every {n} day", "every {n} days", every)
    if repeat.unit == "week":
        period = _("every week") if every == 1 else ngettext("every {n} week", "every {n} weeks", every)
        return _("{period} on {weekdays}", period=period, weekdays=", ".join(map(_weekday, repeat.weekdays)))
    period = _("every month") if every == 1 else ngettext("every {n} month", "every {n} months", every)
    if repeat.day == LAST_DAY:
        return _("{period} on its last day", period=period)
    if repeat.day > SHORTEST_MONTH:
        return _("{period} on day {day}, or on the last of a shorter month", period=period, day=repeat.day)
    return _("{period} on day {day}", period=period, day=repeat.day)


def written_in_full(first: datetime, repeat: Repeat | None) -> str:
    """The exact time, with its zone and how it repeats."""
    moment = f"{written_moment(first)} ({first.tzinfo})"
    return _("{moment}, then {repeat}", moment=moment, repeat=written_repeat(repeat)) if repeat else moment


def _weekday(number: int) -> str:
    from babel.dates import get_day_names

    return str(get_day_names("abbreviated", locale=spoken())[number])
