"""XLSX, split into sheets of cells."""

import io
import itertools
import re
import zipfile
from collections.abc import Iterable
from datetime import datetime, time
from typing import Any

import openpyxl

from bot.tables.sheet import BETWEEN, MAX_ROWS, Sheet

_UNCOMPUTED = re.compile(rb"</f>(<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT = re.compile(rb'<c [^>]*t="str"[^>]*><f[^<]*</f>(<v ?/>|<v></v>)</c>')


def split(data: bytes) -> tuple[list[Sheet], list[str]]:
    """The visible sheets that hold anything, and notes on what is missing from them."""
    sheets, notes = [], []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state != "visible":
            notes.append(f"The hidden sheet “{sheet.title}” was not read.")
            continue
        sheet.reset_dimensions()  # some exporters state a wrong size
        lines = [_line(cells) for cells in itertools.islice(sheet.iter_rows(), MAX_ROWS + 1)]
        if any(lines):
            sheets.append(Sheet(lines, sheet.title))
    if _has_uncomputed_formulas(data):
        notes.append("Some formulas were saved without results and read as empty. Open it in Excel and save it again.")
    return sheets, notes


def _line(cells: Iterable[Any]) -> str:
    return BETWEEN.join(map(_text, cells)).rstrip(BETWEEN)


def _text(cell: Any) -> str:
    """The cell's value, spelled so that it can be read in only one way."""
    match value := cell.value:
        case None:
            return ""
        case float():
            text = f"{value:.15g}"  # Excel's own precision
            return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
        case int() if re.fullmatch("00+", cell.number_format or ""):  # a postcode or an id
            return str(value).zfill(len(cell.number_format))
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value).strip()


def _has_uncomputed_formulas(data: bytes) -> bool:
    """openpyxl shows a cell's formula or its result, never both, and a second pass would double the wait."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        return any(_UNCOMPUTED.search(_EMPTY_TEXT.sub(b"", xml)) for xml in parts)
