"""The minutes of a decision: what code can read from a run, and one cofounder turn for the rest."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from bot.config.personas import Seat
from bot.core.evidence import Frozen
from bot.core.language import _
from bot.core.posts import literal, paragraphs
from bot.core.text import shorten
from bot.formats import wording
from bot.formats.chamber import Aborted, Ask, Chamber, Format, Request, TurnFailed
from bot.formats.excerpts import option_named
from bot.formats.outcome import Outcome
from bot.formats.prompting import prompt
from bot.formats.sentences import plain_line

CAVEAT = "⚠️"  # begins a line of a record's dissent that is code's, not a seat's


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
    """A request to draft a decision's minutes. With no `conclusion`, the question is the founder's own decision."""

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
    await chamber.conclude(
        Outcome(question=request.question, conclusion=draft.decision, reasons=literal(draft.rationale), step="minutes")
    )
    return ""  # what is recalled is the decision, which can be corrected and replaced


def first_record(outcome: Outcome) -> dict[str, Any]:
    """The fields of a decision, as far as the run's outcome gives them."""
    lost = [option.text for option in outcome.options if not option.chosen]
    dissent = [shorten(line, 500) for line in wording.dissent(outcome)]
    caveats = [f"{CAVEAT} {sentence}" for sentence in wording.caveats(outcome)]
    return {
        "topic": shorten(outcome.question, 80),
        "decision": _decided(outcome),
        "rationale": shorten(plain_line(outcome.reasons), 500),
        "alternatives": "; ".join(lost) or None,
        "dissent": "\n".join([*dissent, *caveats]) or None,
        "picks": "\n".join(wording.picks(outcome)) or None,
        "next_steps": "\n".join(shorten(step, 300) for step in outcome.next_steps[:5]) or None,
    }


def _decided(outcome: Outcome) -> str:
    """The decision's wording: the chair's conclusion, or the chosen option if the conclusion leaves that in doubt."""
    if not (outcome.options and outcome.choice) or outcome.choice.casefold() in outcome.conclusion.casefold():
        return outcome.conclusion
    named = option_named(outcome.conclusion, [option.text for option in outcome.options])
    return outcome.conclusion if outcome.choice in named else outcome.choice


MINUTES = Format("minutes", MinutesRequest, minutes, multi_seat=False)
