"""What seats are told of a table. It is stored, and is also the record of the table's columns."""

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bot.core.text import count, shorten
from bot.tables import display
from bot.tables.sheet import Note

if TYPE_CHECKING:  # the bot's own process reads summaries, and never loads DuckDB
    from duckdb import DuckDBPyConnection

_ALL_ROWS_UP_TO = 50  # some seats have no tools
_FIRST_ROWS = 5
_FEW_VALUES = 20
_ROOM_FOR_VALUES = 1_000  # characters
_COLUMN = re.compile(r"^- (\S+) ([A-Z]+(?:\(\d+,\d+\))?)(?: \((.*)\))?$", re.MULTILINE)


class Column(NamedTuple):
    """A column, as a summary lists it."""

    name: str
    type: str
    remark: str


def write(
    db: "DuckDBPyConnection",
    name: str,
    origin: str,
    remarks: Mapping[str, str],
    notes: Sequence[str],
    room: int = 12_000,
) -> str:
    """Describe a table's columns and rows for seats.

    The first line can stand alone. All rows are shown if they fit in `room` characters.
    """
    table = db.table(name)
    size = len(table)
    lines = [shorten(f"{count(size, 'row')} from {origin}: {', '.join(table.columns[1:])}", 160), "Columns:"]
    remarks = {**remarks, "_row": "the row's number in the file"}
    for column, kind in zip(table.columns, table.types, strict=True):
        lines.append(f"- {column} {kind} ({remarks[column]})" if remarks.get(column) else f"- {column} {kind}")
    lines += [shorten(note, 600) for note in notes]

    rows = [display.line(row, 200) for row in table.limit(_ALL_ROWS_UP_TO).fetchall()]
    if size > _ALL_ROWS_UP_TO or sum(map(len, rows)) > room:
        rows = [shorten(row, 1000) for row in rows[:_FIRST_ROWS]]
        lines += _values(db, name)
    lines.append("All rows:" if len(rows) == size else f"First {count(len(rows), 'row')}:")
    return "\n".join([*lines, display.line(table.columns, 200), *rows])


def _values(db: "DuckDBPyConnection", name: str) -> list[str]:
    """A line for each column of text that has few values, so that a seat can filter by all their spellings."""
    from bot.tables.duck import quoted

    table = db.table(name)
    lines: list[str] = []
    for column in (column for column, kind in zip(table.columns, table.types, strict=True) if str(kind) == "VARCHAR"):
        distinct = f"SELECT DISTINCT {quoted(column)} AS _cell FROM {name} WHERE _cell NOT NULL LIMIT {_FEW_VALUES + 1}"
        values = sorted((value for (value,) in db.execute(distinct).fetchall()), key=lambda each: (each.lower(), each))
        line = f"Values of {column}: {display.line(values, 200)}"
        if (
            0 < len(values) <= min(_FEW_VALUES, len(table) - 1)
            and len(line) <= 500
            and sum(map(len, lines)) < _ROOM_FOR_VALUES
        ):
            lines.append(line)
    return lines


def noted(summary: str, notes: Sequence[Note]) -> str:
    headline, _break, rest = summary.partition("\n")
    return "\n".join([headline, *(shorten(note.english(), 600) for note in notes), rest])


def columns(summary: str) -> list[Column]:
    return [Column(*found) for found in _COLUMN.findall(summary)]


def without_rows(summary: str) -> str:
    return re.split(r"\n(?:All rows|First \d+ rows?):\n", summary, maxsplit=1)[0]
