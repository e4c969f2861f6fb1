"""Where each seat of a council stands, read by code from the marks that begin its last lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.markup import plain
from bot.figures.confidence import CONFIDENCE, confidence_in
from bot.formats.chamber import Answer
from bot.formats.rankings import without_remarks

# Marks, not words, so that reading them does not depend on the answer's language.
SIDES = {"🟢": "for", "🔴": "against", "🟡": "conditional", "⚪": "no side"}
MARKS: dict[str | None, str] = {side: mark for mark, side in SIDES.items()}
OPPOSITES = {"for": "against", "against": "for"}

_SPELLED_OUT = re.compile(r"\bstance[*_ ]*[:=—–-]\W*(for|against|conditional)\b", re.IGNORECASE)
_LEADING_MARK = re.compile(r"\W*?(?:[🟢🔴🟡⚪]\W*?[→>]\W*?)?([🟢🔴🟡⚪])")  # of "🔴 → 🟡", the second
_THREE_PARTS = re.compile(r"(?P<course>\W*\w.*?)[·•|][\s*_~≈]*(?:\d+[–-])?(?P<percent>100|\d\d?)\s?%[\s*_]*[·•|]")
_OVERRULED = re.compile(r"^[-*_ ]*(?:\w+:[*_ ]*)?↩\ufe0f?(.*)\n?", re.MULTILINE)
_CLAUSE_END = re.compile(r"(?<=\w)[*_]*(?:[;,]| [—–-] |—)|(?<=\w{3})[*_]*\.")  # but not the dot of "Dr."
_WANTED = re.compile(r"^(?:\d[.)])?[-*_ ]*❓\ufe0f?(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Stance:
    """A seat's closing line."""

    side: str | None = None
    confidence: int | None = None
    words: str = ""  # as written: the line with the mark, and if it is not in three parts, all that follows

    @property
    def course(self) -> str:
        """What the seat would do: the line's first part, without its confidence or what would change its mind."""
        line = re.sub("[🟢🔴🟡⚪]\ufe0f?", "", plain(self.words.partition("\n")[0]), count=1)
        if in_parts := _THREE_PARTS.match(line):
            return in_parts["course"].strip(" .·•|")
        parts = (part.strip(" ,.:;—–-()") for piece in CONFIDENCE.split(line) for part in re.split(r" [·|] ", piece))
        return next(filter(None, parts), "").strip("·| ")


def stance_of(text: str) -> Stance:
    """Read a seat's stance from its last marked line.

    Unless that has the three parts that were asked for, it must be the only marked line or end the answer.
    """
    lines = text.strip().splitlines()
    marked = [(index, sides) for index, line in enumerate(lines) if (sides := _sides_in(line))]
    if not marked:
        return Stance()
    index, sides = marked[-1]
    if (side := leading_side(lines[index])) and (in_parts := _THREE_PARTS.match(lines[index])):
        return Stance(side, int(in_parts["percent"]), lines[index])
    in_a_list = len(marked) > 1 and marked[-2][0] == index - 1  # of other seats' marks
    ends_it = all(map(str.strip, lines[index:]))
    if len(sides) > 1 or in_a_list or not (ends_it or len(marked) == 1):
        return Stance()
    ending = "\n".join(lines[index:])
    return Stance(sides.pop(), confidence_in(ending), ending)


def leading_side(line: str) -> str | None:
    """The side whose mark begins the line. A later mark is a remark, as in "🟡 Sign, but 🔴 without the cap"."""
    found = _LEADING_MARK.match(line)
    return SIDES[found[1]] if found else None


def dissenters(opinions: Sequence[Answer], synthesis: Answer) -> list[Answer]:
    """Seats whose mark is the opposite of the chair's, or whom the chair says it overruled. Nobody is guessed at."""
    opposite = OPPOSITES.get(stance_of(synthesis.text).side or "")
    lists = [  # "None; Iryna's point is kept" is no list of names
        line
        for line in map(without_remarks, _OVERRULED.findall(synthesis.text))
        if any(_names(_CLAUSE_END.split(line)[0], opinion) for opinion in opinions)
    ]

    def dissents(opinion: Answer) -> bool:
        return _names(" ".join(lists), opinion) or bool(opposite and stance_of(opinion.text).side == opposite)

    return list(filter(dissents, opinions))


def _names(text: str, opinion: Answer) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(opinion.seat.name)}(?!\w)", text, re.IGNORECASE))


def without_overruled(text: str) -> str:
    return _OVERRULED.sub("", text)


def without_stance(text: str) -> str:
    """The text without its stance line. One that opens the answer stays, since it is the conclusion."""
    stance = stance_of(text).words
    if not stance or "\n\n" in stance:
        return text
    before, _, after = text.strip().rpartition(stance)
    return text if after and not before else (before + after).strip()


def facts_wanted(opinions: Sequence[Answer]) -> list[str]:
    """What the seats asked for, each once."""
    asked = (plain(line).strip("*_: ") for opinion in opinions for line in _WANTED.findall(opinion.text))
    return list({re.sub(r"\W", "", fact.casefold()): fact for fact in asked if len(fact.split()) > 1}.values())


def _sides_in(line: str) -> set[str]:
    return {SIDES[mark] for mark in line if mark in SIDES} or {side.lower() for side in _SPELLED_OUT.findall(line)}
