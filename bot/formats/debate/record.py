"""What was said in a debate, and what code counts from it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from bot.formats.chamber import Failure

_OPPOSED = {"for": {"against"}, "against": {"for"}, "conditional": {"against"}, None: {"against"}}


@dataclass(frozen=True)
class Position:
    """What a seat argued in the blind round."""

    seat: str
    name: str
    text: str
    side: str | None = None
    claim: str = ""
    risk: str = ""
    cut_off: bool = False


@dataclass(frozen=True)
class Review:
    """What a seat made of the others."""

    text: str = ""  # here and below, names stand in place of the reviewer's letters
    target: str | None = None
    quote: str = ""
    verified: bool = False  # the quote is in the target's position
    rebuttal: str = ""
    concession: str = ""
    side: str | None = None
    claim: str = ""
    ranking: Sequence[str] | None = None  # seats, best first; None if it could not be read
    cut_off: bool = False


@dataclass(frozen=True)
class Ruling:
    """The chair's verdict, in its parts."""

    verdict: str = ""
    side: str | None = None
    consensus: str = ""
    would_change: str = ""
    defeated: frozenset[str] = frozenset()  # in the chair's opinion


@dataclass(frozen=True)
class Record:
    """A debate as far as it has got."""

    positions: Sequence[Position]
    reviews: Mapping[str, Review] = field(default_factory=dict)  # by reviewer
    absent: Sequence[Failure] = ()

    @property
    def seats(self) -> list[str]:
        return [position.seat for position in self.positions]

    def name(self, seat: str) -> str:
        return next(position.name for position in self.positions if position.seat == seat)

    def last_word(self, position: Position) -> Position | Review:
        """Where a seat ended, which may not be where it began."""
        review = self.reviews.get(position.seat)
        return review if review and review.side else position

    def rebutters(self, seat: str) -> list[str]:
        return [reviewer for reviewer, review in self.reviews.items() if review.verified and review.target == seat]

    def ranks(self) -> dict[str, int]:
        return tally({seat: review.ranking for seat, review in self.reviews.items() if review.ranking})

    def opposes(self, position: Position, ruling: Ruling) -> bool:
        return self.last_word(position).side in _OPPOSED[ruling.side]

    def standing(self, ruling: Ruling) -> list[Position]:
        """Whose objections are shown, opponents first. The chair's word alone strikes out none."""

        def defeated(position: Position) -> bool:
            answered = position.seat in ruling.defeated and bool(self.rebutters(position.seat))
            return answered and not self.opposes(position, ruling)

        left = (position for position in self.positions if not defeated(position))
        return sorted(left, key=lambda each: (not self.opposes(each, ruling), self.last_word(each).side == ruling.side))


def tally(rankings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Each seat's rank, by its mean place on the other seats' ballots. Equal means share a rank."""
    places = defaultdict(list)
    for reviewer, ranking in rankings.items():
        for place, seat in enumerate(seat for seat in ranking if seat != reviewer):
            places[seat].append(place)
    means = {seat: Fraction(sum(given), len(given)) for seat, given in places.items()}
    return {seat: 1 + sum(other < mean for other in means.values()) for seat, mean in means.items()}
