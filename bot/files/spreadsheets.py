"""CSV, TSV and XLSX: one table for each sheet."""

import gc
from pathlib import PurePosixPath

import duckdb

from bot.files.plain import text_of
from bot.files.upload import Part, Unreadable, Upload
from bot.tables import delimited
from bot.tables.build import build
from bot.tables.sheet import BadTable


def read(file: Upload) -> list[Part]:
    gc.disable()  # in this short-lived process, it would only walk the same million rows again and again
    try:
        if file.data.startswith(b"PK\3\4"):
            return _workbook(file)
        return [build(PurePosixPath(file.name).stem, delimited.split(text_of(file)))]
    except BadTable as reason:
        raise Unreadable(str(reason)) from None
    except duckdb.OutOfMemoryException:
        raise MemoryError from None


def _workbook(file: Upload) -> list[Part]:
    from bot.tables import workbook

    sheets, notes = workbook.split(file.data)
    stem = PurePosixPath(file.name).stem
    tables: list[Part] = []
    for sheet in sheets:
        try:
            tables.append(build(stem if len(sheets) == 1 else f"{stem[:30]} {sheet.name}", sheet))
        except BadTable as reason:
            notes.append(f"The sheet “{sheet.name}” was skipped: {reason}")
    if not tables:
        raise Unreadable(" ".join(["it holds no table.", *(notes or ["Check that it was saved."])]))
    return [*tables, *(f"{file.name}: {note}" for note in notes)]
