"""Where each seat of a council stands, read by code from the mark on its last line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.markup import plain
from bot.core.posts import literal, paragraphs, quote
from bot.core.text import shorten
from bot.formats.chamber import Answer

# Marks, not words, so that reading them does not depend on the answer's language.
SIDES = {"🟢": "for", "🔴": "against", "🟡": "conditional", "⚪": "no side"}
QUOTED = 500  # characters of a dissent
_SPELLED_OUT = re.compile(r"\bstance\W+(for|against|conditional)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Stance:
    side: str | None = None
    confidence: int | None = None
    words: str = ""


def stance_of(text: str) -> Stance:
    lines = text.strip().splitlines()
    for index in reversed(range(len(lines))):
        marks = [SIDES[mark] for mark in lines[index] if mark in SIDES]
        if sides := marks or [side.lower() for side in _SPELLED_OUT.findall(lines[index])]:
            ending = "\n".join(lines[index:])
            return Stance(sides[0], _confidence(ending), ending)
    return Stance()


def _confidence(ending: str) -> int | None:
    """The first round percentage: the fact that follows it may have percentages of its own."""
    percents = (int(number) for number in re.findall(r"(?<![\d.,])(\d{2,3})\s?%", ending))
    return next((percent for percent in percents if percent <= 100), None)


def dissenters(opinions: Sequence[Answer], synthesis: Answer) -> list[Answer]:
    """Those against the recommendation. When the chair says no, that is whoever said yes."""
    opposed = "for" if stance_of(synthesis.text).side == "against" else "against"
    return [opinion for opinion in opinions if stance_of(opinion.text).side == opposed]


def count_of(opinions: Sequence[Answer], synthesis: Answer) -> str:
    roll = "\n".join(_line(answer) for answer in (*opinions, synthesis))
    dissent = (
        f"**{literal(each.seat.name)} dissents:**\n{quote(_in_brief(stance_of(each.text).words))}"
        for each in dissenters(opinions, synthesis)
    )
    return paragraphs(f"**Where they stand**\n{roll}", *dissent)


def _in_brief(words: str) -> str:
    """A seat that opens with its mark would be quoted whole, below its own message."""
    return words if len(words) <= QUOTED else literal(shorten(plain(words), QUOTED))


def _line(answer: Answer) -> str:
    stance = stance_of(answer.text)
    mark = next((mark for mark, side in SIDES.items() if side == stance.side), "▫️")
    sure = "" if stance.confidence is None else f", {stance.confidence}% sure"
    return f"{mark} {literal(answer.seat.name)}: {stance.side or 'no stance given'}{sure}"
