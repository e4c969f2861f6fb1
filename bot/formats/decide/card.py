"""The one message that a founder reads. The count and the dissent are code's, whatever the chair wrote."""

from collections.abc import Sequence

from bot.core.language import _
from bot.core.posts import literal, paragraphs, quote
from bot.formats.chamber import Answer
from bot.formats.decide.ballots import ballot_in, prose_of
from bot.formats.decide.count import Count
from bot.formats.decide.frame import Frame
from bot.formats.display import unchecked
from bot.formats.excerpts import first_words, headline, within
from bot.formats.summary import Option, Position, Summary

WORDS = 240  # with the footer, a card stays under 250


def summary(frame: Frame, count: Count, verdict: Answer) -> Summary:
    ballot = ballot_in(verdict.text, frame.options)
    chosen = ballot.choice if ballot else count.winner
    positions = [
        Position(
            step=vote.answer.step,
            name=vote.answer.seat.name,
            words=headline(vote.reasons) or vote.ballot.choice,
            dissents=chosen not in (None, vote.ballot.choice),
            ranking=vote.ballot.ranking,
        )
        for vote in count.votes
    ]
    options = [Option(text=each, backers=count.backers(each), chosen=each == chosen) for each in frame.options]
    return Summary(
        question=frame.question,
        conclusion=headline(prose_of(verdict.text)) or chosen or _("The board is split."),
        step=verdict.step,
        positions=positions,
        options=sorted(options, key=lambda option: (not option.chosen, -len(option.backers))),
    )


def conclusion(summary: Summary, verdict: Answer) -> str:
    return prose_of(verdict.text) or literal(summary.conclusion)


def text(summary: Summary, count: Count, verdict: Answer) -> str:
    """The chair's prose gets the words that the count leaves. All of it is behind its button."""
    counted = paragraphs(
        "\n".join([f"**{literal(first_words(summary.question, 25))}**", *map(_option, summary.options)]),
        _note(summary, count, verdict),
        _dissent(summary.positions),
        spoilt(count),
        _absent(count),
        unchecked(verdict),
    )
    return paragraphs(within(conclusion(summary, verdict), WORDS - len(counted.split())), counted)


def spoilt(count: Count) -> str:
    names = literal(", ".join(answer.seat.name for answer in count.unreadable))
    return _("⚠️ Not counted, since the ballot could not be read: {names}.", names=names) if names else ""


def _absent(count: Count) -> str:
    names = literal(", ".join(failure.seat.name for failure in count.absent))
    return _("⚠️ Not counted, since no answer came: {names}.", names=names) if names else ""


def _option(option: Option) -> str:
    backers = ", ".join(option.backers) or _("nobody")
    return f"{'✅' if option.chosen else '▫️'} {literal(first_words(option.text, 10))}: {literal(backers)}"


def _note(summary: Summary, count: Count, verdict: Answer) -> str:
    chosen = next((option.text for option in summary.options if option.chosen), None)
    chair = literal(verdict.seat.name)
    if not count.winner and chosen:
        return _("The board was split, so this is {chair}'s own call.", chair=chair)
    if not count.winner:
        return _("The board was split, and {chair} cast no vote that could be read.", chair=chair)
    winner = literal(first_words(count.winner, 10))
    if chosen != count.winner:
        return _("{chair} went against the board, which chose “{option}”.", chair=chair, option=winner)
    if not ballot_in(verdict.text, count.options):
        return _("The tick is the board's count: {chair} cast no vote that could be read.", chair=chair)
    return ""


def _dissent(positions: Sequence[Position]) -> str:
    lines = (f"**{literal(each.name)}:** {literal(first_words(each.words, 12))}" for each in positions if each.dissents)
    return quote("\n".join(lines))
