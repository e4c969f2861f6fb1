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
    """A text's fingerprint: its phrases, and its names and figures."""

    def __init__(self) -> None:
        self._phrases: set[int] = set()
        self._marks: set[str] = set()

    def add(self, text: str, *, marks: bool = True) -> None:
        """Add a text's phrases and, with `marks`, its names and figures. A model's prose has too many of those."""
        self._phrases.update(_phrases(text))
        self._marks.update(_marks(text) if marks else ())

    async def learn(self, text: str) -> None:
        """Add a text in a thread, since it may be a whole book."""
        await asyncio.to_thread(self.add, text)

    def discount(self, text: str) -> None:
        """Remove this text's phrases, names and figures: what is known from elsewhere is no sign of a quotation."""
        self._phrases.difference_update(_phrases(text))
        self._marks -= _marks(text)

    def echoed_in(self, text: str) -> bool:
        """Whether the text seems to quote the traced one. One name or figure is enough, as a seat may take no more."""
        return not (self._marks.isdisjoint(_marks(text)) and self._phrases.isdisjoint(_phrases(text)))


def _phrases(text: str) -> Iterator[int]:
    words = [word for word in _WORD.findall(fold(text)) if len(word) > 3 or not word.isascii() or not word.isalpha()]
    return (hash(tuple(words[start : start + PHRASE])) for start in range(len(words) - PHRASE + 1))


def _marks(text: str) -> set[str]:
    """The text's names and figures. A name is a word that is never written in lower case."""
    words = set(_WORD.findall(text))
    names = {word.casefold() for word in words if len(word) > 3 and word[0].isupper() and word.lower() not in words}
    return names | {re.sub(r"\D", "", figure) for figure in _FIGURE.findall(_DATE.sub(" ", text))}
