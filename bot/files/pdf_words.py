"""Where the words of a PDF's page stand: lines from the top down, each cut into cells at its wide gaps."""

import re
import unicodedata
from dataclasses import dataclass

import pypdfium2 as pdfium

_WIDE_GAP = 0.55  # of a line's height; a space is about a quarter

Span = tuple[int, int]  # in the page's text


@dataclass(frozen=True)
class WordGroup:
    """Words that stand close together."""

    text: str
    left: float
    right: float
    middle: float  # measured downwards
    height: float
    spans: tuple[Span, ...]


Line = list[WordGroup]


def lines(page: pdfium.PdfPage, textpage: pdfium.PdfTextPage, text: str) -> list[Line]:
    """Group a page's words into lines of cells, from the top. `text` has one character for each of the page's."""
    rotation = page.get_rotation()
    words = [_word(textpage, found, rotation) for found in re.finditer(r"\S+", text)]
    found: list[Line] = []
    for word in sorted(words, key=lambda word: word.middle):
        if found and word.middle - found[-1][0].middle < min(word.height, found[-1][0].height) / 2:
            found[-1].append(word)
        else:
            found.append([word])
    return [_cells(line, text) for line in found]


def _word(textpage: pdfium.PdfTextPage, found: re.Match[str], rotation: int) -> WordGroup:
    left, right, top, bottom = _box(textpage, found.start(), rotation)
    last_left, last_right, last_top, _bottom = _box(textpage, found.end() - 1, rotation)
    if abs(last_top - top) < bottom - top:  # or it is hyphenated, and ends on the next line
        left, right = min(left, last_left), max(right, last_right)
    return WordGroup(found[0], left, right, (top + bottom) / 2, bottom - top, (found.span(),))


def _box(textpage: pdfium.PdfTextPage, index: int, rotation: int) -> tuple[float, float, float, float]:
    """A character's left, right, top and bottom, measured rightwards and downwards as the page is displayed."""
    left, bottom, right, top = textpage.get_charbox(index, loose=True)
    turned = {
        0: (left, right, -top, -bottom),
        90: (bottom, top, left, right),
        180: (-right, -left, bottom, top),
        270: (-top, -bottom, -right, -left),
    }
    return turned[rotation]


def _cells(words: Line, text: str) -> Line:
    groups: list[Line] = []
    for word in sorted(words, key=lambda word: word.left):
        if groups and (word.left - groups[-1][-1].right < _WIDE_GAP * word.height or _is_sign(groups[-1], word)):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_joined(group, text) for group in groups]


def _is_sign(group: Line, following: WordGroup) -> bool:
    """Whether `group` is a lone currency sign before an amount. Accountants set it at the column's far left."""
    text = "".join(word.text for word in group)
    return len(text) == 1 and unicodedata.category(text) == "Sc" and bool(re.match(r"[-–—(\d]", following.text))


def _joined(words: Line, text: str) -> WordGroup:
    spans = tuple(sorted(span for word in words for span in word.spans))  # in the order of reading, in any script
    joined = " ".join(text[start:stop] for start, stop in spans)
    return WordGroup(joined, words[0].left, words[-1].right, words[0].middle, words[0].height, spans)
