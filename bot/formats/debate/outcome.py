"""A debate's outcome: what became of the motion, and where each seat ended."""

from collections.abc import Iterator

from bot.core.language import _
from bot.core.posts import literal, paragraphs
from bot.formats.chamber import Answer
from bot.formats.debate.motion import Framing
from bot.formats.debate.record import Case, CrossReview, Judgement, Record
from bot.formats.display import bullets
from bot.formats.excerpts import reason_in
from bot.formats.outcome import Mark, Outcome, Position, Speech
from bot.formats.speeches import marks_of, speech_of
from bot.formats.stances import OPPOSITES
from bot.formats.verdict import headline, verdict_in


def outcome_of(framing: Framing, record: Record, judgement: Judgement, verdict: Answer) -> Outcome:
    said = verdict_in(judgement.verdict)
    agreed = judgement.consensus and _("Agreed: {words}", words=judgement.consensus)
    would_change = judgement.would_change and _("What would change this: {words}", words=judgement.would_change)
    return Outcome(
        question=framing.motion,
        conclusion=said.conclusion or _("The chair gave no verdict."),
        reasons=paragraphs(said.reasons, agreed, would_change),
        next_steps=said.next_steps,
        step=verdict.step,
        choice={"for": framing.motion, "against": framing.alternative}.get(judgement.side or "", ""),
        fate=judgement.side or "",
        positions=[_position(record, case, judgement) for case in record.positions],
        speeches=[
            Speech(step="motion", name=verdict.seat.name, text=_framing(framing)),
            *(Speech(step=f"position/{case.seat}", name=case.name, text=case.text) for case in record.positions),
            *(_speech(record, seat, review) for seat, review in record.reviews.items()),
            speech_of(verdict, paragraphs(judgement.verdict, agreed, would_change)),
        ],
        marks=[*_on_reviews(record), *marks_of([*record.answers, verdict], record.absent)],
    )


def _framing(framing: Framing) -> str:
    rivals, known = bullets(_("Other options"), framing.rivals), bullets(_("What is known"), framing.facts)
    return paragraphs(literal(framing.motion), rivals, known)


def _position(record: Record, case: Case, judgement: Judgement) -> Position:
    last = record.last_word(case)
    words = headline(last.claim or last.text)
    dissents = last.side is not None and last.side == OPPOSITES.get(judgement.side or "")
    # What a seat argued before it changed sides is no reason for where it ended.
    reason = reason_in(case.text, headline(case.claim or case.text)) if case.side == last.side else ""
    return Position(
        step=f"position/{case.seat}",
        name=case.name,
        vote=last.side or "no side",
        first_vote=case.side if case.side and case.side != last.side else "",
        words=words,
        rank=record.ranks().get(case.seat),
        dissent=f"{words} {reason}".strip() if dissents else "",
    )


def _speech(record: Record, seat: str, review: CrossReview) -> Speech:
    target = review.target and _("**Against {name}**", name=literal(record.name(review.target)))
    text = paragraphs(
        target,
        review.quote and f"> “{review.quote}”",
        review.rebuttal,
        review.concession and _("**Concedes:** {words}", words=review.concession),
        review.claim and _("**Last word:** {words}", words=review.claim),
    )
    ranking = [record.name(each) for each in review.ranking or ()]
    return Speech(step=f"review/{seat}", name=record.name(seat), text=text or review.text, ranking=ranking)


def _on_reviews(record: Record) -> Iterator[Mark]:
    for seat, review in record.reviews.items():
        step, name = f"review/{seat}", record.name(seat)
        if not review.ranking:
            yield Mark(kind="unranked", step=step, name=name)
        if review.quote and not review.verified:
            yield Mark(kind="unverified_quote", step=step, name=name, subject=review.quote)
        elif not review.verified:
            yield Mark(kind="unquoted", step=step, name=name, subject=headline(review.rebuttal))
