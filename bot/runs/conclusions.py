"""What a run concluded, read back for its page and its memo."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.core.language import N_, _
from bot.core.markup import plain
from bot.core.posts import literal
from bot.formats.chamber import Answer
from bot.formats.excerpts import headline
from bot.formats.summary import SUMMARY, Summary
from bot.store import audit, runs
from bot.store.database import Row, Tx
from bot.store.runs import Run

# A chair's marks: those that only code reads, and those that stand for a label.
_FOR_CODE = re.compile(r"^[*_ ]*[🗳🧹↩].*\n?", re.MULTILINE)
_LABELS = {"🤝": N_("Agreed: {words}"), "🔄": N_("What would change this: {words}")}


@dataclass(frozen=True)
class Conclusion:
    """A run's summary, with the words and turns behind it. The summary's conclusion is empty until there is one."""

    summary: Summary
    reasons: str  # Markdown: all that was concluded, but for the summary's sentence
    final: Row | None  # the turn whose words those are, unless code wrote them
    turns: Sequence[Row]  # failed ones too
    answers: Mapping[str, Answer]  # by step


async def of(tx: Tx, run: Run) -> Conclusion:
    turns = await audit.of_run(tx, run.id)
    answered = {turn.step: turn for turn in turns if turn.status == "success" and turn.assistant_response}
    saved = await runs.saved(tx, run.id, SUMMARY, *answered)
    answers = {step: Answer.model_validate(saved[step]) for step in answered if step in saved}
    summary = Summary.of(saved) or _in_place_of_a_summary(run, last_step=[*answered][-1] if answered else "")
    final = answered.get(summary.step) if summary.conclusion else None
    if final and final.assistant_response.startswith("{"):
        final = None
    words = _for_people(final.assistant_response) if final else run.conclusion or ""
    return Conclusion(summary, _without(summary.conclusion, words), final, turns, answers)


async def in_brief(tx: Tx, run: Row) -> Summary:
    return Summary.of(await runs.saved(tx, run.id, SUMMARY)) or _in_place_of_a_summary(run)


def _in_place_of_a_summary(run: Run | Row, last_step: str = "") -> Summary:
    """A single answer keeps none, and neither did release 0.1.0, whose debates concluded below their motion."""
    concluded = (
        (run.conclusion or "").rpartition("\n\n**Verdict**\n\n")[2] if run.format == "debate" else run.conclusion
    )
    return Summary(question=run.question, conclusion=headline(concluded or ""), step=last_step)


def _for_people(answer: str) -> str:
    lines = _FOR_CODE.sub("", answer).splitlines()
    return "\n".join(_(_LABELS[line[0]], words=line[1:].strip()) if line[:1] in _LABELS else line for line in lines)


def _without(sentence: str, markdown: str) -> str:
    """The sentence is shown above the rest, so it is taken out of the line that it opens."""
    lines = markdown.splitlines()
    for index, line in enumerate(map(plain, lines[:5])):
        before, found, after = line.partition(sentence or "\n")
        opens = found and not _words(before)
        if opens or _words(line) == _words(sentence):
            lines[index] = literal(after.lstrip(". "))
            break
    return "\n".join(lines).strip()


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)
