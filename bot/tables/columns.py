"""What each column of `cells` holds, judged by all of its cells and not by a sample."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from bot.core.language import N_
from bot.tables import dates, number_columns, numbers
from bot.tables.duck import literal
from bot.tables.sheet import BETWEEN, Convention, Conversion, Note

_MOST_SPELLINGS = 2000  # a column with more is prose
_RIVALS: list[tuple[Convention, Convention]] = [("day first", "month first"), ("decimal point", "decimal comma")]
_IDENTIFIER = re.compile(r"(?=.*\d)[\w/#-]+")

_EMPTY = N_("Column {column} has “{cell}” or the like in {rows} of its rows, read as empty.")
_UNITS = N_("Column {column} mixes units, so it must not be added up whole. Each cell's unit is in {column}_unit.")
_MARKS = N_("Column {column} mixes decimal points and decimal commas, so it is kept as text. Use one throughout.")
_AMBIGUOUS = N_(
    "Column {column} is ambiguous: “{cell}” in row {row} is read as {taken}, but could be {rejected}. "
    "If that is wrong, send it as XLSX."
)


@dataclass(frozen=True)
class _Spelling:
    """All the cells of a column that differ only in their digits, such as `$1,200` and `$3,450`."""

    example: str
    cells: int


def convert(
    db: DuckDBPyConnection, labels: dict[str, str], delimiter: str, earlier: Collection[str] = ()
) -> tuple[list[Conversion], tuple[str, ...]]:
    """One conversion for each column, and the conventions that are beyond doubt.

    An ambiguous column follows the others, or else what an `earlier` export proved, or else the delimiter.
    """
    options = {column: _options(db, column, label) for column, label in labels.items()}
    proven = {each[0].convention for each in options.values() if len(each) == 1}
    inherited = {each for pair in _RIVALS if proven.isdisjoint(pair) for each in pair if each in earlier}
    proven |= inherited
    european = "decimal comma" in proven or (delimiter == ";" and "decimal point" not in proven)
    usual: set[Convention] = {"decimal comma", "day first"} if european else {"decimal point", "month first"}
    settled = {column: [one for one in each if one.convention in inherited] or each for column, each in options.items()}
    certain = tuple(each for pair in _RIVALS if not proven.issuperset(pair) for each in pair if each in proven)
    return [_choose(db, column, each, proven, usual) for column, each in settled.items()], certain


def _options(db: DuckDBPyConnection, column: str, label: str) -> list[Conversion]:
    """The ways to read a column: one conversion, or two that fit equally well."""
    spellings = _spellings(db, column)
    missing = [each for each in spellings if numbers.MISSING.fullmatch(each.example)]
    present = [each for each in spellings if each not in missing]
    if not present or len(spellings) > _MOST_SPELLINGS:
        return [Conversion(column)]
    blanks = ", ".join(literal(each.example) for each in missing)
    cell = f"if({column} IN ({blanks}), NULL, {column})" if missing else column
    if {each.example.lower() for each in present} <= {"true", "false"}:
        found = [Conversion(f"{cell}::BOOLEAN")]
    else:
        found = _as_numbers(cell, label, present) or _as_dates(db, column, cell, present)
    if missing:
        values = {"cell": missing[0].example, "rows": _cells(missing)}
        found = [_noted(each, Note(_EMPTY, values)) for each in found]
    return found or [Conversion(column)]


def _spellings(db: DuckDBPyConnection, column: str) -> list[_Spelling]:
    """Group a column's cells by spelling. A million cells have only a few, so Python can look at one of each."""
    shape = "cell"
    for digit in "012345678":
        shape = f"replace({shape}, '{digit}', '9')"
    shape = f"if(regexp_full_match(cell, '[0-9]+'), repeat('9', strlen(cell)), {shape})"  # ids: many, and all different
    rows = db.execute(rf"""
        SELECT arg_min(cell, at_row), sum(cells)
        FROM (SELECT {column} AS cell, min(_row) AS at_row, count(*) AS cells FROM cells WHERE cell NOT NULL GROUP BY 1)
        GROUP BY {shape}, regexp_matches(cell, '^\D*0') ORDER BY min(at_row) LIMIT {_MOST_SPELLINGS + 1}
    """).fetchall()
    return [_Spelling(*row) for row in rows]


def _as_numbers(cell: str, label: str, spellings: list[_Spelling]) -> list[Conversion]:
    fitting = [each for each in spellings if numbers.is_number(each.example)]
    examples = [each.example for each in fitting]
    others = [each.example for each in spellings if not numbers.is_number(each.example)]
    if _cells(fitting) * 2 <= _cells(spellings):
        return []
    if any(map(numbers.CODE.fullmatch, examples)) or any(map(_IDENTIFIER.fullmatch, others)):  # 1001, 1002, 1002-A
        return []
    number = cell
    if others:
        shapes = literal(re.sub("[0-9]", "9", BETWEEN.join(["", *others, ""])))  # one constant: each costs a vector
        shape = f"'{BETWEEN}' || regexp_replace({cell}, '[0-9]', '9', 'g') || '{BETWEEN}'"
        number = f"if(contains({shapes}, {shape}), NULL, {cell})"
    found = dates.from_day_numbers(number, label, examples) or number_columns.conversions(number, examples)
    if not found:
        return [Conversion(cell, notes=(Note(_MARKS, {}, doubt=True),))]
    found = [_noted(each, Note(_UNITS, {})) if each.units else each for each in found]
    return [_with_strays(cell, each) for each in found] if others else found


def _as_dates(db: DuckDBPyConnection, column: str, cell: str, spellings: list[_Spelling]) -> list[Conversion]:
    fitting = [each for each in spellings if dates.is_date(each.example)]
    others = [each for each in spellings if each not in fitting]
    one_word = len(others) == 1 and others[0].example.isalpha()  # such as Pending, however often
    if not fitting or (_cells(fitting) < _cells(others) and not one_word):
        return []
    found = dates.conversions(cell, [each.example for each in fitting])
    counts = ", ".join(f"coalesce(sum(cells) FILTER ({each.sql} NOT NULL), 0)" for each in found)
    [read] = db.execute(f"SELECT {counts} FROM (SELECT {column}, count(*) AS cells FROM cells GROUP BY 1)").fetchall()
    if max(read) * 2 < _cells(fitting):
        return []
    found = [each for each, cells in zip(found, read, strict=True) if cells == max(read)]
    return found if max(read) == _cells(spellings) else [_with_strays(cell, each) for each in found]


def _with_strays(cell: str, conversion: Conversion) -> Conversion:
    return replace(conversion, strays=f"if({conversion.sql} IS NULL, {cell}, NULL)")


def _choose(
    db: DuckDBPyConnection,
    column: str,
    options: list[Conversion],
    proven: set[Convention | None],
    usual: set[Convention],
) -> Conversion:
    if len(options) == 1:
        return options[0]

    def likelihood(each: Conversion) -> tuple[bool, ...]:
        is_date = each.convention in ("day first", "month first")
        monthly = is_date and not _any(db, f"day({each.sql}) > 1")
        dotted = each.convention == "day first" and _any(db, rf"regexp_matches({column}, '^\d+\.\d+\.')")
        return each.convention in proven, monthly, dotted, is_date and _in_one_month(db, each), each.convention in usual

    best, other = sorted(options, key=likelihood, reverse=True)
    differing = db.execute(f"""
        SELECT _row, {column}, {best.sql}, {other.sql} FROM cells WHERE {best.sql} <> {other.sql} ORDER BY _row LIMIT 1
    """).fetchall()
    if not differing:
        return best
    values = dict(zip(("row", "cell", "taken", "rejected"), differing[0], strict=True))
    return _noted(best, Note(_AMBIGUOUS, values, doubt=True))


def _in_one_month(db: DuckDBPyConnection, dated: Conversion) -> bool:
    """Whether it gives scattered days of one month, as a statement has. Days in a row may as well be months."""
    days = f"count(DISTINCT day({dated.sql}))"
    scattered = f"{days} > 2 AND {days} <= max(day({dated.sql})) - min(day({dated.sql}))"
    return bool(
        db.execute(f"SELECT {scattered} AND count(DISTINCT month({dated.sql})) = 1 FROM cells").fetchall()[0][0]
    )


def _any(db: DuckDBPyConnection, condition: str) -> bool:
    return bool(db.execute(f"SELECT 1 FROM cells WHERE {condition} LIMIT 1").fetchall())


def _noted(conversion: Conversion, note: Note) -> Conversion:
    return replace(conversion, notes=(*conversion.notes, note))


def _cells(spellings: list[_Spelling]) -> int:
    return sum(each.cells for each in spellings)
