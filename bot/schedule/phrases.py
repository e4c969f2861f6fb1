"""Finds a time in typed text, and takes it apart. What the parts mean on a calendar is for `readings.py`.

The words are first turned into tokens that all languages share, so there is one grammar:
"jeden Montag um 9 Uhr" is `every wd0 at 9 oclock`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.schedule.vocabulary import VOCABULARIES, patterns

Parts = dict[str, dict[str, str]]  # for each part that was said, the named groups of its pattern

MOST_TOKENS = 24
_GAP = re.compile(r"[ \t\xa0,]*")
_DIGITS = re.compile(r"\d{4}-\d\d-\d\d|(?:(?<=\d)T)?\d+(?:[:./,-]\d+)*")

UNIT = "second|minute|hour|day|week|month|quarter|year"
_AMOUNT = r"\d{1,4}(?:[.,]\d)?"
_SPAN = rf"(?:{_AMOUNT} )?(?:{UNIT}) (?:(?:and )?{_AMOUNT} (?:{UNIT}) )*"
_YEAR = r"(?:(?P<year>(?:19|20)\d\d) (?:year )?)?"
_HALF = "(?P<half>am|pm)"
_GRAMMAR = [
    ("delay", rf"in (?P<span>{_SPAN})"),
    ("delay", rf"(?P<span>{_SPAN})(?P<ago>ago) "),
    ("delay", rf"(?P<ago>ago) (?P<span>{_SPAN})"),
    ("repeat", rf"every (?:(?P<every>[1-9]\d?) )?(?P<unit>{UNIT}|workday) "),
    ("repeat", r"every (?:(?P<every>2) )?(?=wd\d |morning |afternoon |evening |\d\d? (?:th )?m\d)"),
    ("repeat", r"every (?=(?:\d\d? (?:th|dot)|last day) (?!wd|day|week))"),
    ("near", r"(?P<days>[+-]\d) "),
    ("next", r"next (?P<unit>week|month) "),
    ("weekday", r"(?P<which>next |last )?(?P<names>wd\d (?:(?:and )?(?:every )?wd\d )*)(?P<coming>coming )?"),
    ("date", r"(?P<year>\d{4})[-./](?P<month>\d\d?)[-./](?P<day>\d\d?) "),
    ("date", r"(?:day )?(?P<day>\d\d?)\.(?P<month>\d\d?)(?:\.(?P<year>\d{4}|\d\d)| dot) "),
    ("date", r"(?:day )?(?P<day>\d\d?)(?P<either>/|-(?=\d+-))(?P<month>\d\d?)(?:[/-](?P<year>\d{4}|\d\d))? "),
    ("date", rf"(?:day )?(?P<day>\d\d?) (?:th |dot )?m(?P<month>\d\d?) {_YEAR}"),
    ("date", rf"m(?P<month>\d\d?) (?P<day>\d\d?) (?!am |pm )(?:th )?{_YEAR}"),
    ("date", rf"last day m(?P<month>\d\d?) {_YEAR}"),
    ("clock", rf"(?:at )?(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? (?:oclock )?{_HALF} "),
    ("clock", r"(?:at )?(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)? (?:oclock |hour )?"),
    ("clock", r"(?:at )?(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))? (?:oclock |(?=morning |afternoon |evening ))"),
    ("clock", r"at (?P<hour>\d\d?)(?:\.(?P<minute>\d\d))? (?:hour )?"),
    ("dotted", r"(?P<first>\d\d?)\.(?P<second>\d\d) "),  # 10.12 may be a day or a time
    ("monthday", r"(?:day )?(?P<day>\d\d?) (?:th|dot) (?!wd)(?:month )?"),
    ("monthday", r"day (?P<day>\d\d?) "),
    ("monthday", r"last day (?!week|quarter|year)(?P<month>month )?"),
    ("daypart", r"(?P<name>morning|afternoon|evening) "),
]
# More of the time, which the grammar cannot take in. To leave it to the text would set the wrong one.
_LEFT_OVER = re.compile(
    rf"(?:and )?(?:(?:last |next |\d+ th )?wd\d|at \d|(?:at )?half|\d\d?:\d\d|[+-]\d|in {_SPAN}|\d+ (?:th )?m\d)"
    r"|\d\d?-\d\d? [ap]m |and (?:\d+ (?:th|dot|am|pm)|every) "
)


@dataclass(frozen=True)
class Phrase:
    """A time as it was said, and where it stands in the text."""

    parts: Parts
    start: int
    end: int
    language: str
    whole: bool  # no more of it follows
    mentioned: Parts = field(default_factory=dict)  # further on in the text, and perhaps part of it


def phrase_at(text: str, start: int = 0) -> Phrase | None:
    """The time that begins there, in the language that reads most of it."""
    found = [_phrase_in(language, text, start) for language in VOCABULARIES]
    longest = max(found, key=lambda phrase: phrase.end)
    return longest if longest.parts else None


def phrases_in(text: str) -> Iterator[Phrase]:
    """Every time in the text, from left to right."""
    reached = 0
    for word in re.finditer(r"(?<![\w$€£.,:/'’-])\w", text):
        if word.start() >= reached and (phrase := phrase_at(text, word.start())):
            reached = phrase.end
            yield phrase


def _phrase_in(language: str, text: str, start: int) -> Phrase:
    tokens = list(_tokens(language, text, start))
    rest = "".join(f"{token} " for token, end in tokens)
    parts: Parts = {}
    while found := _next_part(rest, parts):
        name, match = found
        parts[name] = {group: value for group, value in match.groupdict().items() if value}
        rest = rest[match.end() :]
    taken = len(tokens) - len(rest.split())
    return Phrase(parts, start, tokens[taken - 1][1] if taken else start, language, not _goes_on(rest, parts))


def _goes_on(rest: str, parts: Parts) -> bool:
    """Whether what follows could be more of the time: an end to a repeat, or a bare hour or day of the month."""
    if _LEFT_OVER.match(rest) or ("repeat" in parts and rest.startswith("until ")):
        return True
    if "repeat" in parts and re.match(r"(?:in )?m\d", rest):  # every year in March
        return True
    if parts.get("monthday") == {} and not parts.keys() & {"repeat", "next"}:  # the end of something that is no month
        return True
    if parts.get("repeat", {}).get("unit") == "month" and not parts.keys() & {"monthday", "date"}:
        return bool(re.match(r"\d\d? ", rest))
    return not parts.keys() & {"clock", "delay", "dotted"} and bool(re.match(r"(?:[7-9]|1\d|2[0-3])[ -]", rest))


def _next_part(rest: str, parts: Parts) -> tuple[str, re.Match[str]] | None:
    for name, pattern in _GRAMMAR:
        if name not in parts and (match := re.match(pattern, rest)):
            return name, match
    return None


def _tokens(language: str, text: str, at: int) -> Iterator[tuple[str, int]]:
    """Each token with where its word ends, up to the first word that is none of the language's."""
    for _ in range(MOST_TOKENS):
        if text[at : at + 1] == "." and text[at - 1 : at].isdigit():
            at += 1
            yield "dot", at
        gap = _GAP.match(text, at)
        at = gap.end() if gap else at
        if digits := _DIGITS.match(text, at):
            at = digits.end()
            yield digits[0].removeprefix("T"), at
            continue
        meanings = [(word.end(), token) for token, pattern in patterns(language) if (word := pattern.match(text, at))]
        if not meanings:
            return
        at, meaning = max(meanings)
        yield from ((token, at) for token in meaning.split())
