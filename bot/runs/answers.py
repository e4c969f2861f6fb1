"""What was said in a run and how it ended, read back for whatever shows it or builds on it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.formats.chamber import Answer
from bot.formats.outcome import OUTCOME, Outcome
from bot.formats.stated_facts import without_fact
from bot.store import audit, runs
from bot.store.database import Tx
from bot.store.runs import Run


@dataclass(frozen=True)
class RunAnswers:
    """A run's answers in order, and how it ended. A forgotten run has none."""

    answers: Sequence[Answer]
    outcome: Outcome | None  # None while it is still deliberating
    last_word: Answer | None  # the answer that concluded it
    conclusion: str  # in full, as a later turn is told it


async def answers_of(tx: Tx, run: Run) -> RunAnswers:
    steps = [turn.step for turn in await audit.of_run(tx, run.id, "success")]
    saved = await runs.saved(tx, run.id, OUTCOME, *steps)
    answers = {step: Answer.model_validate(saved[step]) for step in steps if step in saved}
    outcome = Outcome.of(saved)
    if not answers or (run.multi_seat and not outcome and run.status != "completed"):
        return RunAnswers(list(answers.values()), outcome, None, "")
    last_word = answers[outcome.step if outcome and outcome.step in answers else list(answers)[-1]]
    return RunAnswers(list(answers.values()), outcome, last_word, without_fact(run.conclusion or last_word.text))


async def outcomes_of(tx: Tx, run_ids: Collection[int]) -> dict[int, Outcome]:
    """The outcomes of those runs that have one, by run id."""
    stored = await runs.saved_by_each(tx, run_ids, OUTCOME)
    return {run_id: Outcome.model_validate(saved["value"]) for run_id, saved in stored.items()}


async def answer_in(tx: Tx, run: Run, message: str | None) -> Answer | None:
    """The answer that one of the run's messages shows, by the message's name."""
    said = await answers_of(tx, run)
    return next((answer for answer in said.answers if run.message(answer.step) == message), None)
