"""Recognising a text's words where they have been copied or quoted."""

import asyncio
import re
from collections.abc import Iterable, Iterator

from bot.store.terms import UNSPACED, fold

PHRASE = 4  # telling words in a row
TITLE = 3  # words: a list shows at least so many of a title

_WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")
_FIGURE = re.compile(r"\d[\d,.]{2,}\d")
_DATE = re.compile(r"\b(?:19|20)\d\d(?:-\d\d)*\b")


class Trace:
    """What tells a text from others: its titles, its phrases, and its names and figures."""

    def __init__(self, titles: Iterable[str]) -> None:
        openings = {tuple(_WORD.findall(fold(title[:200]))[:TITLE]) for title in titles}
        self._titles = {f" {' '.join(words)} " for words in openings if words}
        self._phrases: set[int] = set()
        self._marks: set[str] = set()

    def add(self, text: str, *, marks: bool = True) -> None:
        """A model's prose has too many capitals and figures for them to be `marks`."""
        self._phrases.update(_phrases(text))
        self._marks.update(_marks(text) if marks else ())

    async def learn(self, text: str) -> None:
        """Add what may be a whole book."""
        await asyncio.to_thread(self.add, text)

    def discount(self, text: str) -> None:
        """What is known from elsewhere shows nothing."""
        self._phrases.difference_update(_phrases(text))
        self._marks -= _marks(text)

    def copied_in(self, text: str) -> bool:
        """By code, which copies exactly."""
        words = f" {' '.join(_WORD.findall(fold(text)))} "
        return any(title in words for title in self._titles) or not self._phrases.isdisjoint(_phrases(text))

    def echoed_in(self, text: str) -> bool:
        """By a seat, which may take just a name or a figure."""
        return not (self._marks.isdisjoint(_marks(text)) and self._phrases.isdisjoint(_phrases(text)))


def _phrases(text: str) -> Iterator[int]:
    words = [word for word in _WORD.findall(fold(text)) if len(word) > 3 or not word.isascii() or not word.isalpha()]
    return (hash(tuple(words[start : start + PHRASE])) for start in range(len(words) - PHRASE + 1))


def _marks(text: str) -> set[str]:
    """A name is a word that is never written in lower case."""
    words = set(_WORD.findall(text))
    names = {word.casefold() for word in words if len(word) > 3 and word[0].isupper() and word.lower() not in words}
    return names | {re.sub(r"\D", "", figure) for figure in _FIGURE.findall(_DATE.sub(" ", text))}
