"""What every command does first, and how it ends when it cannot."""

import errno
import sys

import structlog

from bot.config import logs
from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import Refused, UserError
from bot.store.outages import DatabaseDown, DiskFull
from bot.terminal.options import Files


def load(files: Files, *, serving: bool = False, model: str | None = None) -> tuple[Settings, Config]:
    settings = Settings.load(files.env_file, **({"COUNCIL_MODEL": model} if model else {}))
    # A command's own output says what happens, so its log stays quiet unless asked.
    chosen = serving or "council_log_level" in settings.model_fields_set
    logs.configure(settings, settings.council_log_level if chosen else "ERROR")
    path = files.config or settings.council_home / "config.json"
    if serving:
        tell(f"Reading settings from {settings.env_file} and {path}")
    return settings, Config.load(path, required=bool(files.config))


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def explain(error: Exception) -> int:
    """Print the error that ended a command, and return the exit status."""
    if isinstance(error, UserError):
        tell(f"council: {error}")
        return 1 if isinstance(error, Refused) else 2
    if isinstance(error, DiskFull):
        tell(f"council: {error}")
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        tell(f"council: the disk is full ({error}). Free some space and try again.")
    elif isinstance(error, DatabaseDown):
        tell(f"council: the database cannot be reached ({error}). Check DATABASE_URL and try again.")
    else:
        structlog.get_logger().error("council failed", exc_info=error)
    return 1
