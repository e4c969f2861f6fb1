"""The places in a document's text that a person would cite: pages, slides, clauses, headings and lines."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

PASSAGE = 1500  # characters

_PAGE = re.compile(r"^\[((?:Page|Slide) \d+|Sheet [^\]\n]+)(?:, hidden)?\]$", re.MULTILINE)
_CLAUSE = re.compile(
    r"^[ \t#*>-]{0,60}(?:(?i:article|section|clause) |§ ?)?"
    r"(\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=\\?[.)]))\\?[.)]?\**[ \t]+[*_\"“«(]*[^\W\d]",
    re.MULTILINE,
)
_HEADING = re.compile(r"^(#{1,6}) (?!\()(\S.{0,200})\n(?=\n)", re.MULTILINE)  # code's comments have no gap below
_RANGE = re.compile(r"(page|slide|line|p\.?)s? ?(\d{1,9})(?: ?(?:-|–|to) ?(\d{1,9}))?")
_NUMBER = re.compile(r"(?:article|section|clause|§)? ?(\d+(?:\.\d+)*)\.?(?: ?\(\w+\))*")


@dataclass(frozen=True)
class Location:
    """A stretch of a document, and what to call it: "page 3", "clause 2.1", a heading, or "lines 1-40"."""

    label: str
    start: int
    text: str


def places(text: str, most: int = PASSAGE) -> list[Location]:
    """Split a text into labelled pieces of at most `most` characters. The pieces of a long page share its label."""
    labels = _pages(text) or _headings(text) | _clauses(text)
    starts = sorted({0, *labels})
    found, line = [], 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        for at, piece in _pieces(text, start, end, most):
            last = line + piece.count("\n", 0, -1)
            found.append(Location(labels.get(start, f"lines {line}-{last}"), at, piece))
            line += piece.count("\n")
    return found


def passage(text: str, wanted: str) -> str:
    """What stands at "pages 3-5", "clause 2.1", "lines 40-80" or under a heading. Empty if nothing does."""
    wanted = " ".join(wanted.lower().split())
    if asked := _RANGE.fullmatch(wanted):
        first, last = int(asked[2]), int(asked[3] or asked[2])
        if asked[1] == "line":
            return "\n".join(text.split("\n")[max(first - 1, 0) : last])
        return _numbered_pages(text, first, last)
    number = _NUMBER.fullmatch(wanted)
    return _clause(text, number[1]) if number else _section(text, wanted)


def _numbered_pages(text: str, first: int, last: int) -> str:
    pages = ((mark[1].split()[-1], page) for mark, page in _stretches(_PAGE, text))
    return "".join(page for number, page in pages if number.isdecimal() and first <= int(number) <= last)


def _clause(text: str, number: str) -> str:
    """The text of the numbered clause, with its subclauses."""
    return "".join(clause for mark, clause in _stretches(_CLAUSE, text) if f"{mark[1]}.".startswith(f"{number}."))


def _section(text: str, title: str) -> str:
    """The text under each heading that contains `title`, with its subsections."""
    found, level = [], None
    for mark, section in _stretches(_HEADING, text):
        if level is None or len(mark[1]) <= level:
            level = len(mark[1]) if title in mark[2].lower() else None
        if level:
            found.append(section)
    return "".join(found)


def _stretches(start: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each match, with the text from it to the next."""
    for mark, following in itertools.pairwise([*start.finditer(text), None]):
        if mark:
            yield mark, text[mark.start() : following.start() if following else None]


def _pages(text: str) -> dict[int, str]:
    return {mark.start(): mark[1][0].lower() + mark[1][1:] for mark in _PAGE.finditer(text)}


def _clauses(text: str) -> dict[int, str]:
    marks = list(_CLAUSE.finditer(text))
    if len({mark[1] for mark in marks}) < 0.6 * len(marks):  # numbers that keep starting again are only lists
        return {}
    return {mark.start(): f"clause {mark[1]}" for mark in marks}


def _headings(text: str) -> dict[int, str]:
    return {mark.start(): mark[2].strip("*_# ")[:80] or mark[2] for mark in _HEADING.finditer(text)}


def _pieces(text: str, start: int, end: int, most: int) -> Iterator[tuple[int, str]]:
    """Yield a stretch's pieces with their offsets, each cut after a line, or failing that after a word."""
    while start < end:
        stop = min(start + most, end)
        if stop < end:
            half = start + most // 2
            stop = text.rfind("\n", half, stop) + 1 or text.rfind(" ", half, stop) + 1 or stop
        yield start, text[start:stop]
        start = stop
