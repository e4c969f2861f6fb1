"""A finished run in brief, as its format counted it: for decisions, the dashboard and the memo."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from bot.core.evidence import Frozen

SUMMARY = "#summary"  # the checkpoint that holds it


class Position(Frozen):
    """Where one seat ended, in its own plain words."""

    step: str
    name: str
    words: str
    dissents: bool = False
    ranking: Sequence[str] = ()  # of the options, if it cast a ballot


class Option(Frozen):
    """One of the things to choose from, with the names of the seats that put it first."""

    text: str
    backers: Sequence[str] = ()
    chosen: bool = False


class Summary(Frozen):
    """All in plain text. A run from before there were summaries has none."""

    question: str  # as the seats were asked it
    conclusion: str  # one sentence
    step: str  # the turn that concluded
    positions: Sequence[Position] = ()
    options: Sequence[Option] = ()
    missing: Sequence[str] = ()  # facts that the seats asked for

    @classmethod
    def of(cls, checkpoints: Mapping[str, Any]) -> Self | None:
        return cls.model_validate(checkpoints[SUMMARY]["value"]) if SUMMARY in checkpoints else None
