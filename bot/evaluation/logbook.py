"""Which run each trial became and how it ended, in a file, so that an evaluation can go on where it stopped."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from bot.core.errors import Refused, SettingsError
from bot.core.evidence import Frozen
from bot.evaluation.trials import Trial


class TrialResult(Frozen):
    """How a trial ended."""

    run: int
    answer: str = ""
    choice: str = ""  # the option that the format chose, or its conclusion in one sentence
    failure: str | None = None
    failed_turns: int = 0  # a format may conclude without some of its seats
    cost_usd: Decimal
    seconds: Decimal


class _Line(Frozen):
    """A line of the file. It has no result while its run is under way."""

    key: str
    run: int
    result: TrialResult | None = None


class Logbook:
    """The append-only file of trials' runs and results. The last line about a trial counts."""

    def __init__(self, path: Path) -> None:
        self._path, self._lines = path, dict[str, _Line]()
        for written in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValidationError):  # torn by a crash
                line = _Line.model_validate_json(written)
                self._lines[line.key] = line

    def run_of(self, trial: Trial) -> int | None:
        return line.run if (line := self._lines.get(trial.key)) else None

    def result_of(self, trial: Trial) -> TrialResult | None:
        return line.result if (line := self._lines.get(trial.key)) else None

    def note(self, trial: Trial, run: int, result: TrialResult | None = None) -> None:
        line = self._lines[trial.key] = _Line(key=trial.key, run=run, result=result)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{line.model_dump_json()}")  # the break comes first, to end a torn line


@contextmanager
def open_logbook(home: Path) -> Iterator[Logbook]:
    """Open the home's logbook under a lock, so that no trial is paid for twice. Raises Refused if it is in use."""
    lock = FileLock(home / "evaluation.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise Refused("Another evaluation is running in this home. Wait for it to end, or stop it.") from None
    except OSError as error:
        raise SettingsError(f"Cannot write in {home}: {error.strerror}. Check COUNCIL_HOME.") from None
    try:
        yield Logbook(home / "evaluation.jsonl")
    finally:
        lock.release()
