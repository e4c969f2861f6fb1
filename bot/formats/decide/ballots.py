"""Rotating the options, reading a ballot, and the count. Pure functions."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from bot.figures.confidence import confidence_in
from bot.formats.rankings import tidied, without_remarks

MARK = "🗳"

_PLACE = re.compile(  # one place in a ranking, such as "Option B, 70%" or "C with 70% confidence"
    r"\W*(?:[^\W\d]{3,}:?\s+)?\W?(?P<letter>[A-E])(?P<remark>\s*(?:[.,:;)·|—–-]|\d| \w+ \d+\s?%).*|[^\w=/&~≈]*)"
)
_LABEL = re.compile(r"^\W*[^\W\d]{2,}(?: [^\W\d]{2,})+:")  # as in "My vote:"
_COMMAS = re.compile(r"^\W*[A-E](?:, ?[A-E]\b)+")
_TIE = re.compile(r"\W*[A-E]\W*(?:\d.*)?")  # what follows the first letter in "A, B"
_BEFORE_A_PERCENTAGE = re.compile(r"(?<=\b[A-E]) (?=\d+\s?%\W*$)")  # as in "B > C 70%"
_BARE_RANKING = re.compile(r"\W*[A-E](?:\s*>\s*[A-E])+\W*(?:\d+\s?%\W*)?")


@dataclass(frozen=True)
class Ballot:
    """A seat's options, best first. Those that it left out tie for last."""

    ranking: Sequence[str]
    confidence: int | None = None

    @property
    def choice(self) -> str:
        return self.ranking[0]

    def prefers(self, one: str, other: str) -> bool:
        return one in self.ranking and (
            other not in self.ranking or self.ranking.index(one) < self.ranking.index(other)
        )


def shuffled(options: Iterable[str], seed: int) -> list[str]:
    """Shuffle the options by a seed, so that the founder's order has no effect."""
    order = sorted(options)
    random.Random(seed).shuffle(order)
    return order


def rotations(options: Sequence[str]) -> list[list[str]]:
    """An order for each seat, in which every option stands first equally often. Two options get four seats."""
    once = [[*options[start:], *options[:start]] for start in range(len(options))]
    return once * 2 if len(options) == 2 else once


def lettered(options: Sequence[str]) -> str:
    return "\n".join(f"{letter}. {option}" for letter, option in zip(ascii_uppercase, options, strict=False))


def ballot_in(answer: str, options: Sequence[str]) -> Ballot | None:
    """Read the ballot in an answer. None unless every place in the ranking is one option, and no option has two."""
    lines = [line for line in answer.splitlines() if line.strip()]
    before, _, after = next((line for line in reversed(lines) if _is_ballot(line)), "").rpartition(MARK)
    line = (after if re.search(r"\w", after) or not _is_ballot(before) else before).strip('“”" ')
    letters = _letters_in(_LABEL.sub("", without_remarks(_with_letters(tidied(line), options))), len(options))
    by_letter = dict(zip(ascii_uppercase, options, strict=False))
    if not letters or len(set(letters)) < len(letters) or not set(letters) <= set(by_letter):
        return None
    line = _BEFORE_A_PERCENTAGE.sub(", ", line)
    confidence = confidence_in(without_remarks(line)) or confidence_in(line)
    return Ballot([by_letter[letter] for letter in letters], confidence)


def prose_of(answer: str) -> str:
    """The answer without its ballot, whose letters mean something only to the seat that wrote them."""
    lines = (line.partition(MARK)[0].rstrip('*_`#-“" ') if MARK in line else line for line in answer.splitlines())
    return "\n".join(line for line in lines if not _is_ballot(line)).strip()


def duel(ballots: Iterable[Ballot], one: str, other: str) -> tuple[int, int]:
    """How many seats put each of two options above the other."""
    ballots = list(ballots)
    return sum(each.prefers(one, other) for each in ballots), sum(each.prefers(other, one) for each in ballots)


def winner(ballots: Sequence[Ballot], options: Sequence[str]) -> str | None:
    """The option that beats every other head to head, if one does."""
    for option in options:
        duels = (duel(ballots, option, other) for other in options if other != option)
        if all(won > lost for won, lost in duels):
            return option
    return None


def _is_ballot(line: str) -> bool:
    return MARK in line or bool(_BARE_RANKING.fullmatch(without_remarks(tidied(line))))


def _with_letters(line: str, options: Sequence[str]) -> str:
    """Replace each option that a ranking spells out with its letter, since its words may hold brackets or a `>`."""
    letters = {tidied(option).rstrip(". "): letter for option, letter in zip(options, ascii_uppercase, strict=False)}
    for words in sorted((words for words in letters if len(words) > 1), key=len, reverse=True):
        place = rf"(^|>)[\s:]*(?:{letters[words]}[.):]?\s+)?{re.escape(words)}(?=\.?\s*(?:$|[>,;(\[—–·]))"
        line = re.sub(place, rf"\1 {letters[words]}", line, flags=re.IGNORECASE)
    return line


def _letters_in(line: str, most: int) -> list[str]:
    """The letters of a ranking, best first, or none if a place is unclear.

    A `>` inside a remark, as in "if churn > 4%", opens no place.
    """
    if (listed := _COMMAS.match(line)) and len(every := re.findall("[A-E]", listed[0])) == most:
        return every  # with fewer than all, commas may mean a tie
    letters: list[str] = []
    remark = ""
    for piece in line.split(">"):
        place = _PLACE.fullmatch(piece.rstrip())
        in_remark = bool(re.search(r"\w", remark))
        if in_remark and (not place or len(letters) == most or re.search(r"\b[A-E]$", remark)):
            remark = piece.rstrip()
        elif place and not _TIE.fullmatch(place["remark"]):
            letters.append(place["letter"])
            remark = place["remark"]
        else:
            return []
    return letters
