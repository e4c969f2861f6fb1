"""The minutes of a decision: what code can read from a run, and one cofounder turn for the rest."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from bot.config.personas import Seat
from bot.core.evidence import Frozen
from bot.core.language import _
from bot.core.markup import plain
from bot.core.posts import paragraphs
from bot.core.text import shorten
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Format, Request, TurnFailed
from bot.formats.prompting import prompt
from bot.formats.stances import dissenters, stance_of
from bot.formats.summary import Summary

_HEADING = re.compile(r"^(#.*|\W*Council Answer\W*)$", re.MULTILINE)
# A roundtable has no stance marks, but its answer has a part under this label.
_DISSENT = re.compile(r"^\W*Dissent(?::|\s*$)\s*(.+?)(?=\n\n|\n[\w ]+:|\Z)", re.MULTILINE | re.DOTALL)


class Minutes(Frozen):
    """A decision as it goes on record."""

    topic: str = Field(description="Two to five words.")
    decision: str = Field(description="One sentence.")
    rationale: str = Field(description="One or two sentences.")
    alternatives: str = Field(description="What was turned down, in a few words, or empty.")
    next_steps: str = Field(description="Up to three, one a line, each with its date, or empty.")
    forecast: str = Field(description="One claim with a number and a date, like: ten paying teams by 1 June.")
    review_on: str = Field(description="The day on which the forecast can be checked, as YYYY-MM-DD.")
    tripwire: str = Field(description="An early sign that it was wrong, with a threshold, like: churn above 4%.")
    tripwire_sql: str = Field(description="A DuckDB SELECT that returns rows only when it is tripped, or empty.")
    replaces: str = Field("", description="The exact topic of an earlier decision that this one overturns, or empty.")


FILLED = [name for name in Minutes.model_fields if name != "replaces"]  # each is a column of `decisions`


class MinutesRequest(Request):
    """With no conclusion, its question is the decision in the founder's own words."""

    seat: Seat
    conclusion: str = ""
    decision_id: int = 0
    as_recorded: Mapping[str, str] = {}  # the fields to fill in, to tell which a founder has corrected since

    def cast(self) -> Sequence[Seat]:
        return [self.seat]


class Drafted(Frozen):
    """The minutes, on their way to the decision that they fill in."""

    decision_id: int
    as_recorded: Mapping[str, str]
    minutes: Minutes


async def minutes(chamber: Chamber, request: MinutesRequest) -> str:
    task = prompt("record/minutes", question=request.question, conclusion=request.conclusion)
    try:
        draft = (await chamber.ask(Ask("minutes", request.seat, task, shape=Minutes))).read(Minutes)
    except TurnFailed as failed:
        kept = _("The decision is recorded, but has no forecast or tripwire yet.")
        remedy = _("Resume tries again, or add them yourself with Correct.")
        raise Aborted(paragraphs(kept, str(failed), remedy), failed.failures) from None
    drafted = Drafted(decision_id=request.decision_id, as_recorded=request.as_recorded, minutes=draft)
    await chamber.keep("draft", drafted)
    return ""  # what is recalled is the decision, which can be corrected and replaced


def first_record(question: str, conclusion: str, answers: Sequence[Answer], summary: Summary | None) -> dict[str, Any]:
    """The fields of a decision, from what its format counted or else from the words of its conclusion."""
    decided, why = gist_of(conclusion)
    if not summary:
        dissent = dissent_in(answers, conclusion)
        return {"topic": shorten(question, 80), "decision": decided, "rationale": why, "dissent": dissent}
    lost = [option.text for option in summary.options if not option.chosen]
    against = [f"{each.name}: {shorten(each.words, 400)}" for each in summary.positions if each.dissents]
    return {
        "topic": shorten(summary.question, 80),
        "decision": summary.conclusion or decided,
        "rationale": why,
        "alternatives": "; ".join(lost) or None,
        "dissent": "\n".join(against) or None,
    }


def gist_of(conclusion: str) -> tuple[str, str]:
    """The decision and its reasons, since a chair opens with the one and goes on to the other."""
    prose = _HEADING.sub("", conclusion.strip().removesuffix(stance_of(conclusion).words))
    first, *rest = [line for line in plain(prose).splitlines() if line.strip()] or [conclusion]
    return shorten(first, 400), shorten(" ".join(rest), 500)


def dissent_in(answers: Sequence[Answer], conclusion: str) -> str | None:
    """Each dissenter by name, in its own words, for a run that kept no summary."""
    *opinions, synthesis = answers
    if against := dissenters(opinions, synthesis):
        return "\n".join(f"{each.seat.name}: {shorten(plain(stance_of(each.text).words), 400)}" for each in against)
    labelled = _DISSENT.search(plain(conclusion))
    return shorten(labelled[1], 600) if labelled and labelled[1].strip(" .").lower() != "none" else None


MINUTES = Format("minutes", MinutesRequest, minutes, multi_seat=False)
