"""What a script's process asks of the bot, which alone can reach the chat's data. A ScriptError may be the answer."""

from typing import Any, NamedTuple


class ScriptError(ValueError):
    """Raised in the script, where it was called."""


class RunQuery(NamedTuple):
    """Answered with the columns and the rows."""

    sql: str


class OpenWorkbook(NamedTuple):
    """Answered with the name that it is kept under, and its bytes."""

    name: str


class DrawChart(NamedTuple):
    """Answered with a line for the seat."""

    arguments: tuple[Any, ...]


class SendFile(NamedTuple):
    """Answered with a line for the seat."""

    name: str
    data: bytes
    caption: str = ""  # Markdown


class SendCsv(NamedTuple):
    """Answered with a line for the seat."""

    name: str
    rows: list[list[Any]]


HostRequest = RunQuery | OpenWorkbook | DrawChart | SendFile | SendCsv
