"""The frame, the missing facts, the ballots, the count and the verdict."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import Post, literal, paragraphs
from bot.formats import dropped_figures, wording
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Format, Question, Request, split
from bot.formats.council import CouncilRequest, council
from bot.formats.decide import card
from bot.formats.decide.ballots import ballot_in, lettered, prose_of, rotations, shuffled
from bot.formats.decide.count import Count, Vote
from bot.formats.decide.founders import Picks, hear_founders, with_founders, without_crux
from bot.formats.decide.frame import Frame
from bot.formats.decide.outcome import FRAME, outcome_of
from bot.formats.display import absences, close, reasoning_buttons
from bot.formats.prompting import prompt
from bot.formats.speeches import mark_on
from bot.formats.stated_facts import Mentioned

QUORUM = 2
TYPICAL_SEATS = 4
SKIP = "skip"


class DecideRequest(Request):
    """A choice, and everyone whom its frame may seat."""

    chair: Seat
    specialists: Sequence[Seat]  # the default council, which fills empty seats and takes what is no choice
    others: Sequence[Seat]
    fitting: Sequence[str] = ()  # ids that the question calls for, to take the seats that the frame leaves empty
    parallel: bool = False  # how that council is heard
    brief: bool = False  # and shown
    together: bool = False  # the founders pick before the advisers vote

    @property
    def framer(self) -> Seat:
        """The chair without its brief, which tells it to take a side."""
        return self.chair.without_tools().model_copy(update={"brief": "For this turn you are only the board's clerk."})

    def cast(self) -> Sequence[Seat]:
        return [self.framer, *self.specialists[:TYPICAL_SEATS], self.chair]

    def outline(self) -> str:
        plan = _("One adviser sits for each option (four, if there are only two), chosen from:")
        roll = (f"- {literal(seat.title)}: {literal(seat.model)}" for seat in (*self.specialists, *self.others))
        return "\n".join([plan, *roll])


async def decide(chamber: Chamber, request: DecideRequest) -> str:
    frame = await _frame(chamber, request)
    if not frame.is_a_choice:
        return await _hand_to_the_council(chamber, request)
    if frame.missing:
        frame = await _ask_for_missing(chamber, frame)
    picks = await hear_founders(chamber, frame) if request.together else Picks()
    count = await _vote(chamber, request, frame, picks)
    said = await _verdict(chamber, request, frame, count, picks)
    verdict = without_crux(said) if request.together else said

    answers = [*(vote.answer for vote in count.votes), *count.unreadable, verdict]
    outcome = with_founders(outcome_of(frame, request.framer.name, count, verdict), frame, picks, said)
    await close(chamber, card.text(outcome), outcome, more=reasoning_buttons(chamber, answers), answer=True)
    return prose_of(verdict.text) or literal(outcome.conclusion)


async def _frame(chamber: Chamber, request: DecideRequest) -> Frame:
    task = prompt("decide/frame", question=request.question, advisers=[*request.specialists, *request.others])

    def objection(frame: Frame) -> str | None:
        return dropped_figures.objection(request.question, frame.words) if frame.is_a_choice else None

    ask = Ask(FRAME, request.framer, task, shape=Frame, objection=objection)
    frame = (await chamber.ask(ask, _("Framing the choice"))).read(Frame)
    known = dropped_figures.with_dropped(request.question, frame.words, frame.facts)
    return frame.model_copy(update={"facts": known, "options": shuffled(frame.options, chamber.run_id)})


async def _hand_to_the_council(chamber: Chamber, request: DecideRequest) -> str:
    await chamber.show("no-choice", Post(text=_("There is nothing to choose between, so this goes to /council.")))
    shared = {name: value for name, value in request if name in CouncilRequest.model_fields}
    return await council(chamber, CouncilRequest(**shared))


async def _ask_for_missing(chamber: Chamber, frame: Frame) -> Frame:
    asked = "\n".join(f"- {literal(question)}" for question in frame.missing)
    text = paragraphs(_("**This could change the answer.** Reply with what you know:"), asked)
    question = Question(text, {SKIP: _("Go on without")}, hint=_("Your answer"), about=" ".join(frame.missing))
    reply = await chamber.wait("missing", question)
    if reply == SKIP:
        return frame
    answered = f"{' '.join(frame.missing)} → {reply}"
    await chamber.keep("#facts", Mentioned(text=answered))
    return frame.model_copy(update={"facts": [*frame.facts, answered], "missing": []})


async def _vote(chamber: Chamber, request: DecideRequest, frame: Frame, picks: Picks) -> Count:
    orders, asks = {}, []
    for seat, order in zip(_bench(request, frame), rotations(frame.options), strict=False):
        step = f"ballot/{seat.id}"
        task = prompt("decide/ballot", frame=frame, options=lettered(order), reasons=picks.reasons(frame.options))
        asks.append(Ask(step, seat, task, blind=True, findings=partial(_choice, order)))
        orders[step] = order
    answers, absent = split(await chamber.ask_all(asks, _("Blind ballots")))

    ballots = [(answer, ballot_in(answer.text, orders[answer.step])) for answer in answers]
    votes = [Vote(answer, ballot) for answer, ballot in ballots if ballot]
    count = Count(frame.options, votes, [answer for answer, ballot in ballots if not ballot], absent)
    if len(votes) < QUORUM:
        heading = _("**No verdict:** it takes two ballots that can be counted.")
        spoilt = (f"⚠️ {literal(wording.sentence(mark_on(each, 'unreadable')))}" for each in count.unreadable)
        text = paragraphs(heading, absences(absent), "\n".join(spoilt), _("Resume asks only those seats again."))
        raise Aborted(text, [*absent, *count.unreadable])
    return count


async def _verdict(chamber: Chamber, request: DecideRequest, frame: Frame, count: Count, picks: Picks) -> Answer:
    task = prompt(
        "decide/verdict",
        frame=frame,
        options=lettered(frame.options),
        count=count,
        track_record=request.evidence.track_record,
        reasons=picks.reasons(frame.options),
        disputed=picks.disputed(frame.options),
    )
    findings = partial(_choice, frame.options)
    ask = Ask("verdict", request.chair, task, blind=True, calls=4, audit={"winner": count.winner}, findings=findings)
    return await chamber.ask(ask, _("The verdict"))


def _bench(request: DecideRequest, frame: Frame) -> list[Seat]:
    """The seats in order of preference: those that the frame names by id or role, the fitting ones, then the rest."""
    seats = {seat.id: seat for seat in (*request.specialists, *request.others)}
    ids = {seat.role.lower(): seat.id for seat in seats.values()} | {each: each for each in seats}
    wanted = (ids.get(name.lower().strip("@ ")) for name in frame.advisers)
    return [seats[each] for each in dict.fromkeys([*wanted, *request.fitting, *seats]) if each in seats]


def _choice(options: Sequence[str], answer: Answer) -> dict[str, Any]:
    ballot = ballot_in(answer.text, options)
    return {"choice": ballot.choice if ballot else None}


DECIDE = Format("decide", DecideRequest, decide, terminal="decide", evaluation={})
