"""A script's rows as a table, and as a workbook."""

import io
import math
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from bot.sandbox.requests import ScriptError

MOST_CELLS = 200_000


def table_of(rows: object) -> list[list[Any]]:
    """Validate a script's rows, and return them as lists, the headings first."""
    if not isinstance(rows, list | tuple) or not rows:
        raise ScriptError("`rows` must be a list with something in it.")
    if all(isinstance(row, dict) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        rows = [names, *([row.get(name) for name in names] for row in rows)]
    if not all(isinstance(row, list | tuple) for row in rows):
        raise ScriptError("`rows` must be all dicts, or all lists with the headings first.")
    if sum(map(len, rows)) > MOST_CELLS or max(map(len, rows)) > 1_000:
        raise ScriptError(f"A file may have {MOST_CELLS:,} cells and 1,000 columns. Send fewer.")
    return [[_plain(value) for value in row] for row in rows]


def xlsx(table: list[list[Any]]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for row, values in enumerate(table, 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", value) if isinstance(value, str) else value)
            if isinstance(value, str):
                cell.data_type = "s"  # even if it starts with =
            elif isinstance(value, int | float) and abs(value) >= 10_000:
                cell.number_format = "#,##0" if value == round(value) else "#,##0.00"
            if row == 1:
                cell.font = Font(bold=True)
            if row <= 100:
                size = sheet.column_dimensions[get_column_letter(column)]
                size.width = max(size.width, min(len(str(value)) + 3, 50 if isinstance(value, str) else 20))
    book.save(data := io.BytesIO())
    return data.getvalue()


def _plain(value: object) -> Any:
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    is_exact = isinstance(value, date) or (isinstance(value, int) and abs(value) < 10**15)  # Excel keeps 15 digits
    return value if value is None or is_exact else str(value)
