"""The table reader, called in this process, which is quicker than through a child."""

import csv
import io
from types import SimpleNamespace

from bot.files import Upload, kinds
from bot.tables import delimited, duck
from bot.tables.build import build
from bot.tables.sheet import Table

DB = duck.connect()


def table(text):
    """The main table of a CSV, with its notes."""
    built = build("Revenue.csv", [delimited.split(text)])
    if built.skipped:
        raise built.skipped[""]
    return SimpleNamespace(**vars(built.tables[0]), notes=[note.english() for note in built.notes["revenue"]])


def read(name, data):
    """A file's tables by name, and its receipt."""
    parts = kinds.read(Upload(name, data.encode() if isinstance(data, str) else data))
    receipt = [getattr(part, "text", part) for part in parts if not isinstance(part, Table)]
    return {part.name: part for part in parts if isinstance(part, Table)}, receipt


def select(table, columns="* EXCLUDE _row", where="true"):
    with duck.scratch(table.parquet) as path:
        return DB.execute(f"SELECT {columns} FROM read_parquet('{path}') WHERE {where}").fetchall()


def saved(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()
