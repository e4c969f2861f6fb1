"""Reads the one time that a person means, or raises a question back to them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from bot.core.errors import UserError
from bot.core.language import N_, _
from bot.schedule.phrases import Parts, Phrase, phrase_at, phrases_in
from bot.schedule.readings import When, readings
from bot.schedule.vocabulary import VOCABULARIES
from bot.schedule.wording import written_moment
from bot.schedule.zones import without_zone

FURTHEST = timedelta(days=3660)
SEARCHED = 300  # characters, for a time that does not open the text
PUNCTUATION = " \t\n\xa0,.:;-–—"
_TIME_OF_DAY = {"clock", "daypart", "dotted"}
_PLAINLY_A_CLOCK = re.compile(r"(?i)\d:\d\d|[ap]\.?m\b|uhr")  # "sell at 9.50" is none
UNREADABLE = N_(
    "I cannot tell when that is, so nothing is set. When should it be? Write it like “in 2 weeks”, “13 January 15:00”, "
    "“every Monday 9:00” or “every month on the 3rd”, then a colon, then what it is about."
)


class TwoReadings(UserError):
    """Raised when the words could mean more than one time. `choices` has them."""

    def __init__(self, choices: Sequence[When]) -> None:
        listed = "; ".join(written_moment(when.first) for when in choices)
        super().__init__(_("That can be read in more than one way: {times}. Which do you mean?", times=listed))
        self.choices = choices


def split(text: str, now: datetime) -> tuple[Phrase, str]:
    """Split a text into its time, which opens it or else ends it, and the rest."""
    openings = "|".join(words.opening for words in VOCABULARIES.values())
    text = re.sub(rf"^(?:{openings})\s+", "", text.strip(), flags=re.IGNORECASE)
    if phrase := phrase_at(text):
        rest = without_zone(text[phrase.end :], now) if "clock" in phrase.parts else text[phrase.end :]
        phrase = replace(phrase, mentioned=_mentioned(phrase.parts, rest))
    else:
        text = text.rstrip(".!")
        cut = max(0, len(text) - SEARCHED)
        found = list(phrases_in(text[cut:]))
        if not found or cut + found[-1].end != len(text) or not all(each.whole for each in found):
            raise UserError(_(UNREADABLE))
        phrase, rest = found[-1], text[: cut + found[-1].start].rstrip(PUNCTUATION)
    joining = VOCABULARIES[phrase.language].joining
    return phrase, re.sub(rf"^(?:{joining})\s+", "", rest.lstrip(PUNCTUATION)).strip()


def _mentioned(parts: Parts, rest: str) -> Parts:
    """The time of day or the day that the text names and the parts lack, as in "tomorrow call Bob at 3pm".

    After a colon, or in a command, all is text.
    """
    if rest.lstrip().startswith((":", "/")):
        return {}
    for each in phrases_in(rest[:SEARCHED]):
        words = rest[each.start : each.end]
        if not parts.keys() & _TIME_OF_DAY and each.parts.keys() == {"clock"} and _PLAINLY_A_CLOCK.search(words):
            return each.parts
        if parts.keys() <= _TIME_OF_DAY and ("repeat" in each.parts or _names_a_day(each, words)):
            return {name: part for name, part in each.parts.items() if name not in parts}
    return {}


def meant_by(phrase: Phrase, now: datetime) -> When:
    """The one time ahead that a phrase means. Raises TwoReadings, or a UserError for a time that is past or is none."""
    found = readings(phrase.parts, now) if phrase.whole else []
    if found and phrase.mentioned:  # it may be the reminder's own, or that of what it is about
        found += [when for when in readings(phrase.parts | phrase.mentioned, now) if when not in found]
    ahead = [when for when in found if when.first.timestamp() > now.timestamp()]
    if not found:
        raise UserError(_(UNREADABLE))
    if not ahead:
        question = _(
            "{when} has passed, so nothing is set. When should it be? Name a later time, or add the year.",
            when=written_moment(found[-1].first),
        )
        raise UserError(question)
    if len(ahead) > 1:
        raise TwoReadings(ahead)
    if ahead[0].first - now > FURTHEST:
        raise UserError(_("That is more than ten years away, so nothing is set. Check the date."))
    return ahead[0]


def time_in(text: str, now: datetime) -> When:
    """Read a text that is a time and nothing else."""
    phrase, rest = split(text, now)
    if rest:
        raise UserError(_(UNREADABLE))
    return meant_by(phrase, now)


def deadline_in(line: str, written_at: datetime) -> date | None:
    """The first day ahead that a line of prose plainly names, as "Call ten clinics by 8 January" does."""
    days = []
    for phrase in phrases_in(line[:SEARCHED]):
        if _names_a_day(phrase, line[phrase.start : phrase.end]):
            meant = {when.first.date() for when in readings(phrase.parts, written_at)}
            if len(meant) == 1 or "date" not in phrase.parts:  # of two Fridays, the nearer is the safer
                days += [day for day in meant if day >= written_at.date()]
    return min(days, default=None)


def _names_a_day(phrase: Phrase, words: str) -> bool:
    """Whether a phrase of prose plainly names a day: 1/2 is a half, "the 3rd" may be a customer, and "sat" a verb."""
    if "repeat" in phrase.parts:
        return False
    if "date" in phrase.parts:
        return "year" in phrase.parts["date"] or not re.search(r"\d[./]\d", words)
    if "weekday" in phrase.parts:
        return bool(re.search(r"\w{5}", words))
    if "delay" in phrase.parts:
        return not re.search("second|minute|hour", phrase.parts["delay"]["span"])
    return "near" in phrase.parts
