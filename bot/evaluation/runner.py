"""Takes a trial through the gates and to its end, going on from whatever an earlier try paid for."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from decimal import Decimal

from bot.core.errors import Refused
from bot.evaluation import sandbox
from bot.evaluation.cases import FileCase
from bot.evaluation.library import CaseLibrary
from bot.evaluation.logbook import Logbook, TrialResult
from bot.evaluation.trials import Trial, put
from bot.formats.decide.protocol import SKIP
from bot.formats.outcome import Outcome
from bot.routing.event import Services
from bot.runs import gates, lifecycle
from bot.runs.runner import Runner
from bot.runs.terminals import attending
from bot.store import audit, ledger, runs
from bot.store.database import Row, Tx
from bot.store.runs import Run

NOTHING_TO_ADD = "That is all I know. Decide on the plan as I described it."
KEPT_ASKING = "It kept asking questions and gave no answer."


class TrialRunner:
    """Runs trials in this process, one at a time."""

    def __init__(self, services: Services, library: CaseLibrary, logbook: Logbook, worker: str) -> None:
        self._services, self._db, self._worker = services, services.db, worker
        self._library, self._logbook = library, logbook

    async def sit(self, trial: Trial) -> TrialResult:
        """Run a trial to its end, or resume it, and log the result.

        Raises Refused when money or a cancellation stops it, since that says nothing about the format.
        """
        services = sandbox.sandboxed(self._services, trial.tools)
        run = await self._db.transact(self._reopen, trial) or await self._admit(services, trial)
        self._logbook.note(trial, run.id)
        run = await self._pass(services, run)
        if run.status == "waiting" and run.pause and run.pause.typed:
            reply = SKIP if SKIP in dict(run.pause.options) else NOTHING_TO_ADD
            run = await self._pass(services, await self._db.transact(services.admissions.answer, run, reply))
        if run.status == "cancelled":
            raise Refused(f"Run {run.id} was cancelled.")
        result = await self._db.transact(self._close, run)
        self._logbook.note(trial, run.id, result)
        return result

    async def _admit(self, services: Services, trial: Trial) -> Run:
        if isinstance(trial.case, FileCase):
            kept = await self._library.stock(trial.case.files)
            trial = await put(self._services, trial.case, trial.question, trial.contestant, [kept])
        async with self._db.write() as tx:
            asker = sandbox.EXAMINER.id
            return await services.admissions.admit(tx, trial.place, asker, trial.command, trial.format, trial.request)

    async def _reopen(self, tx: Tx, trial: Trial) -> Run | None:
        """The trial's earlier run, queued again unless it completed, or None if the trial must start afresh.

        An interrupted run was cancelled to free its hold, but still has its checkpoints.
        """
        run_id = self._logbook.run_of(trial)
        run = await runs.get(tx, run_id, lock=True) if run_id else None
        if not run or (run.command, run.question) != (trial.command, trial.request.question):
            return None  # the database is not the one that the logbook knew
        if isinstance(trial.case, FileCase) and run.status != "completed":
            return None  # the files that it refers to are no longer kept
        if run.status == "failed" and run.pause:
            await runs.unsave(tx, run.id, run.pause.retry)
        if await _starved(tx, run):
            return None  # it went on without a seat for want of money, so its later turns are no fair test
        if run.status == "completed":
            return run
        await lifecycle.abandon_turns(tx, run, "interrupted", "The process stopped in mid-turn.")
        await ledger.release(tx, run.id)
        await gates.hold_headroom(tx, run, self._services.settings)
        return await lifecycle.queue(tx, await runs.update(tx, run.id, worker=self._worker))

    async def _pass(self, services: Services, run: Run) -> Run:
        await Runner(services, self._worker).run(run.id, run.ticket)
        return await self._db.look(runs.get, run.id) or run

    async def _close(self, tx: Tx, run: Run) -> TrialResult:
        if cause := await _starved(tx, run):
            raise Refused(cause)
        turns, saved = await audit.of_run(tx, run.id), await runs.saved(tx, run.id)
        causes = [each["cause"] for each in saved.values() if "cause" in each]
        failure = None
        if run.status == "waiting":
            await lifecycle.cancel(tx, run)
            failure = KEPT_ASKING
        elif run.status != "completed":
            failure = causes[-1] if causes else f"See council audit --run {run.id}."
        await sandbox.discard_messages(tx)
        return TrialResult(
            run=run.id,
            answer=saved.get(sandbox.CONCLUSION, {}).get("value", ""),
            choice=_choice(Outcome.of(saved)) if run.multi_seat else "",
            failure=failure,
            failed_turns=len(causes),
            cost_usd=await audit.cost_of(tx, run.id),
            seconds=_busy_seconds(turns),
        )


@asynccontextmanager
async def trial_runner(services: Services, library: CaseLibrary, logbook: Logbook) -> AsyncIterator[TrialRunner]:
    try:
        async with attending(services) as worker:
            yield TrialRunner(services, library, logbook, worker)
    finally:
        await services.db.transact(sandbox.discard_messages)


def _choice(outcome: Outcome | None) -> str:
    return next((each.text for each in outcome.options if each.chosen), outcome.conclusion) if outcome else ""


async def _starved(tx: Tx, run: Run) -> str | None:
    """Why a turn could not be paid for, if one could not."""
    saved = (await runs.saved(tx, run.id)).values()
    return next((str(each["cause"]) for each in saved if each.get("status") == "budget_exceeded"), None)


def _busy_seconds(turns: Sequence[Row]) -> Decimal:
    """The time during which some turn was under way, so that a night's interruption does not count."""
    total = reached = 0.0
    for start, length in sorted((turn.invoked_at.timestamp(), (turn.duration_ms or 0) / 1000) for turn in turns):
        total += max(0.0, start + length - max(start, reached))
        reached = max(reached, start + length)
    return round(Decimal(total), 3)
