"""What a script's process asks of the bot, which alone can reach the chat's data. A ScriptError may be the answer."""

from typing import Any, NamedTuple


class ScriptError(ValueError):
    """An error of a host function, raised in the script at the line that called it."""


class RunQuery(NamedTuple):
    """A request to query the chat's tables, answered with the columns and the rows."""

    sql: str


class OpenWorkbook(NamedTuple):
    """A request for a workbook, answered with the name that it is kept under, and its bytes."""

    name: str


class DrawChart(NamedTuple):
    """A request to draw and attach a chart, answered with a line for the seat."""

    arguments: tuple[Any, ...]


class SendFile(NamedTuple):
    """A request to attach a file, answered with a line for the seat."""

    name: str
    data: bytes
    caption: str = ""  # Markdown


class SendCsv(NamedTuple):
    """A request to attach rows as a CSV file, answered with a line for the seat."""

    name: str
    rows: list[list[Any]]


HostRequest = RunQuery | OpenWorkbook | DrawChart | SendFile | SendCsv
