"""The rows under one header, loaded into the SQL table `cells` as text: `_row`, then `c0`, `c1`…"""

from collections.abc import Iterable
from itertools import repeat

from duckdb import DuckDBPyConnection

from bot.core.language import _
from bot.tables import duck, rows
from bot.tables.blocks import Block
from bot.tables.sheet import BETWEEN, MAX_COLUMNS, MAX_ROWS, BadTable, Sheet, plainer

_NEWLINE = "\x1e"  # stands in for a line break within a cell, so that nothing needs quotes


def load(db: DuckDBPyConnection, sheet: Sheet, blocks: list[Block]) -> list[str]:
    """Load the blocks' rows into the table `cells`, and return the names of its columns."""
    labels, start = blocks[0].labels, blocks[0].body.start
    body: list[str] = []
    for block in blocks:
        body += [""] * (block.body.start - start - len(body))
        body += sheet.lines[block.body.start : block.body.stop]
        for index in block.asides:
            body[index - start] = ""
    width = max(len(labels), max(map(str.count, body, repeat(BETWEEN)), default=0) + 1)
    if len(sheet.lines) > MAX_ROWS or width > MAX_COLUMNS:
        reason = _(
            "it has more than {rows:,} rows or {columns} columns. Send the part that matters.",
            rows=MAX_ROWS,
            columns=MAX_COLUMNS,
        )
        raise BadTable(reason)
    if sheet.delimiter and labels and width > len(labels):
        _refuse_shifted_rows(enumerate(body, start + 1), len(labels), sheet.delimiter)

    text = plainer(_joined(body))
    columns = [f"c{index}" for index in range(width)]
    types = dict.fromkeys(("margin", *columns), "VARCHAR")
    with duck.scratch(text.encode(errors="replace")) as path:
        db.execute(f"""
            CREATE OR REPLACE TABLE cells AS SELECT 0 AS _row, nullif({_tidied("COLUMNS('^c')", text)}, '')
            FROM read_csv('{path}', columns = {types}, delim = '{BETWEEN}', quote = '', escape = '', header = false,
                          auto_detect = false, null_padding = true);
            UPDATE cells SET _row = rowid + {start + 1};
            DELETE FROM cells WHERE coalesce({", ".join(columns)}) IS NULL
        """)
    return columns


def _joined(lines: list[str]) -> str:
    """Join lines for DuckDB. Each gets an empty first cell, since it would skip a blank line and miscount the rows."""
    text = f"\n{BETWEEN}".join(["", *lines])
    if text.count("\n") > len(lines):
        text = f"\n{BETWEEN}".join(["", *(line.replace("\n", _NEWLINE) for line in lines)])
    return text[1:]


def _tidied(cell: str, text: str) -> str:
    """SQL that tidies a cell. Each step costs a pass over every cell, so it is taken only if the text needs it."""
    if _NEWLINE in text:
        cell = f"replace(trim({cell}, ' {_NEWLINE}'), '{_NEWLINE}', chr(10))"
    elif f"{BETWEEN} " in text or f" {BETWEEN}" in text or " \n" in text or text.endswith(" "):
        cell = f"trim({cell})"
    if '"' in text and '="' in text:  # how exporters keep Excel from dropping leading zeros
        cell = rf"""regexp_replace({cell}, '^="(.*)"$', '\1')"""
    return cell


def _refuse_shifted_rows(lines: Iterable[tuple[int, str]], labels: int, delimiter: str) -> None:
    """Raise BadTable if a row has more cells than the header.

    An unquoted `1,200` is two cells, and moves the rest of its row under the wrong labels.
    """
    for row, line in lines:
        cells = line.rstrip(f"{BETWEEN} ").count(BETWEEN) + 1
        if cells > labels and not rows.is_marked_total(line.split(BETWEEN), labels):
            reason = _(
                "row {row} has {cells} cells, but the header has {labels}. "
                "Put quotes around values that contain {delimiter}, or send it as XLSX.",
                row=row,
                cells=cells,
                labels=labels,
                delimiter=repr(delimiter),
            )
            raise BadTable(reason)
