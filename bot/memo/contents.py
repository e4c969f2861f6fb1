"""What a memo says. All of it is plain text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, tzinfo

from bot.core.language import _
from bot.core.markup import plain
from bot.figures.check import Figure
from bot.formats.summary import Option, Position
from bot.runs.conclusions import Conclusion
from bot.store.decisions import Decision
from bot.store.runs import Run

_BULLET = re.compile(r"^(\d+[.)]|[-•]) +")
_NUMBERED_LIST = re.compile(r"(?:^.{0,30}:\n+)?((?:^\d+\. .*\n(?: .*\n)*\n*)+)", re.MULTILINE)  # with its label
_VOTE = re.compile(r"\n\W*[🟢🔴🟡⚪].*\Z")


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
    dissent: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    next_steps: Sequence[str] = ()
    recorded: Decision | None = None
    replaced_by: Decision | None = None


def of_verdict(run: Run, conclusion: Conclusion, zone: tzinfo) -> Memo:
    summary = conclusion.summary
    reasons, next_steps = _reasons_and_steps(conclusion.reasons)
    memo = Memo(
        day=run.created_at.astimezone(zone).date(),
        question=_("Motion: {motion}", motion=summary.question) if run.format == "debate" else summary.question,
        decision=summary.conclusion,
        reasons=reasons,
        options=summary.options,
        positions=summary.positions,
        dissent=[f"{each.name}: {each.words}" for each in summary.positions if each.dissents],
        next_steps=next_steps,
    )
    return _with_figures(memo, conclusion)


def of_decision(decision: Decision, conclusion: Conclusion | None, replaced_by: Decision | None, zone: tzinfo) -> Memo:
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
    if not conclusion:
        return memo
    summary = conclusion.summary
    advice, next_steps = _reasons_and_steps(conclusion.reasons)
    copied = decision.rationale[:60] in " ".join(advice.split())  # as it is until the minutes are drafted
    memo = replace(
        memo,
        advice="" if copied and decision.rationale else advice,
        question=summary.question or decision.topic,
        options=summary.options,
        positions=summary.positions,
        next_steps=memo.next_steps or next_steps,
    )
    return _with_figures(memo, conclusion)


def _reasons_and_steps(markdown: str) -> tuple[str, list[str]]:
    """A chair gives its next steps as its last numbered list, and ends with a vote that the count shows anyway."""
    text = _VOTE.sub("", "\n" + plain(markdown)).strip() + "\n"
    if not (lists := list(_NUMBERED_LIST.finditer(text))):
        return text.strip(), []
    listed = lists[-1]
    steps = re.split(r"(?m)^\d+\. ", listed[1])[1:]
    return (text[: listed.start()] + text[listed.end() :]).strip(), [step.strip() for step in steps]


def _with_figures(memo: Memo, conclusion: Conclusion) -> Memo:
    """Those that the page itself mentions, each once. The concluding turn's account of one comes first."""
    stances = [each.words for each in memo.positions]
    options = [each.text for each in memo.options]
    page = "\n".join([memo.decision, memo.reasons, memo.advice, *options, *stances, *memo.dissent, *memo.next_steps])
    answers = sorted(conclusion.answers.values(), key=lambda answer: answer.step != conclusion.summary.step)
    figures: dict[str, Figure] = {}
    for answer in answers:
        for figure in answer.figures:
            if re.search(rf"(?<![\d.,]){re.escape(figure.written)}(?![.,]?\d)", page):
                figures.setdefault(figure.written, figure)
    return replace(memo, figures=list(figures.values()))


def _lines(text: str | None) -> list[str]:
    return [_BULLET.sub("", line.strip()) for line in (text or "").splitlines() if line.strip()]
