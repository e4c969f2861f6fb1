"""What lenses and the moderator hand to code. The descriptions are read by the model."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from bot.core.evidence import Frozen

Capitals = BeforeValidator(lambda value: value.strip().upper() if isinstance(value, str) else value)

Severity = Literal["BLOCKER", "CRITICAL", "HIGH", "MEDIUM", "LOW"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
BLOCKING = SEVERITIES[:2]
Level = Annotated[Literal["HIGH", "MEDIUM", "LOW"], Capitals]
LETTERS = "ABCDEFGH"
ABSTAIN = "ABSTAIN"


class Quoting(Frozen):
    """A passage that code can look for."""

    file: str = Field(description="The name of the file quoted.")
    quote: str = Field(description="One passage copied word for word, never translated. Empty if there is none.")


class Finding(Quoting):
    """One thing that is wrong."""

    title: str = Field(description="The problem, in under twelve words.")
    detail: str = Field(description="What goes wrong, and for whom, in one or two sentences.")
    severity: Annotated[Severity, Capitals]
    recommendation: str = Field(description="The remedy, as one instruction.")
    owner: str = Field(description="The person or role in the company who should act.")
    done_when: str = Field(description="For a BLOCKER or CRITICAL, a check that shows it is fixed. Otherwise empty.")


class Gap(Finding):
    """How something is, against how it should be."""

    now: str
    wanted: str


class Risk(Frozen):
    """Something that may go wrong."""

    risk: str
    probability: Level
    impact: Level
    mitigation: str


class Assessment(Frozen):
    """One option, weighed."""

    option: str = Field(description="Its letter.")
    pros: Sequence[str]
    cons: Sequence[str]
    risk: Level


class Component(Frozen):
    """One part of what is being mapped."""

    name: str
    status: Annotated[Literal["WORKING", "PARTIAL", "PLANNED", "MISSING", "UNKNOWN"], Capitals]
    health: Annotated[Literal["GOOD", "FRAGILE", "BAD", "UNKNOWN"], Capitals]
    notes: str


class Exhibit(Quoting):
    """One piece of evidence."""

    dimension: str = Field(description="The requirement that this bears on.")
    observation: str = Field(description="What the files show, or fail to show, without judging it.")


class Exhibits(Frozen):
    """The evidence for an audit."""

    exhibits: Sequence[Exhibit]


class Dimension(Frozen):
    """One requirement, judged."""

    name: str
    critical: bool = Field(description="Whether failing this alone fails the audit.")
    evidence: str
    status: Annotated[Literal["PASS", "PARTIAL", "FAIL"], Capitals]
    gap: str = Field(description="What is missing. Empty if it passes.")
    remedy: str = Field(description="Empty if it passes.")


class _Analysis(Frozen):
    """Each mode adds its verdict last, so that a model gives its reasons first."""

    findings: Sequence[Finding]
    risks: Sequence[Risk]
    conditions: Sequence[str] = Field(description="What your verdict depends on, beyond your recommendations.")
    summary: str = Field(description="Your view and its main reason, in under forty words.")
    score: float = Field(ge=0, le=10)


class Review(_Analysis):
    """Whether the material can go ahead."""

    verdict: Annotated[Literal["APPROVE", "APPROVE_WITH_CONDITIONS", "REQUEST_CHANGES"], Capitals]


class OptionVote(_Analysis):
    """A vote on the options."""

    assessments: Sequence[Assessment]
    verdict: Annotated[Literal["A", "B", "C", "D", "E", "F", "G", "H", "ABSTAIN"], Capitals]


class GapAnalysis(_Analysis):
    """What is missing."""

    findings: Sequence[Gap]
    verdict: Annotated[Literal["GAPS_IDENTIFIED", "NEEDS_INVESTIGATION", "NO_GAPS"], Capitals]


class Investigation(_Analysis):
    """How things stand."""

    components: Sequence[Component]
    verdict: Annotated[Literal["FURTHER_INVESTIGATION", "STATE_MAPPED", "READY_FOR_ACTION"], Capitals]


class Strategy(_Analysis):
    """Whether the plan holds."""

    verdict: Annotated[Literal["PLAN_NEEDS_REVISION", "PLAN_APPROVED"], Capitals]


class Audit(_Analysis):
    """Whether the requirements are met."""

    dimensions: Sequence[Dimension]
    verdict: Annotated[Literal["NON_COMPLIANT", "PARTIAL", "COMPLIANT"], Capitals]


Analysis = Review | OptionVote | GapAnalysis | Investigation | Strategy | Audit


class Options(Frozen):
    """What there is to choose from."""

    options: Sequence[str] = Field(max_length=len(LETTERS), description="Each in one line, without a letter.")


class Camp(Frozen):
    """Lenses that hold one position."""

    lenses: Sequence[str] = Field(description="The ids of the lenses that hold this position.")
    position: str = Field(description="In one sentence.")
    findings: Sequence[int] = Field(description="The findings that fall if this position is wrong.")


class Ruling(Frozen):
    """The moderator's settling of a conflict."""

    reason: str
    upheld: str = Field(description="The id of a lens whose position is right.")


class Clash(Frozen):
    """A point on which lenses disagree."""

    topic: str = Field(description="The point at issue, as a short question.")
    camps: Sequence[Camp]
    ruling: Ruling | None = Field(description="Only if the evidence plainly settles it.")


class Consolidation(Frozen):
    """Which findings repeat each other, and which conflict."""

    duplicates: Sequence[Sequence[int]] = Field(description="Each list: the numbers of findings of one same problem.")
    conflicts: Sequence[Clash]


class Move(Quoting):
    """A lens's move in one conflict."""

    conflict: int
    evidence: str = Field(description="Why, in under sixty words.")
    move: Annotated[Literal["MAINTAIN", "REVISE", "CONCEDE"], Capitals]
    position: str = Field(description="With REVISE, your new position in one sentence. Otherwise empty.")
    severity: Annotated[Severity | None, Capitals] = Field(description="With REVISE, your findings' new severity.")


class Replies(Frozen):
    """A lens's moves in a round of debate."""

    replies: Sequence[Move]
    verdict: Annotated[str | None, Capitals] = Field(description="Your new verdict, only if it has changed.")
