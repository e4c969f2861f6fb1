"""/council: the specialists in turn, then the cofounder's synthesis."""

from collections.abc import Sequence
from dataclasses import replace

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import Post, button, literal, paragraphs
from bot.formats import roll_call
from bot.formats.chamber import (
    Aborted,
    Answer,
    Ask,
    Chamber,
    Failure,
    Format,
    Request,
    TurnFailed,
    split,
    step_of,
)
from bot.formats.display import absences, close, heading, in_full, reasoning_buttons
from bot.formats.prompting import prompt
from bot.formats.stances import without_overruled


class CouncilRequest(Request):
    """A question, and who is to hear it."""

    specialists: Sequence[Seat]
    chair: Seat
    parallel: bool = False
    brief: bool = False  # one progress message and one card, in place of a message from each seat

    def cast(self) -> Sequence[Seat]:
        return [*self.specialists, self.chair]


async def council(chamber: Chamber, request: CouncilRequest) -> str:
    progress = _("🏛 The council is in session") if request.brief else None
    if not request.brief:
        await chamber.show("opening", _opening(request))
    try:
        opinions = await _hear_specialists(chamber, request, progress)
        synthesis = await chamber.ask(_synthesis(request, opinions), progress)
    except TurnFailed as failed:
        raise _aborted([failed.failure]) from None

    outcome = roll_call.outcome_of(request.question, opinions, synthesis)
    text = roll_call.text(outcome, brief=request.brief)
    more = reasoning_buttons(chamber, [*opinions, synthesis]) if request.brief else []
    buttons = [button(_("Challenge"), "challenge", chamber.run_id)]
    if roll_call.may_differ(outcome):
        buttons.append(button(_("Put it to a vote"), "decide", chamber.run_id))
    await close(chamber, text, outcome, buttons, more=more, answer=request.brief)
    return without_overruled(synthesis.text)


async def _hear_specialists(chamber: Chamber, request: CouncilRequest, progress: str | None) -> list[Answer]:
    task = prompt("council/opinion", question=request.question)
    asks = [_ask(request, step_of(seat), seat, task) for seat in request.specialists]
    if not request.parallel:
        return [await chamber.ask(ask, progress) for ask in asks]
    opinions, failures = split(await chamber.ask_all(asks, progress))
    if failures:
        raise _aborted(failures)
    return opinions


def _synthesis(request: CouncilRequest, opinions: Sequence[Answer]) -> Ask:
    scores = request.evidence.track_record
    task = prompt("council/synthesis", question=request.question, opinions=opinions, track_record=scores)
    return replace(_ask(request, "synthesis", request.chair, task), calls=4, frame=_shown)


def _ask(request: CouncilRequest, step: str, seat: Seat, task: str) -> Ask:
    return Ask(step, seat, task, None if request.brief else heading(seat), audit={"council": True, "councilStep": step})


def _shown(synthesis: Answer) -> str:
    return in_full(synthesis.model_copy(update={"text": without_overruled(synthesis.text)}))


def _opening(request: CouncilRequest) -> Post:
    names = literal((", " if request.parallel else " → ").join(seat.name for seat in request.specialists))
    chair = literal(request.chair.name)
    return Post(text=_("🏛 **The council is in session**\n{names}, then {chair}.", names=names, chair=chair))


def _aborted(failures: Sequence[Failure]) -> Aborted:
    alone = literal(failures[0].seat.id.replace("-", "_"))
    remedy = _("Resume goes on from here without paying for earlier answers again. Or ask alone: /{name}", name=alone)
    return Aborted(paragraphs(_("**Council aborted.**"), absences(failures), remedy), failures)


COUNCIL = Format("council", CouncilRequest, council, fixed_headroom=True, terminal="ask", evaluation={})
