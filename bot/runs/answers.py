"""What was said in a run, read back for whatever builds on it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.formats.chamber import Answer
from bot.formats.mentions import without_fact
from bot.formats.summary import SUMMARY, Summary
from bot.store import audit, runs
from bot.store.database import Tx
from bot.store.runs import Run


@dataclass(frozen=True)
class RunAnswers:
    """A run's answers in order, and how it ended. A forgotten run has none."""

    answers: Sequence[Answer]
    summary: Summary | None
    last_word: Answer | None  # the answer that concluded it; None while it is still deliberating
    conclusion: str


async def answers_of(tx: Tx, run: Run) -> RunAnswers:
    steps = [turn.step for turn in await audit.of_run(tx, run.id, "success")]
    saved = await runs.saved(tx, run.id, SUMMARY, "closing", *steps)
    answers = {step: Answer.model_validate(saved[step]) for step in steps if step in saved}
    summary = Summary.of(saved)
    # A run's last message comes a moment before the run is completed.
    ended = run.status == "completed" or "closing" in saved or not run.multi_seat
    if not (answers and ended):
        return RunAnswers(list(answers.values()), summary, None, "")
    last_word = answers[summary.step if summary and summary.step in answers else list(answers)[-1]]
    return RunAnswers(list(answers.values()), summary, last_word, without_fact(run.conclusion or last_word.text))


async def answer_in(tx: Tx, run: Run, message: str | None) -> Answer | None:
    """The answer that one of the run's messages shows, by the message's name."""
    said = await answers_of(tx, run)
    return next((answer for answer in said.answers if run.message(answer.step) == message), None)
