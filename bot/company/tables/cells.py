"""A sheet's body, loaded into the SQL table `cells` as text: `_row`, then `c0`, `c1`…"""

import itertools
from pathlib import Path

from duckdb import DuckDBPyConnection

from bot.company.tables.header import Header
from bot.company.tables.sheet import MAX_COLUMNS, MAX_ROWS, BadTable, Sheet

_UNIT, _NEWLINE = "\x1f", "\x1e"  # control characters stand in for quoting, which would take three times as long
_SPACES = "\xa0\u202f\u2009"
_INVISIBLE = "\u200b\u200e\u200f\ufeff\r\0"


def load(db: DuckDBPyConnection, sheet: Sheet, header: Header) -> list[str]:
    """Returns the names of the columns."""
    body = sheet.rows[header.start :]
    width = max(map(len, [header.labels, *body]))
    if len(sheet.rows) > MAX_ROWS or width > MAX_COLUMNS:
        raise BadTable(f"it has more than {MAX_ROWS:,} rows or {MAX_COLUMNS} columns. Send the part that matters.")
    if sheet.delimiter and header.labels and width > len(header.labels):
        _refuse_shifted_rows(sheet, header)

    lines = (_UNIT.join(row).replace("\n", _NEWLINE) for row in body)
    text = "".join(map(f"{{}}{_UNIT}{{}}\n".format, itertools.count(header.start + 1), lines))
    for odd in _SPACES + _INVISIBLE:
        text = text.replace(odd, " " if odd in _SPACES else "")
    Path("cells.txt").write_bytes(text.encode(errors="replace"))

    columns = [f"c{index}" for index in range(max(width, 1))]
    types = {"_row": "INTEGER"} | dict.fromkeys(columns, "VARCHAR")
    cell = f"replace(COLUMNS('^c'), '{_NEWLINE}', chr(10))" if _NEWLINE in text else "COLUMNS('^c')"
    if '="' in text:  # how exporters keep Excel from dropping leading zeros
        cell = rf"""regexp_replace({cell}, '^="(.*)"$', '\1')"""
    db.execute(f"""
        CREATE OR REPLACE TABLE cells AS SELECT _row, nullif(trim({cell}, e' \\t\\n'), '')
        FROM read_csv('cells.txt', columns = {types}, delim = '{_UNIT}', quote = '', escape = '', header = false,
                      auto_detect = false, null_padding = true);
        DELETE FROM cells WHERE coalesce({", ".join(columns)}) IS NULL
    """)
    return columns


def _refuse_shifted_rows(sheet: Sheet, header: Header) -> None:
    """An unquoted `1,200` is two cells, and moves the rest of its row under the wrong labels."""
    for number, row in enumerate(sheet.rows[header.start :], header.start + 1):
        if "".join(row[len(header.labels) :]).strip():
            raise BadTable(
                f"row {number} has {len(row)} cells, but the header has {len(header.labels)}. "
                f"Put quotes around values that contain {sheet.delimiter!r}, or send it as XLSX."
            )
