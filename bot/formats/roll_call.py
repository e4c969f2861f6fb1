"""A council's outcome, and its closing message: the conclusion, and each seat's stance in its own words."""

from collections.abc import Sequence

from bot.core.language import _
from bot.core.posts import literal, paragraphs, quote
from bot.core.text import shorten
from bot.formats.chamber import Answer
from bot.formats.display import caveats, verdict_within
from bot.formats.excerpts import first_words, reason_in
from bot.formats.outcome import Outcome, Position
from bot.formats.sentences import plain_line
from bot.formats.speeches import marks_of, speech_of
from bot.formats.stances import MARKS, dissenters, facts_wanted, stance_of, without_overruled, without_stance
from bot.formats.verdict import headline, verdict_in

MOST_WANTED = 4
QUOTED = 400  # characters of a dissenter's last line
BRIEF_WORDS = 150


def outcome_of(question: str, opinions: Sequence[Answer], synthesis: Answer) -> Outcome:
    against, prose = dissenters(opinions, synthesis), without_overruled(synthesis.text)
    return Outcome(
        question=question,
        **verdict_in(without_stance(prose) or prose)._asdict(),
        step=synthesis.step,
        positions=[position_of(each, dissents=each in against) for each in opinions],
        chair=position_of(synthesis),
        speeches=[*map(speech_of, opinions), speech_of(synthesis, prose)],
        marks=marks_of([*opinions, synthesis]),
        missing=facts_wanted(opinions)[:MOST_WANTED],
    )


def position_of(answer: Answer, *, dissents: bool = False) -> Position:
    stance = stance_of(answer.text)
    words = stance.course or headline(answer.text)
    reason, last_line = reason_in(without_stance(answer.text), stance.course), shorten(plain_line(stance.words), QUOTED)
    dissent = f"{reason} ({last_line})" if reason and last_line else reason or last_line or words
    return Position(
        step=answer.step,
        name=answer.seat.name,
        vote=stance.side or "",
        words=words,
        confidence=stance.confidence,
        dissent=dissent if dissents else "",
    )


def text(outcome: Outcome, *, brief: bool) -> str:
    """Write the closing message. With `brief`, it opens with the synthesis, which has had no message of its own."""
    dissent = (
        _("**{name} dissents:**", name=literal(each.name)) + "\n" + quote(literal(each.dissent))
        for each in outcome.dissenters
    )
    return paragraphs(
        verdict_within(outcome, BRIEF_WORDS) if brief else f"**{literal(outcome.conclusion)}**",
        "\n".join([_("**Where they stand**"), *map(_line, filter(None, (*outcome.positions, outcome.chair)))]),
        *dissent,
        caveats(outcome),
        _wanted(outcome.missing),
        _("For a blind vote on the options, use /decide.") if may_differ(outcome) else None,
    )


def may_differ(outcome: Outcome) -> bool:
    """Whether the seats may disagree. The same mark proves nothing: on "A, B or C?", each may be for another."""
    stances = {(each.vote, each.vote and each.words.casefold()) for each in outcome.positions}
    return len(stances) > 1 or bool(outcome.dissenters)


def _line(position: Position) -> str:
    name = literal(position.name)
    if not position.vote:
        return "▫️ " + _("{name}: no stance given", name=name)
    words = literal(first_words(position.words, 14))
    if position.confidence is None:
        return f"{MARKS[position.vote]} {name}: {words}"
    sure = _("{name}: {words} ({percent}% sure)", name=name, words=words, percent=position.confidence)
    return f"{MARKS[position.vote]} {sure}"


def _wanted(facts: Sequence[str]) -> str | None:
    listed = [f"- {literal(first_words(fact, 16))}" for fact in facts]
    return "\n".join([_("**They would like to know.** Reply with any of it:"), *listed]) if facts else None
