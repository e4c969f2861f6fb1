"""The board's verdict, counted from what the lenses said."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean

from bot.core.text import count
from bot.formats.review.shapes import ABSTAIN, Dimension

POINTS = {"APPROVE": 10, "APPROVE_WITH_CONDITIONS": 7.5, "REQUEST_CHANGES": 4}
GATE = 7.0
ENOUGH = Fraction(60, 100)


@dataclass(frozen=True)
class Verdict:
    label: str
    reason: str
    backing: frozenset[str]  # the votes that do not dissent from it
    score: float | None = None
    choice: str | None = None  # the letter of the option that has a majority

    @property
    def passes_gate(self) -> bool:
        return self.score is not None and self.score >= GATE


def of_review(votes: Sequence[str], blockers: int) -> Verdict:
    approving = [vote for vote in votes if vote != "REQUEST_CHANGES"]
    score, reason = fmean(POINTS[vote] for vote in votes), f"{len(approving)} of {len(votes)} lenses approve"
    if blockers or Fraction(len(approving), len(votes)) < ENOUGH:
        reason = f"{count(blockers, 'blocking finding')} open; {reason}" if blockers else f"{reason}; it takes 60%"
        return Verdict("REQUEST_CHANGES", reason, frozenset({"REQUEST_CHANGES"}), score)
    label = "APPROVE" if set(votes) == {"APPROVE"} else "APPROVE_WITH_CONDITIONS"
    return Verdict(label, reason, frozenset(approving), score)


def of_decision(votes: Sequence[str], escalated: bool) -> Verdict:
    cast = Counter(vote for vote in votes if vote != ABSTAIN)
    choice = next((option for option, number in cast.items() if 2 * number > cast.total()), None)
    tally = ", ".join(f"{number} for {option}" for option, number in cast.most_common()) or "none cast"
    reason = f"Votes: {tally}" + (f"; {votes.count(ABSTAIN)} abstained" if ABSTAIN in votes else "")
    label = "ESCALATED" if escalated else "DECIDED" if choice else "SPLIT"
    return Verdict(label, reason, frozenset({ABSTAIN, choice or ABSTAIN}), choice=choice)


def of_audit(dimensions: Sequence[Dimension]) -> Verdict:
    """An audit that examined nothing has shown no compliance."""
    passed = sum(each.status == "PASS" for each in dimensions)
    failed = sum(each.status == "FAIL" and each.critical for each in dimensions)
    label = "NON_COMPLIANT" if failed else "COMPLIANT" if 0 < passed == len(dimensions) else "PARTIAL"
    reason = f"{passed} of {count(len(dimensions), 'dimension')} passed"
    return Verdict(label, f"{reason}; {failed} critical failed" if failed else reason, frozenset({label}))


def commonest(votes: Sequence[str], most_cautious_first: Sequence[str]) -> Verdict:
    label = max(most_cautious_first, key=votes.count)
    tied = any(votes.count(other) == votes.count(label) for other in most_cautious_first if other != label)
    reason = f"{votes.count(label)} of {len(votes)} lenses say so"
    return Verdict(label, f"{reason}; a tie goes to the more cautious" if tied else reason, frozenset({label}))
