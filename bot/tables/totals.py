"""Rows of a flat table that are not data: totals, repeated headers and footnotes. They would spoil every sum."""

import itertools
import re
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from bot.core.language import N_
from bot.core.text import shorten
from bot.tables import sums
from bot.tables.duck import is_numeric, literal, quoted
from bot.tables.numbers import CURRENCY_CODES, is_number
from bot.tables.rows import is_marked_total, is_value
from bot.tables.sheet import Note
from bot.tables.sums import RowFigures, Total

REMARKS = N_("Left out as remarks, by row: {rows}.")
TOTALS = N_("Left out as totals, by row: {rows}.")
SUSPECTS = N_("Kept, but may be totals that a sum would count twice, by row: {rows}.")
_EVERY_ROW_UP_TO = 500  # in a longer table, a total must look different or stand at an end
_MOST_TOTALS = 5000
_MOST_LISTED = 4
_NO_NAME = rf"(?i:(.* )?({sums.WORD}):?)|{CURRENCY_CODES}|\pP+|\pS"  # what a total may have in a column of text

Rows = dict[int, list[str]]  # the cells that are not empty, by the row's number


def remove_remarks(db: DuckDBPyConnection, columns: list[str], labels: list[str]) -> list[Note]:
    """Delete repeated headers and footnotes from `cells`."""
    if repeats := [f"{column} = {literal(label)}" for column, label in zip(columns, labels, strict=False) if label]:
        db.execute(f"DELETE FROM cells WHERE {' AND '.join(repeats)}")
    footnotes = dict(_footnotes(db))
    db.execute(f"DELETE FROM cells WHERE {_among(list(footnotes))}")
    return _note(REMARKS, footnotes)


def remove_marked(db: DuckDBPyConnection, columns: list[str], width: int) -> list[Note]:
    """Delete from `cells` the totals that are marked beyond a header of `width` cells, as analytics mark theirs."""
    if not 0 < width < len(columns):
        return []
    beyond = db.execute(f"FROM cells WHERE coalesce({', '.join(columns[width:])}) NOT NULL LIMIT 100").fetchall()
    if not all(is_marked_total([cell or "" for cell in cells], width) for _row, *cells in beyond):
        return []  # a column with no heading
    marked = {row: list(filter(None, cells)) for row, *cells in beyond}
    db.execute(f"DELETE FROM cells WHERE {_among(list(marked))}")
    return _note(TOTALS, marked)


def remove_totals(db: DuckDBPyConnection, columns: list[str], across: bool) -> list[Note]:
    """Delete the totals from `typed`."""
    typed = db.table("typed")
    kinds = dict(zip(map(quoted, typed.columns[1:]), map(str, typed.types[1:]), strict=True))
    if len(columns) == 1 or not any(map(is_numeric, kinds.values())):
        return []
    anywhere = " OR ".join(f"{column} IN ('Total', 'TOTAL', 'total')" for column in columns)
    named = _rows(
        db, f"WHERE regexp_matches(coalesce({', '.join(columns)}), {literal(sums.PHRASE.pattern)}) OR {anywhere}"
    )
    named = {row: cells for row, cells in named.items() if any(map(is_number, cells))}
    closing = _closing(db, columns, named)
    if not (lines := _lines(db, kinds, list(named), closing)):
        return []
    found = sums.find(lines)
    under_values = next(iter(kinds.values())) != "VARCHAR"
    removed = {row for row, cells in named.items() if _says_so(cells, under_values)}
    removed |= set() if across else set(closing)
    removed |= _redundant([total for total in found if total.convincing], lines, across)
    doubted = {total.line.row for total in found if len(total.parts) == len(lines) - 1 or (across and total.convincing)}
    notes = [
        *_note(TOTALS, _rows(db, f"WHERE {_among(list(removed))} ORDER BY _row")),
        *_note(SUSPECTS, _rows(db, f"WHERE {_among(list((doubted | set(named)) - removed))} ORDER BY _row")),
    ]
    db.execute(f"DELETE FROM typed WHERE {_among(list(removed))}")
    return notes


def _closing(db: DuckDBPyConnection, columns: list[str], named: Rows) -> dict[int, int]:
    """The rows that call themselves the total of another, as "Total for Birch" does of "Birch", each with that row."""
    subjects = {row: subject for row, cells in named.items() if (subject := sums.subject(cells[0]).lower())}
    if not subjects:
        return {}
    label = f"lower(coalesce({', '.join(columns)}))"
    wanted = ", ".join(map(literal, set(subjects.values())))
    first_rows = dict(
        db.execute(f"SELECT {label}, min(_row) FROM cells WHERE {label} IN ({wanted}) GROUP BY 1").fetchall()
    )
    return {row: first_rows[subject] for row, subject in subjects.items() if first_rows.get(subject, row) < row}


def _lines(
    db: DuckDBPyConnection, kinds: dict[str, str], named: list[int], closing: dict[int, int]
) -> list[RowFigures]:
    """The lines to search for totals: each row that may be one, and the sums of each run of rows between them."""
    counts = ", ".join(f"count({name})" for name in kinds)
    [(size, first, last, *filled)] = db.execute(
        f"SELECT count(*), min(_row), max(_row), {counts} FROM typed"
    ).fetchall()
    usual = [name for name, cells in zip(kinds, filled, strict=True) if cells * 2 >= size]
    telling = [name for name in usual if not is_numeric(kinds[name]) or name == next(iter(kinds))]
    lacking = " + ".join(f"({name} IS NULL)::INTEGER" for name in telling) or "0"
    sparse = f"2 * ({lacking}) >= {max(len(telling), 1)}"
    undated = " AND ".join(f"{name} IS NULL" for name in usual if kinds[name] in ("DATE", "TIMESTAMP")) or "true"
    unusual = "true" if size <= _EVERY_ROW_UP_TO else f"{sparse} OR _row IN ({first}, {last})"
    texts = [name for name in usual if kinds[name] == "VARCHAR"]
    names = " + ".join(
        f"coalesce(NOT regexp_full_match({name}, {literal(_NO_NAME)}), false)::INTEGER" for name in texts
    )
    described = f"{names} > 1" if len(texts) > 1 else "false"  # then it is data, whatever it adds up to
    closes = _among(list(closing))
    candidate = f"{_among(named)} OR ({undated} AND ({unusual}))"
    possible = f"{closes} OR if({candidate}, NOT ({described}), false)"
    apart = f"{candidate} OR {_among(list(closing.values()))}"  # where a total's parts may begin
    marks = db.execute(f"SELECT _row FROM typed WHERE {apart} ORDER BY _row DESC LIMIT {_MOST_TOTALS}").fetchall()
    if not marks:
        return []
    values = ", ".join(f"sum({name})::DOUBLE" for name, kind in kinds.items() if is_numeric(kind))
    found = db.execute(f"""
        WITH _marks AS (SELECT unnest('{[row for (row,) in marks]}'::INTEGER[]) AS _mark)
        SELECT min(_row), [{values}], count(*), bool_or({_among(named)}), bool_or({sparse} OR {closes}),
               bool_or(coalesce(_row = _mark AND ({possible}), false))
        FROM typed ASOF LEFT JOIN _marks ON _row >= _mark GROUP BY _mark, _row = _mark ORDER BY 1
    """).fetchall()
    return [RowFigures(*row) for row in found]


def _redundant(totals: list[Total], lines: list[RowFigures], across: bool) -> set[int]:
    """The rows of the totals to leave out.

    A list's totals are left out. A statement's stay, since its gross profit is a line like any other.
    """
    rows = {total.line.row for total in totals}
    footer = itertools.takewhile(lambda line: line.sparse, reversed(lines))  # a balance may follow the total
    ends = {line.row for line in (lines[0], lines[-1], *footer)}
    if across:
        signs = {value > 0 for line in lines for value in line.values if value}
        return rows if rows == {lines[-1].row} and len(totals[0].parts) == len(lines) - 1 and len(signs) == 1 else set()
    unmarked = [total for total in totals if not (total.line.sparse or total.line.named)]
    if any(len({part.row in rows for part in total.parts}) > 1 for total in unmarked):  # running lines
        return set()
    return rows if rows & ends else {total.line.row for total in totals if total.line.named}


def _says_so(cells: list[str], under_values: bool) -> bool:
    """Whether a row is a total by its label alone, as a filtered export's is, which does not add up.

    A customer called Total Wine is not one.
    """
    label, *rest = cells
    if re.fullmatch(rf"({sums.WORD}) ?:?", label, re.IGNORECASE):
        return all(is_number(cell) or len(cell) <= 3 for cell in rest)
    return under_values and not is_value(label) and all(map(is_number, rest))


def _footnotes(db: DuckDBPyConnection) -> Iterator[tuple[int, list[str]]]:
    """Yield the footnotes: final comments, and final lone words that are set apart or stand under dates or numbers."""
    last = _rows(db, "ORDER BY _row DESC LIMIT 20")
    data = next((row for row, cells in last.items() if not _is_remark(cells)), None)
    if data and len(last[data]) > 1:
        for expected, row in enumerate(sorted(row for row in last if row > data), data + 1):
            if row > expected or is_value(last[data][0]) or last[row][0].startswith(("#", "*")):
                yield row, last[row]


def _is_remark(cells: list[str]) -> bool:
    return (len(cells) == 1 and not is_value(cells[0])) or cells[0].startswith("# ")


def _rows(db: DuckDBPyConnection, clauses: str) -> Rows:
    return {row: list(filter(None, cells)) for row, *cells in db.execute(f"FROM cells {clauses}").fetchall()}


def _among(rows: list[int]) -> str:
    return f"_row IN (SELECT unnest('{rows}'::INTEGER[]))" if rows else "false"  # one long string parses far faster


def _note(message: str, rows: Rows) -> list[Note]:
    listed = [f"{row} ({shorten(' | '.join(cells), 40)})" for row, cells in list(rows.items())[:_MOST_LISTED]]
    more = f" … (+{len(rows) - _MOST_LISTED})" if len(rows) > _MOST_LISTED else ""
    return [Note(message, {"rows": ", ".join(listed) + more})] if rows else []
