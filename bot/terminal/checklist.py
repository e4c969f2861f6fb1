"""The lines that `council doctor` prints."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.config.settings import Settings
from bot.core.errors import UserError
from bot.models.failures import ModelError


class Checklist:
    """Prints each check's result as it comes, and counts the failures."""

    def __init__(self, settings: Settings) -> None:
        self._redact = settings.redact
        self.failures = 0

    @contextmanager
    def checking(self, subject: str) -> Iterator[None]:
        """Report a UserError or ModelError in the block as this subject's failure, and let the other checks go on."""
        try:
            yield
        except (UserError, ModelError) as error:
            self.fail(subject, str(error))

    def ok(self, subject: str, text: str) -> None:
        self._print("ok", subject, text)

    def warn(self, subject: str, text: str) -> None:
        self._print("warn", subject, text)

    def fail(self, subject: str, cause: str) -> None:
        self.failures += 1
        self._print("FAIL", subject, cause)

    def _print(self, mark: str, subject: str, text: str) -> None:
        print(self._redact(f"{mark:<5}{subject}: {text}"), flush=True)
