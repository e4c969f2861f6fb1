"""What an archive says about itself."""

from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from bot.core.text import count
from bot.store.archive import Dump

FORMAT = 1  # of the zip's layout; the schema has its own revision
MANIFEST = "council.json"
FOLDERS = ("memory", "personas")
STREAM = Path("-")


def _in_a_folder(name: str) -> str:
    for parts in (PurePosixPath(name).parts, PureWindowsPath(name).parts):
        if len(parts) < 2 or parts[0] not in FOLDERS or any(part.startswith(".") for part in parts):
            raise ValueError(f"{name} is not a file of {' or '.join(FOLDERS)}")
    return name


class Manifest(BaseModel):
    """An archive's table of contents."""

    format: int
    release: str
    revision: str
    tables: dict[str, Dump]  # parents first
    files: list[Annotated[str, AfterValidator(_in_a_folder)]]

    @property
    def summary(self) -> str:
        rows = sum(dump.rows for dump in self.tables.values())
        return f"{count(self.tables['runs'].rows, 'run')} ({count(rows, 'row')}) and {count(len(self.files), 'file')}"


def member_of(table: str) -> str:
    return f"tables/{table}.jsonl"
