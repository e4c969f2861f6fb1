"""The home folder, and keeping what is in it from the machine's other users."""

import stat
from contextlib import suppress
from pathlib import Path

from bot.core.errors import SettingsError

# By name, since the home may be a folder that holds other things too.
OURS = (
    ".env",
    "config.json",
    "council*.db*",
    "council-*.zip",
    "memory",
    "personas",
    "reports",
    "oauth",
    "evaluation.jsonl",
)
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def prepare(home: Path, database: Path | None) -> None:
    """Create the home, and make our files in it and the database private, in case they were made without our umask."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingsError(f"COUNCIL_HOME is {home}: {error.strerror}. Choose a folder.") from None
    paths = [path for pattern in OURS for path in home.glob(pattern)]
    if database:
        files = (database.resolve(), engine_file(database).resolve())
        paths += [Path(f"{file}{suffix}") for file in files for suffix in ("", "-wal", "-shm")]
    for path in paths:
        _make_private(path)


def engine_file(database: Path) -> Path:
    """The path of the queues' own SQLite file, kept apart so that their writes never wait behind ours."""
    return database.with_suffix(".engine.db")


def _make_private(path: Path) -> None:
    with suppress(OSError):  # absent, someone else's, or mounted read-only
        mode = path.lstat().st_mode
        if stat.S_ISLNK(mode) or not mode & _OTHERS:
            return
        if stat.S_ISDIR(mode):
            for child in path.iterdir():
                _make_private(child)
        path.chmod(mode & ~_OTHERS)
