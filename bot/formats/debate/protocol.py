"""The motion, a blind round, an anonymous cross-review, the verdict."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.language import N_, _
from bot.core.posts import literal, paragraphs
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, Format, Question, split
from bot.formats.debate import report
from bot.formats.debate.anonymity import anonymous, ballot_for
from bot.formats.debate.grill import interview
from bot.formats.debate.motion import Framing, all_told, clarify, frame
from bot.formats.debate.reading import position_of, review_of, ruling_of
from bot.formats.debate.record import Record, Ruling
from bot.formats.debate.request import DebateRequest
from bot.formats.display import absences, close
from bot.formats.prompting import prompt

QUORUM = 2


async def debate(chamber: Chamber, request: DebateRequest) -> str:
    framing = await _find_motion(chamber, request)
    await chamber.show("opening", report.opening(request, framing.motion))
    record = await _hear_positions(chamber, request, framing)
    if not request.quick:
        record = await _cross_review(chamber, request, framing, record)
    ruling = await _rule(chamber, request, framing, record)
    summary = report.summary(framing.motion, record, ruling)
    await close(chamber, report.outcome(summary, record, ruling), summary)
    motion = _("Motion: {motion}", motion=literal(framing.motion))
    return paragraphs(motion, _(report.VERDICT), report.sections(record, ruling))


async def _find_motion(chamber: Chamber, request: DebateRequest) -> Framing:
    """Only these turns see the founder's words."""
    chair, question = request.chair, request.question
    framing = await frame(chamber, "motion", chair, prompt("debate/motion", question=question, said=()), question)
    if framing.debatable:
        return framing
    said = [await clarify(chamber, "clarification", chair, framing)]
    task = prompt("debate/motion", question=question, said=said)
    framing = await frame(chamber, "motion/2", chair, task, all_told(question, said))
    if framing.debatable:
        return framing
    offer = _(
        "There is no motion to argue yet. With /grill, {name} asks one question at a time until there is one.",
        name=literal(request.interviewer.name),
    )
    await chamber.wait("offer", Question(offer, {"grill": _("Grill me")}))
    framing = (await interview(chamber, request.interviewer, question, said))[0]
    found = _("**Your motion**\n{motion}", motion=literal(framing.motion))
    await chamber.wait("go", Question(found, {"go": _("Debate it")}))
    return framing


async def _hear_positions(chamber: Chamber, request: DebateRequest, framing: Framing) -> Record:
    task = prompt("debate/position", framing=framing)
    asks = [Ask(f"position/{each.seat.id}", each.seat, task, blind=True) for each in request.advocates]
    answers, failures = split(await chamber.ask_all(asks, _("Round 1")))
    absent, names = _by_name(failures, request), _names(request)
    if len(answers) < QUORUM:
        remedy = _("Resume asks only the missing seats again.")
        raise Aborted(paragraphs(_("**Debate aborted:** it takes two seats."), absences(absent), remedy), failures)
    return Record([position_of(answer, names[answer.seat.id]) for answer in answers], absent=absent)


async def _cross_review(chamber: Chamber, request: DebateRequest, framing: Framing, record: Record) -> Record:
    texts = {position.seat: anonymous(position.text, request.advocates) for position in record.positions}
    ballots = {seat: ballot_for(seat, texts, chamber.run_id) for seat in texts}
    asks = []
    for seat in (each.seat for each in request.advocates if each.seat.id in ballots):
        ballot = ballots[seat.id]
        task = prompt("debate/review", framing=framing, positions=ballot.texts, own=ballot.own)
        asks.append(Ask(f"review/{seat.id}", seat, task, blind=True, audit={"letters": ballot.seats}))
    answers, failures = split(await chamber.ask_all(asks, _("Round 2")))
    reviews = {answer.seat.id: review_of(answer, ballots[answer.seat.id], _names(request)) for answer in answers}
    record = replace(
        record, reviews=reviews, absent=[*record.absent, *_by_name(failures, request, N_("{name} (round 2)"))]
    )
    if reviews:
        await chamber.show("clashes", report.clashes(record))
    return record


async def _rule(chamber: Chamber, request: DebateRequest, framing: Framing, record: Record) -> Ruling:
    def in_sections(answer: Answer) -> str:
        return report.sections(record, ruling_of(answer.text, record.seats), cut_off=answer.cut_off)

    task = prompt("debate/verdict", framing=framing, record=record, ranks=record.ranks())
    answer = await chamber.ask(
        Ask("verdict", request.chair, task, _(report.VERDICT), in_sections, concludes=True, blind=True)
    )
    return ruling_of(answer.text, record.seats)


def _names(request: DebateRequest) -> dict[str, str]:
    return {each.seat.id: each.name for each in request.advocates}


def _by_name(failures: Sequence[Failure], request: DebateRequest, label: str = "{name}") -> list[Failure]:
    """A described seat is missed under its description."""
    seats = (each.seat.model_copy(update={"name": _(label, name=_names(request)[each.seat.id])}) for each in failures)
    return [failure.model_copy(update={"seat": seat}) for failure, seat in zip(failures, seats, strict=True)]


DEBATE = Format("debate", DebateRequest, debate, terminal="debate", evaluation={})
