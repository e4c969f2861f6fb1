"""The board's verdict, counted from what the lenses said."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import fmean

from bot.core.language import _, ngettext
from bot.formats.review.shapes import ABSTAIN, Dimension

POINTS = {"APPROVE": 10, "APPROVE_WITH_CONDITIONS": 7.5, "REQUEST_CHANGES": 4}
GATE = 7.0
ENOUGH = Fraction(60, 100)


@dataclass(frozen=True)
class Verdict:
    """The board's label, with its reason in a sentence or two."""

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
    score = fmean(POINTS[vote] for vote in votes)
    reason = _("{approving} of {all} lenses approve.", approving=len(approving), all=len(votes))
    if blockers or Fraction(len(approving), len(votes)) < ENOUGH:
        blocked = ngettext("{n} blocking finding is open.", "{n} blocking findings are open.", blockers)
        reason = " ".join([blocked, reason] if blockers else [reason, _("Approval takes 60%.")])
        return Verdict("REQUEST_CHANGES", reason, frozenset({"REQUEST_CHANGES"}), score)
    label = "APPROVE" if set(votes) == {"APPROVE"} else "APPROVE_WITH_CONDITIONS"
    return Verdict(label, reason, frozenset(approving), score)


def of_decision(votes: Sequence[str], escalated: bool) -> Verdict:
    cast = Counter(vote for vote in votes if vote != ABSTAIN)
    choice = next((option for option, number in cast.items() if 2 * number > cast.total()), None)
    tally = ", ".join(_("{number} for {option}", number=n, option=option) for option, n in cast.most_common())
    reason = _("Votes: {votes}.", votes=tally) if tally else _("No votes were cast.")
    if ABSTAIN in votes:
        reason += " " + ngettext("{n} lens abstained.", "{n} lenses abstained.", votes.count(ABSTAIN))
    label = "ESCALATED" if escalated else "DECIDED" if choice else "SPLIT"
    return Verdict(label, reason, frozenset({ABSTAIN, choice or ABSTAIN}), choice=choice)


def of_audit(dimensions: Sequence[Dimension]) -> Verdict:
    """An audit's verdict, from its dimensions. One that examined nothing is PARTIAL, never COMPLIANT."""
    passed = sum(each.status == "PASS" for each in dimensions)
    failed = sum(each.status == "FAIL" and each.critical for each in dimensions)
    label = "NON_COMPLIANT" if failed else "COMPLIANT" if 0 < passed == len(dimensions) else "PARTIAL"
    reason = ngettext(
        "{passed} of {n} dimension passed.", "{passed} of {n} dimensions passed.", len(dimensions), passed=passed
    )
    if failed:
        reason += " " + ngettext("{n} critical one failed.", "{n} critical ones failed.", failed)
    return Verdict(label, reason, frozenset({label}))


def commonest(votes: Sequence[str], most_cautious_first: Sequence[str]) -> Verdict:
    label = max(most_cautious_first, key=votes.count)
    tied = any(votes.count(other) == votes.count(label) for other in most_cautious_first if other != label)
    reason = _("{agreeing} of {all} lenses say so.", agreeing=votes.count(label), all=len(votes))
    if tied:
        reason += " " + _("A tie goes to the more cautious.")
    return Verdict(label, reason, frozenset({label}))
