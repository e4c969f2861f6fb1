"""Reading an answer by code. No model judges another."""

import re
from decimal import Decimal

from bot.formats.stances import SIDES

NEARBY = 200  # characters: about a sentence either way
TOLERANCE = Decimal("0.004")  # lets a figure be rounded to three digits

_FIGURE = re.compile(r"(?<![\w.])(\d{1,3}(?:[, ]\d{3})+(?!\d)|\d+)(\.\d+)?(?: ?(k|thousand|m|million)\b)?")
_SCALES = {"": 1, "k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6}
_YES_OR_NO = re.compile(r"\W*(yes|no)\s*(?:[.,:;!—-]|$)", re.MULTILINE)


def near_each_other(about: str, insight: str, answer: str) -> bool:
    text = _tidy(answer)
    around = (text[max(0, found.start() - NEARBY) : found.end() + NEARBY] for found in _whole(insight).finditer(text))
    return any(map(_whole(about).search, around))


def has_figure(wanted: Decimal, answer: str) -> bool:
    return any(abs(figure - wanted) <= wanted * TOLERANCE for figure in figures(answer))


def figures(text: str) -> list[Decimal]:
    found = _FIGURE.findall(_tidy(text))
    return [Decimal(re.sub("[, ]", "", whole) + fraction) * _SCALES[scale] for whole, fraction, scale in found]


def verdict_of(answer: str) -> str | None:
    """The first line with one kind of mark, so that repeating the question's three is no verdict."""
    own = answer.partition("**Dissent worth weighing**")[0]  # a debate goes on to list its seats' marks
    for line in own.splitlines():
        if len(sides := {SIDES[mark] for mark in line if mark in "🟢🔴🟡"}) == 1:
            return sides.pop()
    opening = _YES_OR_NO.match(_tidy(own))
    return {"yes": "for", "no": "against"}[opening[1]] if opening else None


def _whole(pattern: str) -> re.Pattern[str]:
    """Whole words and whole figures, but "n't" may end a word."""
    return re.compile(rf"(?:(?<!\w)|(?=n't))(?:{pattern})s?(?!\w|[.,]\d)")


def _tidy(markdown: str) -> str:
    return re.sub(r"[*_`\\]", "", markdown).translate(str.maketrans("’−–\xa0\u202f", "'--  ")).lower()
