"""A council's closing message: the conclusion, and each seat's stance in its own words."""

from collections.abc import Sequence

from bot.core.language import _
from bot.core.markup import plain
from bot.core.posts import literal, paragraphs, quote
from bot.core.text import shorten
from bot.formats.chamber import Answer
from bot.formats.display import unchecked
from bot.formats.excerpts import first_words, headline, within
from bot.formats.stances import MARKS, dissenters, facts_wanted, stance_of, without_overruled
from bot.formats.summary import Position, Summary

MOST_WANTED = 4
QUOTED = 400  # characters of a dissent
BRIEF_WORDS = 150


def summary(question: str, opinions: Sequence[Answer], synthesis: Answer) -> Summary:
    against = dissenters(opinions, synthesis)
    positions = [
        Position(step=each.step, name=each.seat.name, words=_words(each, each in against), dissents=each in against)
        for each in opinions
    ]
    return Summary(
        question=question,
        conclusion=headline(synthesis.text),
        step=synthesis.step,
        positions=positions,
        missing=facts_wanted(opinions)[:MOST_WANTED],
    )


def text(summary: Summary, opinions: Sequence[Answer], synthesis: Answer, *, brief: bool) -> str:
    """With `brief`, the synthesis has had no message of its own, so it opens this one."""
    opening = _in_brief(synthesis) if brief else f"**{literal(summary.conclusion)}**"
    dissent = (
        _("**{name} dissents:**", name=literal(each.name)) + "\n" + quote(literal(each.words))
        for each in summary.positions
        if each.dissents
    )
    return paragraphs(
        opening,
        "\n".join([_("**Where they stand**"), *map(_line, (*opinions, synthesis))]),
        *dissent,
        _wanted(summary.missing),
        _("For a blind vote on the options, use /decide.") if may_differ(summary, opinions) else None,
    )


def may_differ(summary: Summary, opinions: Sequence[Answer]) -> bool:
    """Like marks prove no agreement: on "A, B or C?", each seat may be for another."""
    stances = {(stance_of(each.text).side, stance_of(each.text).course.casefold()) for each in opinions}
    return len(stances) > 1 or any(each.dissents for each in summary.positions)


def _in_brief(synthesis: Answer) -> str:
    prose = without_overruled(synthesis.text).strip()
    prose = prose.removesuffix(stance_of(prose).words) or prose
    return paragraphs(within(prose, BRIEF_WORDS), unchecked(synthesis))


def _words(answer: Answer, dissents: bool) -> str:
    stance = stance_of(answer.text)
    if dissents and stance.words:
        return shorten(plain(stance.words), QUOTED)
    return stance.course or headline(answer.text)


def _line(answer: Answer) -> str:
    stance, name = stance_of(answer.text), literal(answer.seat.name)
    if not stance.side:
        return "▫️ " + _("{name}: no stance given", name=name)
    words = literal(first_words(stance.course or headline(answer.text), 14))
    if stance.confidence is None:
        return f"{MARKS[stance.side]} {name}: {words}"
    sure = _("{name}: {words} ({percent}% sure)", name=name, words=words, percent=stance.confidence)
    return f"{MARKS[stance.side]} {sure}"


def _wanted(facts: Sequence[str]) -> str | None:
    listed = [f"- {literal(first_words(fact, 16))}" for fact in facts]
    return "\n".join([_("**They would like to know.** Reply with any of it:"), *listed]) if facts else None
