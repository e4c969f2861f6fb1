"""A file as it arrives, and what a reader makes of it."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TypeAlias

from bot.core.evidence import Document, Image
from bot.tables.sheet import Table

Part: TypeAlias = Document | Image | Table | str  # a string is a note for the user


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(repr=False)
    optional: bool = False  # it merely lay in a folder or a zip, so if it is unreadable it is skipped with a note

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


class Unreadable(Exception):
    """The reason and the remedy, as the end of a sentence that names the file."""
