"""What a run concluded, read back for its page and its memo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.core.markup import plain
from bot.core.posts import literal
from bot.formats.chamber import Answer
from bot.formats.minutes import gist_of
from bot.formats.summary import SUMMARY, Summary
from bot.store import audit, runs
from bot.store.database import Row, Tx
from bot.store.runs import Run


@dataclass(frozen=True)
class Conclusion:
    """A run's summary, with the words and turns behind it. The summary's conclusion is empty until there is one."""

    summary: Summary
    reasons: str  # Markdown: all that was concluded, but for the summary's sentence
    turns: Sequence[Row]  # failed ones too
    answers: Mapping[str, Answer]  # by step


async def of(tx: Tx, run: Run) -> Conclusion:
    turns = await audit.of_run(tx, run.id)
    steps = [turn.step for turn in turns if turn.status == "success"]
    saved = await runs.saved(tx, run.id, SUMMARY, *steps)
    answers = {step: Answer.model_validate(saved[step]) for step in steps if step in saved}
    summary = _summary(run, saved, last_step=steps[-1] if steps else "")
    # The closing message, with its buttons, comes a moment before the run has its conclusion.
    concluded = answers[summary.step].text if SUMMARY in saved and summary.step in answers else ""
    return Conclusion(summary, _without(summary.conclusion, run.conclusion or concluded), turns, answers)


async def in_brief(tx: Tx, run: Run | Row) -> Summary:
    return _summary(run, await runs.saved(tx, run.id, SUMMARY))


def _summary(run: Run | Row, saved: Mapping[str, Mapping[str, object]], last_step: str = "") -> Summary:
    """A single answer keeps no summary, and neither did release 0.1.0."""
    if summary := Summary.of(saved):
        return summary
    opening = gist_of(run.conclusion)[0] if run.conclusion else ""
    return Summary(question=run.question, conclusion=opening, step=last_step)


def _without(sentence: str, markdown: str) -> str:
    lines = markdown.splitlines()
    for index, line in enumerate(lines if sentence else ()):
        before, found, after = plain(line).partition(sentence)
        if found and not any(map(str.isalnum, before)):
            lines[index] = literal(after.lstrip(". "))
            break
    return "\n".join(lines).strip()
