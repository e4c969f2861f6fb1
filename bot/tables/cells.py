"""A sheet's body, loaded into the SQL table `cells` as text: `_row`, then `c0`, `c1`…"""

from itertools import repeat
from pathlib import Path

from duckdb import DuckDBPyConnection

from bot.tables.header import Header
from bot.tables.sheet import BETWEEN, MAX_COLUMNS, MAX_ROWS, BadTable, Sheet

_NEWLINE = "\x1e"  # stands in for a line break within a cell, so that nothing needs quotes
_PLAINER = {
    **dict.fromkeys("\t\xa0\u202f\u2009\u3000", " "),
    **dict.fromkeys("\u200b\u200e\u200f\ufeff\r\0", ""),
    **dict(zip("０１２３４５６７８９．，－％", "0123456789.,-%", strict=True)),
}


def load(db: DuckDBPyConnection, sheet: Sheet, header: Header) -> list[str]:
    """Returns the names of the columns."""
    body = sheet.lines[header.start :]
    width = max(len(header.labels), max(map(str.count, body, repeat(BETWEEN)), default=0) + 1)
    if len(sheet.lines) > MAX_ROWS or width > MAX_COLUMNS:
        raise BadTable(f"it has more than {MAX_ROWS:,} rows or {MAX_COLUMNS} columns. Send the part that matters.")
    if sheet.delimiter and header.labels and width > len(header.labels):
        _refuse_shifted_rows(sheet, header)

    text = _joined(body)
    for odd, plain in _PLAINER.items():  # `str.translate` is many times slower
        text = text.replace(odd, plain)
    Path("cells.txt").write_bytes(text.encode(errors="replace"))

    columns = [f"c{index}" for index in range(width)]
    types = dict.fromkeys(("margin", *columns), "VARCHAR")
    db.execute(f"""
        CREATE TABLE cells AS SELECT 0 AS _row, nullif({_tidied("COLUMNS('^c')", text)}, '')
        FROM read_csv('cells.txt', columns = {types}, delim = '{BETWEEN}', quote = '', escape = '', header = false,
                      auto_detect = false, null_padding = true);
        UPDATE cells SET _row = rowid + {header.start + 1};
        DELETE FROM cells WHERE coalesce({", ".join(columns)}) IS NULL
    """)
    return columns


def _joined(lines: list[str]) -> str:
    """Each line gets an empty first cell, since DuckDB would skip a blank one and miscount the rows."""
    text = f"\n{BETWEEN}".join(["", *lines])
    if text.count("\n") > len(lines):
        text = f"\n{BETWEEN}".join(["", *(line.replace("\n", _NEWLINE) for line in lines)])
    return text[1:]


def _tidied(cell: str, text: str) -> str:
    """Each step costs a pass over every cell, so it is taken only if the text needs it."""
    if _NEWLINE in text:
        cell = f"replace(trim({cell}, ' {_NEWLINE}'), '{_NEWLINE}', chr(10))"
    elif f"{BETWEEN} " in text or f" {BETWEEN}" in text or " \n" in text or text.endswith(" "):
        cell = f"trim({cell})"
    if '"' in text and '="' in text:  # how exporters keep Excel from dropping leading zeros
        cell = rf"""regexp_replace({cell}, '^="(.*)"$', '\1')"""
    return cell


def _refuse_shifted_rows(sheet: Sheet, header: Header) -> None:
    """An unquoted `1,200` is two cells, and moves the rest of its row under the wrong labels."""
    for number, line in enumerate(sheet.lines[header.start :], header.start + 1):
        cells = line.rstrip(f"{BETWEEN} ").count(BETWEEN) + 1
        if cells > len(header.labels):
            raise BadTable(
                f"row {number} has {cells} cells, but the header has {len(header.labels)}. "
                f"Put quotes around values that contain {sheet.delimiter!r}, or send it as XLSX."
            )
