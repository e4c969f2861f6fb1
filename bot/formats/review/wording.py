"""Phrases that the chat's messages and the report share."""

from collections.abc import Iterable

from bot.config.personas import Seat
from bot.core.posts import literal
from bot.formats.review.findings import Opinion
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.verdicts import GATE, Verdict

NO_SIGN_OFF = "This is advice from language models, not a formal sign-off."


def line(text: str) -> str:
    """Someone else's words as one line of Markdown, safe in a list or a table."""
    return literal(" ".join(text.split()))


def names(lenses: Iterable[Seat]) -> str:
    return ", ".join(lens.name for lens in lenses)


def vote(opinion: Opinion) -> str:
    first = opinion.analysis.verdict
    return opinion.vote if opinion.vote == first else f"{opinion.vote} (at first {first})"


def grounds(proceedings: Proceedings) -> list[str]:
    """The lines under the verdict."""
    verdict = proceedings.verdict
    choice = verdict.choice and f"Option {verdict.choice}: {line(proceedings.options[verdict.choice])}"
    return [each for each in (choice, f"{verdict.reason}.", _gate(verdict)) if each]


def _gate(verdict: Verdict) -> str | None:
    if verdict.score is None:
        return None
    if not verdict.passes_gate:  # 6.96 must not be shown as 7.0
        return f"Score {min(verdict.score, GATE - 0.1):.1f}/10: fails the quality gate of {GATE}."
    but = ", but that does not lift the verdict" if verdict.label == "REQUEST_CHANGES" else ""
    return f"Score {verdict.score:.1f}/10: passes the quality gate of {GATE}{but}."
