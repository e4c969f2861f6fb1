"""All that a review has established so far. The message and the report are both drawn from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.config.personas import Seat
from bot.formats.chamber import Answer, Failure
from bot.formats.review import verdicts
from bot.formats.review.conflicts import Conflict, after_conflicts
from bot.formats.review.findings import Issue, Opinion, Point, merged
from bot.formats.review.modes import MODES
from bot.formats.review.request import ReviewRequest
from bot.formats.review.shapes import ABSTAIN, Audit, Dimension, Exhibit


@dataclass(frozen=True)
class Proceedings:
    """A review as far as it has got."""

    request: ReviewRequest
    options: Mapping[str, str] = field(default_factory=dict)  # of a decision, by letter
    exhibits: Mapping[Seat, Sequence[tuple[Exhibit, str | None]]] = field(default_factory=dict)  # each with its file
    opinions: Sequence[Opinion] = ()
    answers: Sequence[Answer] = ()  # of every turn in which a lens argued
    absent: Sequence[Failure] = ()
    points: Sequence[Point] = ()
    duplicates: Sequence[Sequence[int]] = ()
    conflicts: Sequence[Conflict] = ()

    @property
    def lenses(self) -> list[Seat]:
        return [opinion.lens for opinion in self.opinions]

    @property
    def ballot(self) -> Sequence[str]:
        """The votes that a lens can cast."""
        return [*self.options, ABSTAIN] if self.options else MODES[self.request.lineup.mode].verdicts

    @cached_property
    def issues(self) -> list[Issue]:
        return merged([after_conflicts(point, self.conflicts) for point in self.points], self.duplicates)

    @property
    def open_issues(self) -> list[Issue]:
        return [issue for issue in self.issues if issue.open]

    @property
    def dimensions(self) -> list[tuple[Seat, Dimension]]:
        audits = [(each.lens, each.analysis) for each in self.opinions if isinstance(each.analysis, Audit)]
        return [(lens, dimension) for lens, audit in audits for dimension in audit.dimensions]

    @cached_property
    def verdict(self) -> verdicts.Verdict:
        votes = [opinion.vote for opinion in self.opinions]
        match self.request.lineup.mode:
            case "review":
                return verdicts.of_review(votes, blockers=sum(issue.blocking for issue in self.issues))
            case "decision":
                return verdicts.of_decision(votes, escalated=any(each.escalated for each in self.conflicts))
            case "audit":
                return verdicts.of_audit([dimension for _, dimension in self.dimensions])
            case _:
                return verdicts.commonest(votes, self.ballot)
