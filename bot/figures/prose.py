"""The part of an answer's Markdown in which figures are looked for."""

import re

from bot.figures.confidence import without_confidence
from bot.figures.numbers import Number

_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|🗂[^\n]*", re.DOTALL)  # code, and a fact that is offered to the brief
_MARKUP = re.compile(r"\\(?:times|cdot|div|approx)\b|\*\*|[`\\]")
_LATEX = {r"\times": "×", r"\cdot": "×", r"\div": "÷", r"\approx": "≈"}
_SENTENCE, _PASSAGE = 120, 400  # characters


def readable(markdown: str) -> str:
    """The text with code, emphasis and confidences blanked, and every other character in its place."""
    text = without_confidence(_NOT_PROSE.sub(lambda block: "#" * len(block[0]), markdown))
    return _MARKUP.sub(lambda mark: _LATEX.get(mark[0], "").ljust(len(mark[0])), text)


def sentence_round(text: str, number: Number) -> str:
    before = re.split(r"[.!?] |\n", text[max(number.start - _SENTENCE, 0) : number.start])[-1]
    after = re.split(r"[.!?] |\n", text[number.end : number.end + _SENTENCE])[0]
    return f"{before} {after}"


def passage_round(text: str, number: Number) -> str:
    """The text round a number, reaching back far enough for the lead-in of a list or the headings of a table."""
    return text[max(number.start - _PASSAGE, 0) : number.end + _SENTENCE]
