"""A vote's outcome: the count by code, and the chair's verdict beside it."""

from collections.abc import Iterator

from bot.core.language import _
from bot.core.posts import literal, paragraphs
from bot.formats.chamber import Answer
from bot.formats.decide.ballots import Ballot, ballot_in, prose_of
from bot.formats.decide.count import Count, Vote
from bot.formats.decide.frame import Frame
from bot.formats.display import bullets
from bot.formats.excerpts import option_urged_instead, reason_in
from bot.formats.outcome import Mark, Option, Outcome, Position, Speech
from bot.formats.speeches import mark_on, marks_of, speech_of
from bot.formats.verdict import verdict_in

FRAME = "frame"


def outcome_of(frame: Frame, framer: str, count: Count, verdict: Answer) -> Outcome:
    ballot = ballot_in(verdict.text, frame.options)
    chosen = (ballot.choice if ballot else count.winner) or ""
    said = verdict_in(prose_of(verdict.text))
    options = [Option(text=each, backers=count.backers(each), chosen=each == chosen) for each in frame.options]
    answers = [*(vote.answer for vote in count.votes), *count.unreadable, verdict]
    return Outcome(
        question=frame.question,
        conclusion=said.conclusion or chosen or _("The board is split."),
        reasons=said.reasons,
        next_steps=said.next_steps,
        step=verdict.step,
        choice=chosen,
        options=sorted(options, key=lambda option: (not option.chosen, -len(option.backers))),
        positions=[_position(vote, chosen) for vote in count.votes],
        speeches=[
            Speech(step=FRAME, name=framer, text=_framing(frame)),
            *(_speech(vote.answer, vote.ballot) for vote in count.votes),
            *(_speech(answer, None) for answer in count.unreadable),
            _speech(verdict, ballot),
        ],
        marks=[
            *_on_the_verdict(count, verdict, ballot, said.conclusion),
            *(mark_on(answer, "unreadable") for answer in count.unreadable),
            *marks_of(answers, count.absent),
        ],
    )


def _position(vote: Vote, chosen: str) -> Position:
    reason = reason_in(vote.reasons, vote.ballot.choice)
    dissents = chosen not in ("", vote.ballot.choice)
    return Position(
        step=vote.answer.step,
        name=vote.answer.seat.name,
        vote=vote.ballot.choice,
        words=reason,
        confidence=vote.ballot.confidence,
        dissent=(reason or _("No reason was given.")) if dissents else "",
    )


def _speech(answer: Answer, ballot: Ballot | None) -> Speech:
    return speech_of(answer, prose_of(answer.text)).model_copy(update={"ranking": ballot.ranking if ballot else ()})


def _framing(frame: Frame) -> str:
    return paragraphs(
        literal(frame.question), bullets(_("Options"), frame.options), bullets(_("What is known"), frame.facts)
    )


def _on_the_verdict(count: Count, verdict: Answer, ballot: Ballot | None, conclusion: str) -> Iterator[Mark]:
    """Yield a mark wherever the count, the chair's ballot and the chair's words differ."""
    if not count.winner:
        yield mark_on(verdict, "split", ballot.choice if ballot else "")
    elif not ballot:
        yield mark_on(verdict, "chair_unread")
    elif ballot.choice != count.winner:
        yield mark_on(verdict, "overruled", count.winner)
    chosen = ballot.choice if ballot else count.winner
    if chosen and (other := option_urged_instead(conclusion, chosen, count.options)):
        yield mark_on(verdict, "contradicted", other, chosen)
