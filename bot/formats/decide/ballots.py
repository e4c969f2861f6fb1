"""Rotating the options, reading a ballot, and the count. Pure functions."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from bot.figures.check import confidence_in

MARK = "🗳"

_LOOKALIKES = str.maketrans("АВСЕ", "ABCE")  # a seat that writes in Cyrillic
_LETTER = re.compile(r"\W*(?:[^\W\d]{3,}:?\s+)?\W?([A-E])(?:[.)]\s.*|\s*\(.*|\s+[—–-]\s.*|[^\w=/&~≈]*)")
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
    """An order that owes nothing to the founder's."""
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
    """None unless every place in the ranking is one option, and no option has two."""
    lines = [line for line in answer.splitlines() if line.strip()]
    line = next((line for line in reversed(lines) if _is_ballot(line)), "").rpartition(MARK)[2]
    places = re.sub(r"[*_`]|\(?\b\d{1,3}\s?%.*", "", line).replace("&gt;", ">").split(">")
    ranking = [option for place in places if (option := _option_at(place, options))]
    if len(set(ranking)) < len(places):
        return None
    return Ballot(ranking, confidence_in(line))


def prose_of(answer: str) -> str:
    """Without the ballot, whose letters mean something only to the seat that wrote them."""
    lines = (line for line in answer.splitlines() if not _BARE_RANKING.fullmatch(line))
    return "\n".join(re.sub(rf"[*_` ]*{MARK}.*", "", line) for line in lines).strip()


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
    return MARK in line or bool(_BARE_RANKING.fullmatch(line))


def _option_at(place: str, options: Sequence[str]) -> str | None:
    words = place.strip("\ufe0f :,.").casefold()
    if named := next((option for option in options if option.rstrip(".").casefold() == words), None):
        return named
    found = _LETTER.fullmatch(place.translate(_LOOKALIKES))
    return dict(zip(ascii_uppercase, options, strict=False)).get(found[1]) if found else None
