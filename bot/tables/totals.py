"""Rows that are not data: totals, repeated headers and footnotes. Left in, they would spoil every sum."""

import re
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from bot.core.text import count, shorten
from bot.tables.dates import is_date
from bot.tables.duck import literal, quoted
from bot.tables.numbers import is_number

_WORD = (
    "(grand |sub-? ?)?totals?|sum|(zwischen|gesamt)?summe|gesamt|totale|totaal|razem|итого|всего|разом|всього|合計|合计"
)
_BARE = re.compile(rf"({_WORD}) ?:?", re.IGNORECASE)
_PHRASE = rf"(?i)^({_WORD})([ :]|$)| (sub)?total:?$"
_MOST_LISTED = 5

Row = tuple[int, list[str]]  # its number, and the cells that are not empty


def remove_labelled(db: DuckDBPyConnection, columns: list[str], labels: list[str]) -> list[str]:
    """Delete from `cells` the rows that say what they are. Returns notes."""
    if repeats := [f"{column} = {literal(label)}" for column, label in zip(columns, labels, strict=False) if label]:
        db.execute(f"DELETE FROM cells WHERE {' AND '.join(repeats)}")
    if len(columns) == 1:
        return []
    footnotes = _delete(db, list(_footnotes(db)))
    first = f"coalesce({', '.join(columns)})"
    anywhere = " OR ".join(f"{column} IN ('Total', 'TOTAL', 'total')" for column in columns)
    suspects = _rows(db, f"WHERE regexp_matches({first}, {literal(_PHRASE)}) OR {anywhere}")
    suspects = [row for row in suspects if any(map(is_number, row[1]))]
    above = _first_cells_above(db, first, suspects)
    totals = dict(_delete(db, [(at, cells) for at, cells in suspects if _is_total(cells, above[at] or "")]))
    return [
        *_note("Left out as remarks", footnotes),
        *_note("Left out as totals", list(totals.items())),
        *_note(
            "Kept, but may be totals that a sum would count twice", [row for row in suspects if row[0] not in totals]
        ),
    ]


def remove_unlabelled(db: DuckDBPyConnection) -> list[str]:
    """Delete from `typed` a last row that holds nothing but the sums of the columns above it. Returns notes."""
    typed = db.table("typed")
    [(at, *values)] = typed.order("_row DESC").limit(1).fetchall()
    filled = {name: value for name, value in zip(typed.columns[1:], values, strict=False) if value is not None}
    if not filled or values[0] is not None or not all(is_number(str(value)) for value in filled.values()):
        return []
    sums = " OR ".join(
        f"sum(try_cast({quoted(name)} AS DOUBLE)).round(6) = round({filled[name]}, 6)" for name in filled
    )
    if db.execute(f"SELECT count(*) > 1 AND ({sums}) FROM typed WHERE _row < {at}").fetchone() != (True,):
        return []
    db.execute(f"DELETE FROM typed WHERE _row = {at}")
    return _note("Left out as totals", [(at, [str(value) for value in filled.values()])])


def _first_cells_above(db: DuckDBPyConnection, first: str, rows: list[Row]) -> dict[int, str | None]:
    if not rows:
        return {}
    return dict(
        db.execute(f"SELECT _row, lag({first}) OVER (ORDER BY _row) FROM cells QUALIFY {_among(rows)}").fetchall()
    )


def _is_total(cells: list[str], above: str) -> bool:
    """A customer may be called Total Wine, and "Total users" may be a metric like the one above it."""
    label, *rest = cells
    if _BARE.fullmatch(label):
        return all(is_number(cell) or len(cell) <= 3 for cell in rest)
    return all(map(is_number, rest)) and not _is_value(label) and _is_value(above)


def _footnotes(db: DuckDBPyConnection) -> Iterator[Row]:
    """Comments, and lone words at the very end that are set apart or stand under dates or numbers."""
    last = _rows(db, "ORDER BY _row DESC LIMIT 20")
    data = next((row for row in last if not _is_remark(row[1])), None)
    if data and len(data[1]) > 1:
        below = [row for row in reversed(last) if row[0] > data[0]]
        for place, row in enumerate(below, 1):
            if row[0] > data[0] + place or _is_value(data[1][0]) or row[1][0].startswith(("#", "*")):
                yield row


def _is_remark(cells: list[str]) -> bool:
    return (len(cells) == 1 and not _is_value(cells[0])) or cells[0].startswith("# ")


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _rows(db: DuckDBPyConnection, clauses: str) -> list[Row]:
    return [(at, list(filter(None, cells))) for at, *cells in db.execute(f"FROM cells {clauses}").fetchall()]


def _delete(db: DuckDBPyConnection, rows: list[Row]) -> list[Row]:
    if rows:
        db.execute(f"DELETE FROM cells WHERE {_among(rows)}")
    return rows


def _among(rows: list[Row]) -> str:
    return f"_row IN (SELECT unnest('{[at for at, _ in rows]}'::INTEGER[]))"  # one long string parses far faster


def _note(verdict: str, rows: list[Row]) -> list[str]:
    listed = [f"row {at} ({shorten(' | '.join(cells), 100)})" for at, cells in rows[:_MOST_LISTED]]
    more = f" and {count(len(rows) - _MOST_LISTED, 'more row')}" if len(rows) > _MOST_LISTED else ""
    return [f"{verdict}: {', '.join(listed)}{more}."] if rows else []
