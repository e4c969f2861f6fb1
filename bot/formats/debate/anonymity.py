"""Positions as a reviewer sees them: nameless, shuffled and lettered."""

import random
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from bot.formats.debate.request import Advocate

MASK = "███"
_LETTER = "[0-9A-Za-zÀ-ÖØ-öø-ԯ]"  # of scripts that put spaces between words; in the others a name needs none


@dataclass(frozen=True)
class Paper:
    """The positions as one reviewer is given them. Its letters mean nothing on another's."""

    reviewer: str
    seats: Mapping[str, str]  # by letter
    texts: Mapping[str, str]  # by letter

    @property
    def own(self) -> str:
        return next(letter for letter, seat in self.seats.items() if seat == self.reviewer)


def paper_for(reviewer: str, texts: Mapping[str, str], seed: int) -> Paper:
    """Shuffle and letter the positions for one reviewer.

    Each reviewer gets an order of its own, so that a taste for the first or last one favours nobody.
    """
    order = sorted(texts)
    random.Random(f"{seed}/{reviewer}").shuffle(order)
    seats = dict(zip(ascii_uppercase, order, strict=False))
    return Paper(reviewer, seats, {letter: texts[seat] for letter, seat in seats.items()})


def anonymous(text: str, advocates: Sequence[Advocate]) -> str:
    """Mask the advocates' names in a text.

    A role or an id is often an everyday word, like growth, so those are masked only after "as".
    """
    names = [name for each in advocates for name in (each.seat.name, each.seat.emoji, _without_article(each.angle))]
    roles = [role for each in advocates for role in (each.seat.role, each.seat.id)]
    text = re.sub(_any_of(names), MASK, text, flags=re.IGNORECASE)
    return re.sub(rf"\b(as (?:an? |the |your )?){_any_of(roles)}", rf"\1{MASK}", text, flags=re.IGNORECASE)


def _any_of(names: Iterable[str]) -> str:
    longest_first = sorted(filter(None, (re.findall(r"[^\s_-]+", name) for name in names)), key=len, reverse=True)
    spellings = "|".join(r"[\s_-]+".join(map(re.escape, words)) for words in longest_first)
    return rf"(?<!{_LETTER})(?:{spellings or '(?!)'})(?!{_LETTER})"


def _without_article(angle: str) -> str:
    return re.sub(r"(?i)^(?:an?|the|our) ", "", angle)
