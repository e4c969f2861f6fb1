"""Recognising a text's words where a seat has quoted them."""

import asyncio
import re
from collections.abc import Iterator

from bot.store.terms import UNSPACED, fold

PHRASE = 4  # telling words in a row

_WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")
_FIGURE = re.compile(r"\d[\d,.]{2,}\d")
_DATE = re.compile(r"\b(?:19|20)\d\d(?:-\d\d)*\b")


class Trace:
    """What tells a text from others: its phrases, and its names and figures."""

    def __init__(self) -> None:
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

    def echoed_in(self, text: str) -> bool:
        """Whether the text seems to quote it. A seat may take just a name or a figure."""
        return not (self._marks.isdisjoint(_marks(text)) and self._phrases.isdisjoint(_phrases(text)))


def _phrases(text: str) -> Iterator[int]:
    words = [word for word in _WORD.findall(fold(text)) if len(word) > 3 or not word.isascii() or not word.isalpha()]
    return (hash(tuple(words[start : start + PHRASE])) for start in range(len(words) - PHRASE + 1))


def _marks(text: str) -> set[str]:
    """A name is a word that is never written in lower case."""
    words = set(_WORD.findall(text))
    names = {word.casefold() for word in words if len(word) > 3 and word[0].isupper() and word.lower() not in words}
    return names | {re.sub(r"\D", "", figure) for figure in _FIGURE.findall(_DATE.sub(" ", text))}
