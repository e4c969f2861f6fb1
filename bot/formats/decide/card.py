"""The one message that a founder reads. The count and the dissent are code's, whatever the chair wrote."""

from bot.core.language import _
from bot.core.posts import literal, paragraphs, quote
from bot.formats import wording
from bot.formats.display import caveats, verdict_within
from bot.formats.excerpts import first_words
from bot.formats.outcome import Option, Outcome

WORDS = 240  # with the footer, a card stays under 250
REASON_WORDS = 30  # of one dissent
DISSENT_WORDS = 72  # of them all


def text(outcome: Outcome) -> str:
    """Write the card, cutting the chair's prose to the words that the count leaves. A button shows all of it."""
    counted = paragraphs(
        "\n".join([f"**{literal(first_words(outcome.question, 25))}**", *map(_option, outcome.options)]),
        outcome.crux and f"⚖️ {literal(first_words(wording.crux(outcome), 45))}",
        _dissent(outcome),
        caveats(outcome),
    )
    return paragraphs(verdict_within(outcome, WORDS - len(counted.split())), counted)


def _option(option: Option) -> str:
    backers = wording.backers(option) or _("nobody")
    return f"{'✅' if option.chosen else '▫️'} {literal(first_words(option.text, 10))}: {literal(backers)}"


def _dissent(outcome: Outcome) -> str:
    most = min(REASON_WORDS, DISSENT_WORDS // max(len(outcome.dissenters), 1))
    lines = (f"**{literal(each.name)}:** {literal(first_words(each.dissent, most))}" for each in outcome.dissenters)
    return quote("\n".join(lines))
