"""Reading an answer by code. No model judges another."""

import re
from collections.abc import Mapping
from decimal import Decimal

from bot.figures.numbers import Number, numbers_in

NEARBY = 200  # characters: about a sentence either way
TOLERANCE = Decimal("0.004")  # lets a figure be rounded to three digits

_MINUS = re.compile(r"(?:^|[\s=(:≈~])-$|\b(?:minus|negative) $")
_FALL = re.compile(r"\b(?:decreas|declin|drop|fell|fall|down|lower|less|los[set]|reduc|deficit|shrank)\w*")
_NEGATION = re.compile(r"\b(?:not|never|against|avoid|reject|without)\b|n't")


def near_each_other(about: str, insight: str, answer: str) -> bool:
    text = _tidy(answer)
    around = (text[max(0, found.start() - NEARBY) : found.end() + NEARBY] for found in _whole(insight).finditer(text))
    return any(map(_whole(about).search, around))


def has_figure(wanted: Decimal, answer: str, zeros: int = 0) -> bool:
    """Whether the answer has the wanted figure, with its sign and scale. 145 million may also be a bare 145."""
    text = _tidy(answer)
    for number in numbers_in(text):
        sizes = {number.value().scaleb(-zeros), *([] if number.zeros else [number.value()])}
        if any(abs(size - abs(wanted)) <= abs(wanted) * TOLERANCE for size in sizes) and _signed(wanted, number, text):
            return True
    return False


def option_in(answer: str, options: Mapping[str, str]) -> str | None:
    """The option that an answer chooses: the first that it names, or else the one that its first line best matches."""
    text = _tidy(answer)
    if named := re.search(rf"\b(?:{'|'.join(options)})\b", text, re.IGNORECASE):
        return named[0].capitalize()
    line = text.strip().partition("\n")[0]
    fits = {name: len(_words(line) & _words(option)) / len(_words(option) or "-") for name, option in options.items()}
    best, other = sorted(fits, key=fits.__getitem__, reverse=True)
    negated = _NEGATION.search(line) and not _NEGATION.search(options[best].lower())
    return best if fits[best] >= 0.5 and fits[best] > fits[other] and not negated else None


def _signed(wanted: Decimal, number: Number, text: str) -> bool:
    """Whether a number has the wanted figure's sign. A word such as "fell" may stand for a minus."""
    before = text[max(0, number.start - 60) : number.start]
    negative = bool(_MINUS.search(before)) or "-" in number.written or "(" in number.written
    if wanted < 0:
        in_brackets = before.endswith("(") and text[number.end :].startswith(")")
        return negative or in_brackets or bool(_FALL.search(before + text[number.end : number.end + 25]))
    return not negative


def _words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{3,}", text.lower())} - {"the", "and"}


def _whole(pattern: str) -> re.Pattern[str]:
    """Compile a pattern to match only whole words and whole figures, though "n't" may end a word."""
    return re.compile(rf"(?:(?<!\w)|(?=n't))(?:{pattern})s?(?!\w|[.,]\d)")


def _tidy(markdown: str) -> str:
    return re.sub(r"[*_`\\]", "", markdown).translate(str.maketrans("’−–\xa0\u202f", "'--  ")).lower()
