"""`council eval`: prices the trials, asks before spending, runs those not yet done, and prints the scores."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from bot import app
from bot.commands.catalog import bundled_routes
from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import Refused, UserError, unknown
from bot.core.money import ZERO, dollars
from bot.core.text import count, duration
from bot.evaluation import report
from bot.evaluation.cases import BUNDLED, KINDS, Case, load_cases
from bot.evaluation.library import CaseLibrary, case_library
from bot.evaluation.logbook import Logbook, TrialResult, open_logbook
from bot.evaluation.runner import trial_runner
from bot.evaluation.trials import PLAIN, Trial, contestants, plan
from bot.models.catalog import LOCAL_MODEL
from bot.models.failures import ModelError
from bot.routing.event import Services
from bot.store import ledger
from bot.terminal.keyboard import read_line
from bot.terminal.options import Files
from bot.terminal.startup import load, tell

FAILURES_IN_A_ROW = 5  # with a plain answer among them, the fault is the provider's and not a format's


@dataclass(frozen=True)
class Choices:
    """The command's options."""

    formats: str | None
    cases: int | None
    model: str | None
    local: bool
    yes: bool
    retry: bool
    as_json: bool
    own_set: Path | None
    kinds: str | None


def evaluate(files: Files, choices: Choices) -> int:
    if choices.local and choices.model:
        raise UserError("Choose --local or --model, not both. Another local model is --model local/OWNER/NAME.")
    formats, cases = _formats(choices.formats), _cases(choices)
    settings, config = load(files, model=LOCAL_MODEL if choices.local else choices.model)
    return asyncio.run(_evaluate(settings, config, cases, formats, choices))


def _formats(typed: str | None) -> list[str]:
    known = list(contestants(bundled_routes()))
    if typed is None:
        return known
    names = typed.lower().replace(",", " ").split()
    for name in names or [typed]:
        if name not in (PLAIN, *known):
            raise UserError(unknown("format", name, (PLAIN, *known)))
    return [name for name in known if name in names]


def _cases(choices: Choices) -> list[Case]:
    kinds = (choices.kinds or " ".join(KINDS)).lower().replace(",", " ").split()
    if stray := next((kind for kind in kinds if kind not in KINDS), None):
        raise UserError(unknown("kind", stray, KINDS))
    most, wanted = choices.cases, tuple(KINDS[kind] for kind in kinds)
    cases = [case for case in load_cases(choices.own_set or BUNDLED) if isinstance(case, wanted)]
    if not cases:
        raise UserError("There is no case of those kinds. Leave out --kinds.")
    if most and most > len(cases):
        raise UserError(f"There are {len(cases)} cases. Leave out --cases to run them all.")
    return cases[:most]


async def _evaluate(
    settings: Settings, config: Config, cases: Sequence[Case], formats: Sequence[str], choices: Choices
) -> int:
    async with app.open_services(settings, config) as services:
        model = services.models.get(choices.model) if choices.model else services.models.default()
        with open_logbook(settings.council_home) as logbook:
            async with case_library(services) as library:
                trials = await plan(services, library, cases, formats)
                due = [trial for trial in trials if _is_due(logbook.result_of(trial), choices.retry)]
                earlier = f", of which {len(trials) - len(due)} are done" if len(due) < len(trials) else ""
                tell(f"{count(len(cases), 'case')} on {model.name}: {count(len(trials), 'run')}{earlier}.")
                if due:
                    await _agree(services, due, choices.yes)
                    await services.models.backend(model)  # or the SDK's import would count as a run's time
                    await _sit(services, library, logbook, trials, due)
        results = [(trial, result) for trial in trials if (result := logbook.result_of(trial))]
    show = report.print_json if choices.as_json else report.print_table
    show(model.name, results, "user-written" if choices.own_set else "model-written")
    return int(all(result.failure for _, result in results))


def _is_due(earlier: TrialResult | None, retry: bool) -> bool:
    return not earlier or (retry and bool(earlier.failure))


async def _agree(services: Services, due: Sequence[Trial], yes: bool) -> None:
    """Show the estimate and, unless `yes`, ask whether to spend it. Raises Refused if the answer is no.

    A free model is tried instead, so that a download counts against no seat's time.
    """
    turns = count(sum(len(trial.request.cast()) for trial in due), "turn")
    if not (cost := sum((trial.request.estimate.cost for trial in due), ZERO)):
        tell(f"Estimate: {turns}, free. Waking the model…")
        try:
            return await services.models.ping(services.models.default())
        except ModelError as error:
            raise Refused(services.settings.redact(str(error))) from None
    left = (await services.db.look(ledger.balance, services.settings.council_daily_budget_usd)).left
    tell(f"Estimate: {turns}, about {dollars(cost)}. Today's budget, which the bot shares, has {dollars(left)} free.")
    if cost > left:
        tell("It will stop when that runs short. Raise COUNCIL_DAILY_BUDGET_USD, or go on another day.")
    if not yes:
        tell("Go ahead? [y/N]")
        if (await read_line() or "").lower() not in ("y", "yes"):
            raise Refused("Nothing was spent. Answer y, or add --yes.")
    return None


async def _sit(
    services: Services, library: CaseLibrary, logbook: Logbook, trials: Sequence[Trial], due: Sequence[Trial]
) -> None:
    console, failed = Console(stderr=True, highlight=False, markup=False, emoji=False), list[str]()
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("", total=len(trials), completed=len(trials) - len(due))
            async with trial_runner(services, library, logbook) as runner:
                for number, trial in enumerate(due, len(trials) - len(due) + 1):
                    name = f"{trial.case.id}, {trial.contestant}"
                    progress.update(bar, description=name)
                    result = await runner.sit(trial)
                    progress.advance(bar)
                    if result.failure or not console.is_terminal:  # a log gets lines for a bar
                        outcome = f"failed. {result.failure}" if result.failure else duration(float(result.seconds))
                        console.print(f"{number}/{len(trials)} {name}: {outcome}", soft_wrap=True)
                    failed = [*failed, trial.contestant][-FAILURES_IN_A_ROW:] if result.failure else []
                    if len(failed) == FAILURES_IN_A_ROW and PLAIN in failed and trial is not due[-1]:
                        raise Refused(f"{len(failed)} runs in a row failed. Mend the cause above, then add --retry.")
    except (Refused, asyncio.CancelledError):  # the second is Ctrl-C
        tell(_way_on(logbook, trials))
        raise


def _way_on(logbook: Logbook, trials: Sequence[Trial]) -> str:
    cases = list(dict.fromkeys(trial.case for trial in trials))
    whole = next((cases.index(trial.case) for trial in trials if not logbook.result_of(trial)), len(cases))
    scoring = f" With --cases {whole}, it scores the finished cases." if whole else ""
    return f"Stopped. The same command goes on from here.{scoring}"
