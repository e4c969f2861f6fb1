"""What a memo says. All of it is plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, tzinfo

from bot.core.language import _
from bot.core.markup import plain
from bot.figures.figure import Figure
from bot.formats import wording
from bot.formats.chamber import Answer
from bot.formats.outcome import Option, Outcome, Position
from bot.runs.answers import RunAnswers
from bot.store.decisions import Decision
from bot.store.runs import Run

_BULLET = re.compile(r"^(\d+[.)]|[-•]) +")


@dataclass(frozen=True)
class Memo:
    """The page's parts. An empty one is left out."""

    day: date
    question: str
    decision: str
    reasons: str = ""
    advice: str = ""  # the advisers' reasons, beside a decision's own
    options: Sequence[Option] = ()
    positions: Sequence[Position] = ()
    count_notes: Sequence[str] = ()
    dissent: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    next_steps: Sequence[str] = ()
    recorded: Decision | None = None
    replaced_by: Decision | None = None


def of_verdict(run: Run, outcome: Outcome, answers: Sequence[Answer], zone: tzinfo) -> Memo:
    memo = Memo(
        day=run.created_at.astimezone(zone).date(),
        question=_("Motion: {motion}", motion=outcome.question) if outcome.fate else outcome.question,
        decision=outcome.conclusion,
        reasons=plain(outcome.reasons),
        options=outcome.options,
        positions=outcome.positions,
        count_notes=_count_notes(outcome),
        dissent=wording.dissent(outcome),
        next_steps=outcome.next_steps,
    )
    return _with_figures(memo, outcome, answers)


def of_decision(decision: Decision, said: RunAnswers | None, replaced_by: Decision | None, zone: tzinfo) -> Memo:
    """The founders' record, corrections included, outranks what the board said."""
    memo = Memo(
        day=decision.created_at.astimezone(zone).date(),
        question=decision.topic,
        decision=decision.decision,
        reasons=decision.rationale,
        dissent=_lines(decision.dissent),
        next_steps=_lines(decision.next_steps),
        recorded=decision,
        replaced_by=replaced_by,
    )
    if not (said and said.outcome):
        return memo
    outcome = said.outcome
    advice, notes = plain(outcome.reasons), _count_notes(outcome)
    copied = decision.rationale[:60] in " ".join(advice.split())  # as it is until the minutes are drafted
    memo = replace(
        memo,
        advice="" if copied and decision.rationale else advice,
        question=outcome.question or decision.topic,
        options=outcome.options,
        positions=outcome.positions,
        count_notes=notes,
        dissent=[line for line in memo.dissent if line not in notes],
        next_steps=memo.next_steps or outcome.next_steps,
    )
    return _with_figures(memo, outcome, said.answers)


def _count_notes(outcome: Outcome) -> list[str]:
    return list(filter(None, [wording.result(outcome), *wording.count_notes(outcome)]))


def _with_figures(memo: Memo, outcome: Outcome, answers: Sequence[Answer]) -> Memo:
    """Those that the page itself mentions, each once. The concluding turn's account of one comes first."""
    stances = [each.words for each in memo.positions]
    options = [each.text for each in memo.options]
    page = "\n".join([memo.decision, memo.reasons, memo.advice, *options, *stances, *memo.dissent, *memo.next_steps])
    answers = sorted(answers, key=lambda answer: answer.step != outcome.step)
    figures: dict[str, Figure] = {}
    for answer in answers:
        for figure in answer.figures:
            if re.search(rf"(?<![\d.,]){re.escape(figure.written)}(?![.,]?\d)", page):
                figures.setdefault(figure.written, figure)
    return replace(memo, figures=list(figures.values()))


def _lines(text: str | None) -> list[str]:
    return [_BULLET.sub("", line.strip()) for line in (text or "").splitlines() if line.strip()]
