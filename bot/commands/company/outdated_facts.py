"""Which sentence of the company brief a newer fact takes the place of."""

import re
from collections.abc import Iterable

from bot.store.terms import keywords

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+(?=[^\sa-zа-яіїє])|(?<=[。！？])|\n+")
_ANY_FACT = "company has had its now currently today"  # words that tell no fact from another


def sentence_outdated_by(fact: str, quoted: str, brief: Iterable[str]) -> str:
    """The sentence of the brief that `fact` replaces, or "" if there is none.

    It is the one that a seat has `quoted`, or else one that says the same with other figures.
    """
    sentences = [each.strip() for text in brief for each in _SENTENCE_END.split(text) if each.strip()]
    if quoted:
        wanted = {each.word for each in keywords(quoted)}
        quoting = [each for each in sentences if wanted and wanted <= {word.word for word in keywords(each)}]
        if quoting:
            return min(quoting, key=len)
    with_figures = [each for each in sentences if re.search(r"\d", each) and re.search(r"\d", fact)]
    best = max(reversed(with_figures), key=lambda each: _likeness(fact, each), default="")
    return best if _likeness(fact, best) > 0.5 else ""


def _likeness(one: str, other: str) -> float:
    first, second = _subject(one), _subject(other)
    return len(first & second) / max(len(first | second), 1)


def _subject(sentence: str) -> set[str]:
    stems = {keyword.stem for keyword in keywords(sentence) if keyword.word.isalpha()}
    return stems - {keyword.stem for keyword in keywords(_ANY_FACT)}
