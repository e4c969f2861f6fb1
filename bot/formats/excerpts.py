"""The part of an answer that fits on a card."""

import re

from bot.core.markup import plain
from bot.core.posts import literal
from bot.core.text import shorten

LONGEST_HEADLINE = 300

_SENTENCE_END = re.compile(r"(?<=\w\w[.!?])\s+(?=[^\W\da-zа-яіїєґ])")
_BOLD_OPENING = re.compile(r"\*\*(\S.{15,}?[.!?])\*\*")


def headline(markdown: str) -> str:
    """The opening sentence, in plain text. A heading, or a label such as "Verdict:", is passed over."""
    lines = [line.strip(" 🟢🔴🟡⚪\ufe0f") for line in markdown.splitlines() if re.search(r"\w", line)]
    prose = (line for line in lines if not line.startswith("#") and not line.rstrip("*_").endswith(":"))
    line = next(prose, lines[0] if lines else "")
    bold = _BOLD_OPENING.match(line)
    return shorten(plain(bold[0]) if bold else _opening(plain(line)), LONGEST_HEADLINE)


def first_words(text: str, most: int) -> str:
    words = text.split()
    return " ".join(words[:most]) + ("…" if len(words) > most else "")


def within(markdown: str, words: int) -> str:
    """As many whole lines as fit."""
    kept: list[str] = []
    for line in markdown.strip().splitlines():
        words -= len(line.split())
        if words < 0 or line.lstrip().startswith("```"):
            rest = first_words(plain(line), words + len(line.split()) - 1) if words < 0 else "…"
            return "\n".join([*kept, literal(rest)])
        kept.append(line)
    return "\n".join(kept)


def _opening(line: str) -> str:
    """A bare "Yes." concludes nothing, so it keeps the sentence after it."""
    first, *rest = _SENTENCE_END.split(line, maxsplit=2)
    return " ".join([first, *rest[:1]]) if len(first.split()) < 3 else first
