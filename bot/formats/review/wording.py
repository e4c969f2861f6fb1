"""Phrases that the chat's messages and the report share."""

from collections.abc import Iterable

from bot.config.personas import Seat
from bot.core.language import N_, _
from bot.core.posts import literal
from bot.formats.review.findings import Opinion
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.verdicts import GATE, Verdict

NO_SIGN_OFF = N_("This is advice from language models, not a formal sign-off.")


def line(text: str) -> str:
    """Someone else's words as one line of Markdown, safe in a list or a table."""
    return literal(" ".join(text.split()))


def names(lenses: Iterable[Seat]) -> str:
    return ", ".join(lens.name for lens in lenses)


def vote(opinion: Opinion) -> str:
    first = opinion.analysis.verdict
    return opinion.vote if opinion.vote == first else _("{vote} (at first {first})", vote=opinion.vote, first=first)


def grounds(proceedings: Proceedings) -> list[str]:
    """The lines under the verdict: the option chosen, the reason and the score."""
    verdict = proceedings.verdict
    choice = verdict.choice and _(
        "Option {letter}: {option}", letter=verdict.choice, option=line(proceedings.options[verdict.choice])
    )
    return [each for each in (choice, verdict.reason, _gate(verdict)) if each]


def _gate(verdict: Verdict) -> str | None:
    if verdict.score is None:
        return None
    if not verdict.passes_gate:  # 6.96 must not be shown as 7.0
        score = min(verdict.score, GATE - 0.1)
        return _("Score {score:.1f}/10: fails the quality gate of {gate}.", score=score, gate=GATE)
    if verdict.label == "REQUEST_CHANGES":
        return _(
            "Score {score:.1f}/10: passes the quality gate of {gate}, but that does not lift the verdict.",
            score=verdict.score,
            gate=GATE,
        )
    return _("Score {score:.1f}/10: passes the quality gate of {gate}.", score=verdict.score, gate=GATE)
