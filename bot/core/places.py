"""The places in a document's text that a person would cite: pages, slides, clauses, headings and lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

PASSAGE = 1500  # characters

_PAGE = re.compile(r"^\[((?:Page|Slide) \d+|Sheet [^\]\n]+)(?:, hidden)?\]$", re.MULTILINE)
_CLAUSE = re.compile(
    r"^[ \t#*>-]{0,24}(?:(?i:article|section|clause) |§ ?)?"
    r"(\d{1,3}(?:\.\d{1,3})+|\d{1,3}(?=\\?[.)]))\\?[.)]?\**[ \t]+[*_\"“«(]*[^\W\d]",
    re.MULTILINE,
)
_HEADING = re.compile(r"^(#{1,6}) (\S.{0,200})\n(?=\n)", re.MULTILINE)  # a comment in code has no gap below it


@dataclass(frozen=True)
class Place:
    """A stretch of a document, and what to call it: "page 3", "clause 2.1", a heading, or "lines 1-40"."""

    label: str
    start: int
    text: str


def places(text: str, most: int = PASSAGE) -> list[Place]:
    """The whole text in order, in pieces of at most `most` characters. The pieces of a long page share its label."""
    labels = _pages(text) or _headings(text) | _clauses(text)
    starts = sorted({0, *labels})
    found, line = [], 1
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        for at, piece in _pieces(text, start, end, most):
            last = line + piece.count("\n", 0, -1)
            found.append(Place(labels.get(start, f"lines {line}-{last}"), at, piece))
            line += piece.count("\n")
    return found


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
    """Cut after a line, or failing that after a word."""
    while start < end:
        stop = min(start + most, end)
        if stop < end:
            half = start + most // 2
            stop = text.rfind("\n", half, stop) + 1 or text.rfind(" ", half, stop) + 1 or stop
        yield start, text[start:stop]
        start = stop
