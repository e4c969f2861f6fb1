"""A stretch of a table's rows for a person to look at, and what its file calls the table."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.core.isolation import isolated
from bot.tables import appending
from bot.tables.appending import Export

SECONDS = 15
_SHEET = re.compile(r", sheet “([^”]*)")


@dataclass(frozen=True)
class TableView:
    """Some rows of a table."""

    columns: Sequence[str]
    headings: dict[str, str]  # the file's own, by column; none for what earlier releases stored
    rows: Sequence[Sequence[Any]]
    total: int


async def rows(exports: Sequence[Export], skip: int, most: int) -> TableView:
    """Read up to `most` rows of a table after `skip`, in a child process. Raises Stopped."""
    return await isolated(_rows, exports, skip, most, seconds=SECONDS)


def sheet_of(summary: str) -> str:
    found = _SHEET.search(summary.partition("\n")[0])
    return found[1] if found else ""


def is_of_figures(summary: str) -> bool:
    """Whether it is the table that the reader adds to a file's own, with a row for each figure."""
    return "\n- is_total BOOLEAN (" in summary and "\n- shown VARCHAR (" in summary


def sheet_as_displayed(grid: str) -> list[list[str]]:
    """Parse the grid that seats are shown into cells, under its columns' letters. Empty if a part was left out."""
    lines = grid.split("\n")[1:]
    if not lines or lines[-1].startswith("("):
        return []
    cells = [[cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)] for line in lines]
    return [row + [""] * (len(cells[0]) - len(row)) for row in cells]


def _rows(exports: Sequence[Export], skip: int, most: int) -> TableView:
    from bot.tables import duck

    with duck.connect() as db, duck.scratch(exports[-1].parquet) as path:
        if len(exports) > 1:
            appending.load(db, "joined", exports)
        table = db.table("joined") if len(exports) > 1 else db.read_parquet(path)
        stored = db.execute(
            f"SELECT decode(value) FROM parquet_kv_metadata('{path}') WHERE key = 'headings'"
        ).fetchall()
        total = len(table)
        found = table.limit(most, min(skip, total)).fetchall()
        return TableView(table.columns, json.loads(bytes.fromhex(stored[0][0])) if stored else {}, found, total)
