"""/council: the specialists in turn, then the cofounder's synthesis."""

from collections.abc import Sequence

from bot.config.personas import Seat
from bot.core.posts import Post, button, literal, paragraphs
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, Format, Request, TurnFailed, split, step_of
from bot.formats.display import close, heading, record_button
from bot.formats.prompting import prompt
from bot.formats.stances import count_of


class CouncilRequest(Request):
    specialists: Sequence[Seat]
    chair: Seat
    parallel: bool = False

    def cast(self) -> Sequence[Seat]:
        return [*self.specialists, self.chair]


async def council(chamber: Chamber, request: CouncilRequest) -> str:
    await chamber.show("opening", _opening(request))
    try:
        opinions = await _hear_specialists(chamber, request)
        synthesis = await chamber.ask(_synthesis(request, opinions))
    except TurnFailed as failed:
        raise _aborted([failed.failure]) from None
    buttons = [record_button(chamber), button("Challenge", "challenge", chamber.run_id)]
    await close(chamber, count_of(opinions, synthesis), buttons)
    return synthesis.text


async def _hear_specialists(chamber: Chamber, request: CouncilRequest) -> list[Answer]:
    task = prompt("council/opinion", question=request.question)
    asks = [_ask(step_of(seat), seat, task, calls=3) for seat in request.specialists]
    if not request.parallel:
        return [await chamber.ask(ask) for ask in asks]
    opinions, failures = split(await chamber.ask_all(asks))
    if failures:
        raise _aborted(failures)
    return opinions


def _synthesis(request: CouncilRequest, opinions: Sequence[Answer]) -> Ask:
    scores = request.evidence.track_record
    task = prompt("council/synthesis", question=request.question, opinions=opinions, track_record=scores)
    return _ask("synthesis", request.chair, task, calls=4)


def _ask(step: str, seat: Seat, task: str, calls: int) -> Ask:
    return Ask(step, seat, task, heading(seat), calls=calls, audit={"council": True, "councilStep": step})


def _opening(request: CouncilRequest) -> Post:
    names = (", " if request.parallel else " → ").join(seat.name for seat in request.specialists)
    return Post(text=f"🏛 **The council is in session**\n{literal(names)}, then {literal(request.chair.name)}.")


def _aborted(failures: Sequence[Failure]) -> Aborted:
    causes = (f"{literal(each.seat.name)} {each.excuse}. {literal(each.cause)}" for each in failures)
    alone = literal(failures[0].seat.id.replace("-", "_"))
    remedy = f"Resume goes on from here without paying for earlier answers again. Or ask alone: /{alone}"
    return Aborted(paragraphs("**Council aborted.**", *causes, remedy), failures)


COUNCIL = Format("council", CouncilRequest, council, fixed_headroom=True, terminal="ask", evaluation={})
