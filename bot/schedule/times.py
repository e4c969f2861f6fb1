"""Reads the one time that a person means, or raises a question back to them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from bot.core.errors import UserError
from bot.core.language import N_, _
from bot.schedule.phrases import Phrase, phrase_at, phrases_in
from bot.schedule.readings import When, readings
from bot.schedule.vocabulary import VOCABULARIES
from bot.schedule.wording import written_moment
from bot.schedule.zones import without_zone

FURTHEST = timedelta(days=3660)
SEARCHED = 300  # characters, for a time that does not open the text
PUNCTUATION = " \t\n\xa0,.:;-–—"
_AT = re.compile(r"(?i)(?:at|um|о|об|a las?) ")  # "before 3pm" is no time for the reminder
_FIGURE = re.compile(r"\d+\.\d+")  # as in "sell at 9.50"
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
        rest = text[phrase.end :]
        phrase, rest = (phrase, without_zone(rest, now)) if "clock" in phrase.parts else _with_late_clock(phrase, rest)
    else:
        text = text.rstrip(".!")
        cut = max(0, len(text) - SEARCHED)
        found = list(phrases_in(text[cut:]))
        if not found or cut + found[-1].end != len(text) or not all(each.whole for each in found):
            raise UserError(_(UNREADABLE))
        phrase, rest = found[-1], text[: cut + found[-1].start].rstrip(PUNCTUATION)
    joining = VOCABULARIES[phrase.language].joining
    return phrase, re.sub(rf"^(?:{joining})\s+", "", rest.lstrip(PUNCTUATION)).strip()


def _with_late_clock(phrase: Phrase, rest: str) -> tuple[Phrase, str]:
    """Take in a time of day that ends the text, as in "tomorrow call Bob at 3pm". After a colon, all is text."""
    words = rest.rstrip(".!")
    if len(words) > SEARCHED or words.lstrip().startswith((":", "/")) or phrase.parts.keys() & {"delay", "dotted"}:
        return phrase, rest
    last = next((each for each in phrases_in(words) if each.end == len(words)), None)
    if not last or last.parts.keys() != {"clock"} or not last.parts["clock"].keys() & {"half", "minute"}:
        return phrase, rest
    if not (at := _AT.match(words, last.start)) or _FIGURE.fullmatch(words, at.end()):
        return phrase, rest
    return replace(phrase, parts=phrase.parts | last.parts), words[: last.start].rstrip(PUNCTUATION)


def meant_by(phrase: Phrase, now: datetime) -> When:
    """The one time ahead that a phrase means. Raises TwoReadings, or a UserError for a time that is past or is none."""
    found = readings(phrase.parts, now) if phrase.whole else []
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
