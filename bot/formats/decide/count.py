"""How the board voted."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from bot.formats.chamber import Answer, Failure
from bot.formats.decide.ballots import Ballot, duel, prose_of, winner


@dataclass(frozen=True)
class Vote:
    """A seat's answer, and the ballot that code read in it."""

    answer: Answer
    ballot: Ballot

    @property
    def reasons(self) -> str:
        return prose_of(self.answer.text)


@dataclass(frozen=True)
class Count:
    """The votes that stand, and the seats whose ballots do not."""

    options: Sequence[str]
    votes: Sequence[Vote]
    unreadable: Sequence[Answer]
    absent: Sequence[Failure]

    @property
    def winner(self) -> str | None:
        return winner([vote.ballot for vote in self.votes], self.options)

    @property
    def duels(self) -> list[tuple[str, int, int, str]]:
        ballots = [vote.ballot for vote in self.votes]
        return [(one, *duel(ballots, one, other), other) for one, other in itertools.combinations(self.options, 2)]

    def backers(self, option: str) -> list[str]:
        return [vote.answer.seat.name for vote in self.votes if vote.ballot.choice == option]
