"""The motion, a blind round, an anonymous cross-review, the verdict."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.posts import literal, paragraphs
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, Format, Question, split
from bot.formats.debate import report
from bot.formats.debate.anonymity import anonymous, ballot_for
from bot.formats.debate.grill import interview
from bot.formats.debate.motion import Said, clarify, frame
from bot.formats.debate.reading import position_of, review_of, ruling_of
from bot.formats.debate.record import Record, Ruling
from bot.formats.debate.request import DebateRequest
from bot.formats.display import absences, close
from bot.formats.prompting import prompt

QUORUM = 2

Floor = dict[str, object]  # what every turn after the motion is told


async def debate(chamber: Chamber, request: DebateRequest) -> str:
    motion, said = await _find_motion(chamber, request)
    await chamber.show("opening", report.opening(request, motion))
    floor: Floor = {"question": request.question, "said": said, "motion": motion}
    record = await _hear_positions(chamber, request, floor)
    if not request.quick:
        record = await _cross_review(chamber, request, floor, record)
    ruling = await _rule(chamber, request, floor, record)
    await close(chamber, report.outcome(record, ruling))
    return paragraphs(f"Motion: {literal(motion)}", report.VERDICT, report.sections(record, ruling))


async def _find_motion(chamber: Chamber, request: DebateRequest) -> tuple[str, Said]:
    chair, question = request.chair, request.question
    framing = await frame(chamber, "motion", chair, prompt("debate/motion", question=question, said=()))
    if framing.debatable:
        return framing.motion, ()
    said = [await clarify(chamber, "clarification", chair, framing)]
    framing = await frame(chamber, "motion/2", chair, prompt("debate/motion", question=question, said=said))
    if framing.debatable:
        return framing.motion, said
    offer = f"With /grill, {literal(request.interviewer.name)} asks one question at a time until there is one."
    await chamber.wait("offer", Question(f"There is no motion to argue yet. {offer}", {"grill": "Grill me"}))
    motion, heard = await interview(chamber, request.interviewer, question, said)
    await chamber.wait("go", Question(f"**Your motion**\n{literal(motion)}", {"go": "Debate it"}))
    return motion, heard


async def _hear_positions(chamber: Chamber, request: DebateRequest, floor: Floor) -> Record:
    task = prompt("debate/position", **floor)
    asks = [Ask(f"position/{each.seat.id}", each.seat, task) for each in request.advocates]
    answers, failures = split(await chamber.ask_all(asks, "Round 1"))
    absent, names = _by_name(failures, request), _names(request)
    if len(answers) < QUORUM:
        remedy = "Resume asks only the missing seats again."
        raise Aborted(paragraphs("**Debate aborted:** it takes two seats.", absences(absent), remedy), failures)
    return Record([position_of(answer, names[answer.seat.id]) for answer in answers], absent=absent)


async def _cross_review(chamber: Chamber, request: DebateRequest, floor: Floor, record: Record) -> Record:
    texts = {position.seat: anonymous(position.text, request.advocates) for position in record.positions}
    ballots = {seat: ballot_for(seat, texts, chamber.run_id) for seat in texts}
    asks = []
    for seat in (each.seat for each in request.advocates if each.seat.id in ballots):
        ballot = ballots[seat.id]
        task = prompt("debate/review", **floor, positions=ballot.texts, own=ballot.own)
        asks.append(Ask(f"review/{seat.id}", seat, task, audit={"letters": ballot.seats}))
    answers, failures = split(await chamber.ask_all(asks, "Round 2"))
    reviews = {answer.seat.id: review_of(answer, ballots[answer.seat.id], _names(request)) for answer in answers}
    record = replace(record, reviews=reviews, absent=[*record.absent, *_by_name(failures, request, " (round 2)")])
    if reviews:
        await chamber.show("clashes", report.clashes(record))
    return record


async def _rule(chamber: Chamber, request: DebateRequest, floor: Floor, record: Record) -> Ruling:
    def in_sections(answer: Answer) -> str:
        return report.sections(record, ruling_of(answer.text, record.seats), cut_off=answer.cut_off)

    task = prompt("debate/verdict", **floor, record=record, ranks=record.ranks())
    answer = await chamber.ask(Ask("verdict", request.chair, task, report.VERDICT, in_sections))
    return ruling_of(answer.text, record.seats)


def _names(request: DebateRequest) -> dict[str, str]:
    return {each.seat.id: each.name for each in request.advocates}


def _by_name(failures: Sequence[Failure], request: DebateRequest, when: str = "") -> list[Failure]:
    """A described seat is missed under its description."""
    seats = (each.seat.model_copy(update={"name": _names(request)[each.seat.id] + when}) for each in failures)
    return [failure.model_copy(update={"seat": seat}) for failure, seat in zip(failures, seats, strict=True)]


DEBATE = Format("debate", DebateRequest, debate, terminal="debate", evaluation={})
