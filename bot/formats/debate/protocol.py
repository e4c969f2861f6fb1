"""The motion, a blind round, an anonymous cross-review, the verdict."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from bot.core.language import N_, _
from bot.core.posts import literal, paragraphs
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, Format, Question, split
from bot.formats.debate import report
from bot.formats.debate.anonymity import anonymous, paper_for
from bot.formats.debate.grill import interview
from bot.formats.debate.motion import Framing, all_told, clarify, frame
from bot.formats.debate.outcome import outcome_of
from bot.formats.debate.reading import case_of, judgement_of, review_of
from bot.formats.debate.record import Record
from bot.formats.debate.request import DebateRequest
from bot.formats.display import absences, close
from bot.formats.prompting import prompt

QUORUM = 2

Result = TypeVar("Result", Answer, Failure)


async def debate(chamber: Chamber, request: DebateRequest) -> str:
    framing = await _find_motion(chamber, request)
    await chamber.show("opening", report.opening(request, framing.motion))
    record = await _hear_positions(chamber, request, framing)
    if not request.quick:
        record = await _cross_review(chamber, request, framing, record)
    verdict = await _rule(chamber, request, framing, record)
    judgement = judgement_of(verdict.text, record.seats)
    outcome = outcome_of(framing, record, judgement, verdict)
    await close(chamber, report.closing(outcome), outcome)
    motion = _("Motion: {motion}", motion=literal(framing.motion))
    return paragraphs(motion, _(report.VERDICT), report.sections(record, judgement))


async def _find_motion(chamber: Chamber, request: DebateRequest) -> Framing:
    """Frame the motion, asking the founder for more if need be. Only these turns see the founder's words."""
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
    return Record(
        [case_of(answer, names[answer.seat.id]) for answer in answers], {}, absent, _by_name(answers, request)
    )


async def _cross_review(chamber: Chamber, request: DebateRequest, framing: Framing, record: Record) -> Record:
    texts = {position.seat: anonymous(position.text, request.advocates) for position in record.positions}
    papers = {seat: paper_for(seat, texts, chamber.run_id) for seat in texts}
    asks = []
    for seat in (each.seat for each in request.advocates if each.seat.id in papers):
        paper = papers[seat.id]
        task = prompt("debate/review", framing=framing, positions=paper.texts, own=paper.own)
        asks.append(Ask(f"review/{seat.id}", seat, task, blind=True, audit={"letters": paper.seats}))
    answers, failures = split(await chamber.ask_all(asks, _("Round 2")))
    reviews = {answer.seat.id: review_of(answer, papers[answer.seat.id], _names(request)) for answer in answers}
    absent = [*record.absent, *_by_name(failures, request, N_("{name} (round 2)"))]
    record = replace(record, reviews=reviews, absent=absent, answers=[*record.answers, *_by_name(answers, request)])
    if reviews:
        await chamber.show("clashes", report.clashes(record))
    return record


async def _rule(chamber: Chamber, request: DebateRequest, framing: Framing, record: Record) -> Answer:
    def in_sections(answer: Answer) -> str:
        return report.sections(record, judgement_of(answer.text, record.seats), cut_off=answer.cut_off)

    task = prompt("debate/verdict", framing=framing, record=record, ranks=record.ranks())
    return await chamber.ask(Ask("verdict", request.chair, task, _(report.VERDICT), in_sections, blind=True))


def _names(request: DebateRequest) -> dict[str, str]:
    return {each.seat.id: each.name for each in request.advocates}


def _by_name(results: Sequence[Result], request: DebateRequest, label: str = "{name}") -> list[Result]:
    """Rename each result's seat as its advocate, so that a seat that was given an angle goes by that angle."""
    seats = (each.seat.model_copy(update={"name": _(label, name=_names(request)[each.seat.id])}) for each in results)
    return [result.model_copy(update={"seat": seat}) for result, seat in zip(results, seats, strict=True)]


DEBATE = Format("debate", DebateRequest, debate, terminal="debate", evaluation={})
