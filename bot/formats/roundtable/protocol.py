"""The roundtable's steps: up to two rounds, in each of which the seats answer in parallel, then the Captain."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from bot.config.personas import Seat
from bot.core.evidence import Frozen
from bot.core.language import N_, _
from bot.core.posts import Post, literal, paragraphs, quote
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, Format, Question, Request, split
from bot.formats.display import absences, caveats, close, estimated
from bot.formats.prompting import prompt
from bot.formats.roundtable.layout import Rounds, layout
from bot.formats.roundtable.outcome import outcome_of
from bot.formats.roundtable.sections import FIRST, SECOND

TITLE = N_("**🏛️ Council Answer**")
Round2 = Literal["always", "ask", "quick", "off"]


class RoundtableRequest(Request):
    """A question, its three seats and the Captain."""

    seats: Sequence[Seat]
    captain: Seat
    round2: Round2
    searches: bool  # whether the Scholar can
    emphasis: Mapping[str, str] = {}  # by seat
    log_under: Path | None = None  # the home, if the session is to be logged

    def cast(self) -> Sequence[Seat]:
        return [*self.seats, *(self.seats if self.round2 in ("always", "ask") else ()), self.captain]


class SessionLog(Frozen):
    """A roundtable to be written to a file under the home."""

    home: Path
    markdown: str


async def roundtable(chamber: Chamber, request: RoundtableRequest) -> str:
    await chamber.show("opening", _opening(request))
    asks = [_ask(request, "r1", seat, "first", sections=FIRST[seat.id]) for seat in request.seats]
    first, absent = split(await chamber.ask_all(asks, _("Round 1")))
    if len(first) < 2:
        remedy = _("Resume asks them again. Or try `--preset=cheap`, or one model with `--preset=single`.")
        raise Aborted(
            paragraphs(_("**Sorry: too few seats answered for a roundtable.**"), absences(absent), remedy), absent
        )
    rounds = await _cross_examine(chamber, request, first, absent)

    task = prompt("roundtable/captain", question=request.question, **vars(rounds))
    frame = partial(layout, rounds, request.searches)
    answer = await chamber.ask(Ask("captain", request.captain, task, _(TITLE), frame, calls=4))
    if request.log_under:
        await chamber.keep("log", SessionLog(home=request.log_under, markdown=_log(request, rounds, frame(answer))))
    outcome = outcome_of(request.question, rounds, request.searches, answer)
    await close(chamber, paragraphs(f"**{literal(outcome.conclusion)}**", caveats(outcome)), outcome)
    return answer.text


async def _cross_examine(
    chamber: Chamber, request: RoundtableRequest, first: Sequence[Answer], absent: Sequence[Failure]
) -> Rounds:
    rounds = partial(Rounds, first, absent)
    if request.round2 in ("quick", "off"):
        return rounds(_("skipped (quick run)") if request.round2 == "quick" else _("skipped (off in the settings)"))
    if request.round2 == "ask":
        asked, options = _("Round 1 is in. Run round 2?"), {"yes": _("Yes, cross-examine"), "no": _("No, answer now")}
        if await chamber.wait("round2", Question(asked, options, cancel=None, about=asked)) == "no":
            return rounds(_("skipped (your choice)"))
    asks = [_ask(request, "r2", answer.seat, "second", sections=SECOND, first=first) for answer in first]
    second, failed = split(await chamber.ask_all(asks, _("Round 2")))
    how = _("performed") if second else _("failed, so this answer rests on round 1.")
    return rounds(f"{how}\n{absences(failed)}".strip(), second, failed)


def _ask(request: RoundtableRequest, round: str, seat: Seat, template: str, **values: object) -> Ask:
    emphasis = request.emphasis.get(seat.id)
    task = prompt(f"roundtable/{template}", question=request.question, emphasis=emphasis, **values)
    return Ask(f"{round}/{seat.id}", seat, task)


def _opening(request: RoundtableRequest) -> Post:
    names = literal(", ".join(seat.name for seat in request.seats))
    seated = _("**Roundtable:** {names}, then the {captain}.", names=names, captain=literal(request.captain.name))
    return Post(text=f"{seated}\n{estimated(request.estimate)}")


def _log(request: RoundtableRequest, rounds: Rounds, answer: str) -> str:
    parts = ["# Roundtable", quote(request.question)]
    for number, answers in enumerate((rounds.first, rounds.second), 1):
        parts += [f"# Round {number}: {each.seat.name}\n\n{each.text}" for each in answers]
    return paragraphs(*parts, "# Council Answer", answer) + "\n"


ROUNDTABLE = Format("roundtable", RoundtableRequest, roundtable, terminal="roundtable", evaluation={})
