"""The dates and copy marks in a file's name, by which one export is known as the next of another."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath

from bot.tables import months

_YEAR, _MONTH, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0?[1-9]|1[0-2])", r"(?P<day>0?[1-9]|[12]\d|3[01])"
_CLOCK = r"(?P<hour>\d\d?) ?(?P<minute>\d\d)(?: ?(?P<second>\d\d))?"
_TIME = rf"(?:(?:t| at | ){_CLOCK}(?: ?\d{{3,6}})?(?: ?(?:z|utc|(?P<half>[ap])m))?)?"
_PART = r"(?P<part>[qhw]|kw|week )(?P<number>\d\d?)"
_DATES = [  # in words that single spaces separate; the longest forms come first
    rf"{_YEAR} {_MONTH} {_DAY}{_TIME}",
    rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])?{_TIME}",
    rf"{_DAY} {_MONTH} {_YEAR}{_TIME}",
    rf"{_MONTH} {_DAY} {_YEAR}{_TIME}",
    rf"{_DAY}(?:st|nd|rd|th)? ?§(?P<month>\d\d) ?{_YEAR}?",
    rf"§(?P<month>\d\d) ?{_DAY}(?:st|nd|rd|th)? {_YEAR}",
    rf"{_YEAR} ?§(?P<month>\d\d)(?: {_DAY})?",
    rf"§(?P<month>\d\d)(?: ?{_YEAR}| ?(?P<day>\d\d?))?",
    rf"(?:fy ?)?{_YEAR} ?{_PART}",
    rf"{_PART}(?: (?:fy ?)?{_YEAR})?",
    rf"{_YEAR} {_MONTH}",
    rf"{_MONTH} {_YEAR}",
    rf"(?:fy ?)?{_YEAR}",
    r"fy ?(?P<year>\d\d)",
    r"(?P<time>1[5-9]\d{8})(?:\d{3})?",  # seconds or milliseconds since 1970
    r"v(?P<time>\d{1,3})",  # a version counts up as a date does
]
_COPY = re.compile(r"\(\d{1,3}\)|\bcopy of\b|\b(?:copy|kopie|copie|copia|копия|копія)\b(?: \d\d?$)?")
_MONTHS_IN = {"q": 3, "h": 6}
_ENGLISH_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@dataclass(frozen=True, order=True)
class NamedDate:
    """The date in a file's name. A part that the name does not give is zero."""

    year: int
    month: float
    day: int
    time: int


@dataclass(frozen=True)
class FileName:
    """A file's name, split into its words and its date."""

    words: tuple[str, ...]  # those that are no date and no copy mark
    moment: NamedDate | None  # the latest that it names
    either_order: bool  # as in 03-04-2026


def parse(name: str) -> FileName:
    text = unicodedata.normalize("NFKC", PurePosixPath(name).stem).lower().replace("_", " ")
    text = " ".join(re.findall(r"[^\W_]+", _COPY.sub(" ", text)))
    text = re.sub(r"[^\W\d]{3,}", _numbered_month, text)
    moments, either_order = [], False
    for pattern in _DATES:
        spelling = re.compile(rf"(?<![\d§])(?:(?<!\w)|(?=\d{{4}})){pattern}(?!\w)")
        for found in spelling.finditer(text):
            moments.append(_moment(found.groupdict()))
            either_order |= bool(re.match(r"(0?\d|1[0-2]) (0?\d|1[0-2]) \d{4}", found[0]))
        text = spelling.sub("", text)
    words = [word for word in text.split() if not (moments and word in ("to", "from", "at"))]
    return FileName(tuple(words), max(moments, default=None), either_order)


def are_alike(one: str, other: str) -> bool:
    """Whether they differ only by a date or a copy mark. `sales 2` is a copy of `sales`, but not of `sales 1`."""
    shorter, longer = sorted((parse(one).words, parse(other).words), key=len)
    return shorter == longer or (shorter == longer[:-1] and bool(re.fullmatch(r"\d\d?", longer[-1])))


def is_earlier(name: str, other: str) -> bool:
    """Whether both are dated, and plainly the first is the earlier."""
    first, second = parse(name), parse(other)
    if not first.moment or not second.moment:
        return False
    if first.either_order or second.either_order:
        return first.moment.year < second.moment.year
    if first.moment.year and second.moment.year:
        return first.moment < second.moment
    months_later = (first.moment.month - second.moment.month) % 12  # with no year, January comes after December
    if months_later:
        return months_later > 6
    return (first.moment.day, first.moment.time) < (second.moment.day, second.moment.time)


def without_date(table: str, file: str) -> str:
    """A table's name, less the words that come from the date in its file's name."""
    lasting = parse(file)
    if not lasting.moment:
        return table
    words = table.strip("_").split("_")
    for word in re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", PurePosixPath(file).stem).lower()):
        if word in words and word not in lasting.words:
            words.remove(word)
    return "_".join(words)


def _numbered_month(word: re.Match[str]) -> str:
    """Replace a month's name with its number: `mar` and `märz` become `§03`."""
    english = months.in_english([word[0]]).get(word[0])
    return f"§{_ENGLISH_MONTHS.index(english) + 1:02}" if english else word[0]


def _moment(parts: dict[str, str | None]) -> NamedDate:
    def number(part: str) -> int:
        return int(parts.get(part) or 0)

    month = number("month") or number("number") * _MONTHS_IN.get(parts.get("part") or "", 12 / 53)
    year = number("year")
    hour = number("hour") % 12 + 12 * (parts["half"] == "p") if parts.get("half") else number("hour")
    time = number("time") or 3600 * hour + 60 * number("minute") + number("second")
    return NamedDate(year + 2000 if 0 < year < 100 else year, month, number("day"), time)
