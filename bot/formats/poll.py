"""Each specialist's probability for a decision's forecast, given blind."""

from collections.abc import Sequence
from datetime import date
from statistics import median

from pydantic import Field

from bot.config.personas import Seat
from bot.core.evidence import Frozen
from bot.core.language import N_, _
from bot.core.posts import literal, paragraphs
from bot.core.text import shorten
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, Format, Request, split, step_of
from bot.formats.display import absences, close
from bot.formats.outcome import Outcome
from bot.formats.prompting import prompt
from bot.formats.speeches import marks_of, speech_of

TOO_LATE = N_("*These are not scored: the decision was changed or settled meanwhile.*")


class Odds(Frozen):
    """How likely a forecast is, and why."""

    reason: str = Field(description="The one consideration that weighs most, in under 20 words.")
    percent: int = Field(ge=0, le=100, description="The chance that it comes true, from 0 to 100.")


class PollRequest(Request):
    """A request for each specialist's odds on a forecast, which is its `question`."""

    specialists: Sequence[Seat]
    decided: str
    decision_id: int = 0
    review_on: date | None = None

    def cast(self) -> Sequence[Seat]:
        return self.specialists


class Polled(Frozen):
    """The specialists' odds, on their way to the decision."""

    decision_id: int
    odds: Sequence[tuple[Seat, Odds]]


async def poll(chamber: Chamber, request: PollRequest) -> str:
    task = prompt("record/odds", forecast=request.question, decided=request.decided, review_on=request.review_on)
    asks = [Ask(step_of(seat), seat, task, shape=Odds) for seat in request.specialists]
    answers, failures = split(await chamber.ask_all(asks, progress=_("Forecasting, each alone")))
    if not answers:
        raise Aborted(paragraphs(_("**No specialist gave a forecast.**"), absences(failures)), failures)
    odds = [(answer.seat, answer.read(Odds)) for answer in answers]
    odds.sort(key=lambda each: -each[1].percent)
    kept = await chamber.keep("#odds", Polled(decision_id=request.decision_id, odds=odds))
    await chamber.conclude(_outcome(request.question, answers, failures))
    text = paragraphs(_card(request.question, odds), absences(failures), None if kept else _(TOO_LATE))
    await close(chamber, text, answer=True)
    return ""  # nothing to recall: later forecasts should not lean on these


def _outcome(forecast: str, answers: Sequence[Answer], absent: Sequence[Failure]) -> Outcome:
    given = [(answer, answer.read(Odds)) for answer in answers]
    return Outcome(
        question=forecast,
        conclusion=_("The specialists' median is {percent}%.", percent=round(median(o.percent for a, o in given))),
        speeches=[speech_of(answer, f"**{odds.percent}%** {literal(odds.reason)}") for answer, odds in given],
        marks=marks_of(answers, absent),
    )


def _card(forecast: str, odds: Sequence[tuple[Seat, Odds]]) -> str:
    middle = median(each.percent for seat, each in odds)
    lines = (f"**{literal(seat.name)} {each.percent}%** {literal(shorten(each.reason, 200))}" for seat, each in odds)
    title = _("🔮 **The specialists' median is {percent}%**", percent=round(middle))
    return paragraphs(f"{title}\n{literal(forecast)}", "\n".join(lines))


POLL = Format("poll", PollRequest, poll)
