"""A file as it arrives, and what a reader makes of it."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePosixPath
from typing import TypeAlias

from bot.core.evidence import Document, Image
from bot.core.language import _
from bot.tables.sheet import Proven, Table


@dataclass(frozen=True)
class Summary:
    """The receipt's sentence on what was read of one file."""

    text: str


@dataclass(frozen=True)
class SentTable(Table):
    """A table, with what tells its file from the other versions."""

    latest: date | None = None  # in its first column of dates
    digest: str = ""  # of the file's name and bytes
    workbook: bytes | None = field(default=None, repr=False)  # the file as it was sent, unless it is text
    outline: str = ""  # of that file, if it is a financial model


Part: TypeAlias = Document | Image | Table | Summary | str  # a string says what was left out, or is ambiguous


@dataclass(frozen=True)
class Upload:
    """A file's name and bytes, not yet read."""

    name: str
    data: bytes = field(repr=False)
    optional: bool = False  # it merely lay in a folder or a zip, so if it is unreadable it is skipped with a note
    web_page: bool = False  # a server said so; an HTML file that is sent is code
    proven: Proven = field(default_factory=dict, compare=False)  # of a spreadsheet that the chat has earlier exports of

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def is_workbook(self) -> bool:
        """Whether a spreadsheet is a workbook rather than text, by its content: a bank's "XLS" is often text."""
        return self.data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


class Unreadable(Exception):
    """A file cannot be read. The message is the reason and the remedy, to follow the file's name and a colon."""


def damaged() -> Unreadable:
    return Unreadable(_("it is damaged, cut off, or not the kind of file that its name says. Save it again."))


def locked() -> Unreadable:
    return Unreadable(_("it is protected by a password. Send a copy without one."))


def empty() -> Unreadable:
    return Unreadable(_("it is empty. Check that it was saved."))


def aside(text: str) -> str:
    """Bracket a reader's remark to the seats, to set it apart from the document's own words."""
    return f"⟦{' '.join(text.split())}⟧"
