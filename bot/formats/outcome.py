"""How a run ended. Its format reads the answers once, into this, and every door only draws it.

Words are plain text unless a field says Markdown. What code found is stored as facts, and worded where it is shown.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from bot.core.evidence import Frozen

OUTCOME = "#outcome"  # the checkpoint that holds it

MarkKind = Literal[
    "split",  # no option beat all the others; `subject` is the chair's own call, if it made one
    "overruled",  # the chair went against `subject`, which the board chose
    "chair_unread",  # the chair's ballot could not be read, so the board's choice stands
    "contradicted",  # the chair's words name `subject`, but `result` is chosen
    "unreadable",  # a ballot that is not counted
    "absent",  # a seat that gave no answer
    "unranked",  # a ranking of the other seats that is not counted
    "unsettled",  # the lenses still disagree about `subject`
    "unverified_quote",  # `subject` is in no source
    "unquoted",  # a finding or a rebuttal, `subject`, that quotes nothing
    "unverified_source",  # no search returned the address `subject`
    "unsearched",  # the seat that should check facts on the web could not
    "conceded",  # a lens gave way on `subject`
    "miscalculated",  # `subject` comes to `result`
    "cut_off",
    "unstructured",
]


class Mark(Frozen):
    """Something that code found in a turn or in the count, and that no door may drop."""

    kind: MarkKind
    step: str = ""
    name: str = ""  # of the seat
    subject: str = ""
    result: str = ""


class Option(Frozen):
    """One of the things to choose from, with the names of the seats that put it first."""

    text: str
    backers: Sequence[str] = ()
    chosen: bool = False
    founders: Sequence[str] = ()  # who picked it, under --together


class Position(Frozen):
    """Where one seat ended."""

    step: str
    name: str
    vote: str = ""  # a side such as "against", a review's label, or an option
    first_vote: str = ""  # if it voted otherwise at first
    words: str = ""
    confidence: int | None = None
    rank: int | None = None  # by the other seats
    dissent: str = ""  # its reason, if it ends against the conclusion


class Speech(Frozen):
    """One turn as people read it: names in place of letters, sentences in place of JSON, no marks meant for code."""

    step: str
    name: str
    text: str  # Markdown
    ranking: Sequence[str] = ()  # of the options or the seats, best first


class FounderReply(Frozen):
    """What the founder was asked during the run, and replied."""

    question: str
    reply: str


class Outcome(Frozen):
    """The conclusion, the count and all that qualifies them. A stored one must load, so new fields need defaults."""

    question: str  # as the seats had it
    conclusion: str  # one sentence
    reasons: str = ""  # Markdown: the rest of what was concluded, but for the steps
    next_steps: Sequence[str] = ()
    step: str = ""  # the turn that concluded, unless code did
    choice: str = ""  # the option or the course that won
    fate: str = ""  # the side that the chair took on a motion
    options: Sequence[Option] = ()
    positions: Sequence[Position] = ()
    chair: Position | None = None
    speeches: Sequence[Speech] = ()
    marks: Sequence[Mark] = ()
    replies: Sequence[FounderReply] = ()
    missing: Sequence[str] = ()  # facts that the seats asked for
    crux: str = ""  # the fact that would settle a difference between the founders
    to_decide: Sequence[str] = ()  # the questions that a board meeting leaves
    report: str = ""  # the name of a review's report

    @classmethod
    def of(cls, checkpoints: Mapping[str, Any]) -> Self | None:
        return cls.model_validate(checkpoints[OUTCOME]["value"]) if OUTCOME in checkpoints else None

    @property
    def dissenters(self) -> list[Position]:
        return [position for position in self.positions if position.dissent]

    def speech(self, step: str) -> Speech | None:
        return next((speech for speech in self.speeches if speech.step == step), None)

    def marks_of(self, step: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.step == step]
