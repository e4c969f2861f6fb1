"""What was said in a debate, and what code counts from it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from bot.formats.chamber import Answer, Failure

# The sides that oppose each verdict.
_OPPOSED = {"for": {"against"}, "against": {"for"}, "conditional": {"against"}, None: {"against"}}


@dataclass(frozen=True)
class Case:
    """What a seat argued in the blind round."""

    seat: str
    name: str
    text: str
    side: str | None = None
    claim: str = ""
    risk: str = ""
    cut_off: bool = False


@dataclass(frozen=True)
class CrossReview:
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
class Judgement:
    """The chair's verdict, in its parts."""

    verdict: str = ""
    side: str | None = None
    consensus: str = ""
    would_change: str = ""
    defeated: frozenset[str] = frozenset()  # in the chair's opinion


@dataclass(frozen=True)
class Record:
    """A debate as far as it has got."""

    positions: Sequence[Case]
    reviews: Mapping[str, CrossReview] = field(default_factory=dict)  # by reviewer
    absent: Sequence[Failure] = ()
    answers: Sequence[Answer] = ()  # of both rounds

    @property
    def seats(self) -> list[str]:
        return [position.seat for position in self.positions]

    def name(self, seat: str) -> str:
        return next(position.name for position in self.positions if position.seat == seat)

    def last_word(self, position: Case) -> Case | CrossReview:
        """A seat's final stance: its cross-review if that takes a side, or else its first position."""
        review = self.reviews.get(position.seat)
        return review if review and review.side else position

    def rebutters(self, seat: str) -> list[str]:
        return [reviewer for reviewer, review in self.reviews.items() if review.verified and review.target == seat]

    def ranks(self) -> dict[str, int]:
        return tally({seat: review.ranking for seat, review in self.reviews.items() if review.ranking})

    def opposes(self, position: Case, judgement: Judgement) -> bool:
        return self.last_word(position).side in _OPPOSED[judgement.side]

    def standing(self, judgement: Judgement) -> list[Case]:
        """The positions whose objections still stand, opponents first.

        The chair can strike one out only if a rebuttal quoted it and it does not oppose the verdict.
        """

        def defeated(position: Case) -> bool:
            answered = position.seat in judgement.defeated and bool(self.rebutters(position.seat))
            return answered and not self.opposes(position, judgement)

        def order(position: Case) -> tuple[bool, bool]:
            return not self.opposes(position, judgement), self.last_word(position).side == judgement.side

        return sorted((position for position in self.positions if not defeated(position)), key=order)


def tally(rankings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Each seat's rank, by its mean place on the other seats' papers. Equal means share a rank."""
    places = defaultdict(list)
    for reviewer, ranking in rankings.items():
        for place, seat in enumerate(seat for seat in ranking if seat != reviewer):
            places[seat].append(place)
    means = {seat: Fraction(sum(given), len(given)) for seat, given in places.items()}
    return {seat: 1 + sum(other < mean for other in means.values()) for seat, mean in means.items()}
