"""What each column of `cells` holds, judged by all of its cells and not by a sample."""

import re
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection

from bot.core.text import count, shorten
from bot.tables import dates, numbers
from bot.tables.duck import literal
from bot.tables.sheet import Convention, Conversion, Spelling

_MOST_SPELLINGS = 2000  # a column with more is prose
_MISSING = re.compile(r"[$€£]? ?[-–—]+ ?[$€£]?|\?+|\.|n/?a|n\.a\.|nan|null|none|nil|tb[cd]|\\N|#[A-Z/0]+[!?]?", re.I)
_BOOLEAN = {"true", "false"}


@dataclass(frozen=True)
class _Options:
    """One conversion, or two that both fit every cell."""

    conversions: list[Conversion]
    spellings: list[Spelling]


def convert(db: DuckDBPyConnection, labels: dict[str, str], delimiter: str) -> list[Conversion]:
    """One conversion for each column. An ambiguous column follows the others, or else the delimiter."""
    options = [_options(db, column, label) for column, label in labels.items()]
    proven = {each.conversions[0].convention for each in options if len(each.conversions) == 1}
    european = "decimal comma" in proven or (delimiter == ";" and "decimal point" not in proven)
    usual: set[Convention] = {"decimal comma", "day first"} if european else {"decimal point", "month first"}
    return [_choose(db, column, each, proven, usual) for column, each in zip(labels, options, strict=True)]


def _options(db: DuckDBPyConnection, column: str, label: str) -> _Options:
    spellings = _spellings(db, column)
    missing = [each for each in spellings if _MISSING.fullmatch(each.example)]
    present = [each for each in spellings if each not in missing]
    if not present or len(spellings) > _MOST_SPELLINGS:
        return _Options([Conversion(column)], spellings)
    cell = f"if({column} IN ({', '.join(literal(each.example) for each in missing)}), NULL, {column})"
    found = _conversions(db, cell if missing else column, label, present)
    if not found:
        return _Options([Conversion(column, warning=_why_text(present))], present)
    if missing:
        blank = f"has “{missing[0].example}” or the like in {count(sum(each.cells for each in missing), 'row')}"
        found = [replace(each, warning=f"{blank}, read as empty. {each.warning}".strip()) for each in found]
    return _Options(found, present)


def _spellings(db: DuckDBPyConnection, column: str) -> list[Spelling]:
    """A million cells have only a few spellings, so Python can afford to look at one example of each."""
    shape = "cell"
    for digit in "012345678":
        shape = f"replace({shape}, '{digit}', '9')"
    shape = f"if(regexp_full_match(cell, '[0-9]+'), repeat('9', strlen(cell)), {shape})"  # ids: many, and all different
    rows = db.execute(rf"""
        SELECT arg_min(cell, at_row), min(at_row), sum(cells)
        FROM (SELECT {column} AS cell, min(_row) AS at_row, count(*) AS cells FROM cells WHERE cell NOT NULL GROUP BY 1)
        GROUP BY {shape}, regexp_matches(cell, '^\D*0') ORDER BY 2 LIMIT {_MOST_SPELLINGS + 1}
    """).fetchall()
    return [Spelling(*row) for row in rows]


def _conversions(db: DuckDBPyConnection, cell: str, label: str, spellings: list[Spelling]) -> list[Conversion]:
    examples = [each.example for each in spellings]
    if {example.lower() for example in examples} <= _BOOLEAN:
        return [Conversion(f"{cell}::BOOLEAN")]
    if all(map(numbers.is_number, examples)):
        return dates.from_day_numbers(cell, label, examples) or numbers.conversions(cell, examples)
    found = dates.conversions(cell, examples)
    misfits = [_first(db, cell, f"{each.sql} IS NULL") for each in found]
    if found and all(misfits):
        named = " or ".join(dict.fromkeys(map(str, misfits)))
        return [Conversion(cell, warning=f"is kept as text: {named} does not fit its other dates.")]
    return [each for each, misfit in zip(found, misfits, strict=True) if not misfit]


def _why_text(spellings: list[Spelling]) -> str:
    """A warning if the column was evidently meant to hold numbers or dates."""
    for kind, fits in (("number", numbers.is_number), ("date", dates.is_date)):
        odd = [each for each in spellings if not fits(each.example)]
        if not odd:
            return "mixes decimal points and decimal commas, so it is kept as text. Use one of them throughout."
        if sum(each.cells for each in odd) * 2 <= sum(each.cells for each in spellings):
            return f"is kept as text: “{shorten(odd[0].example, 40)}” in row {odd[0].row} is not a {kind}."
    return ""


def _choose(
    db: DuckDBPyConnection, column: str, options: _Options, proven: set[Convention | None], usual: set[Convention]
) -> Conversion:
    if len(options.conversions) == 1:
        return options.conversions[0]
    dotted = all(re.match(r"\d+\.\d+\.", each.example) for each in options.spellings)

    def likelihood(each: Conversion) -> tuple[bool, ...]:
        is_date = each.convention in ("day first", "month first")
        monthly = is_date and not _first(db, column, f"day({each.sql}) > 1")
        return each.convention in proven, monthly, dotted and each.convention == "day first", each.convention in usual

    best, other = sorted(options.conversions, key=likelihood, reverse=True)
    differing = db.execute(f"""
        SELECT _row, {column}, {best.sql}, {other.sql} FROM cells WHERE {best.sql} <> {other.sql} ORDER BY _row LIMIT 1
    """).fetchone()
    if not differing:
        return best
    row, cell, taken, rejected = differing
    doubt = f"is ambiguous: “{cell}” in row {row} is read as {taken} ({best.convention}), but could be {rejected}."
    remedy = "If that is wrong, send it as XLSX."
    return replace(best, warning=f"{doubt} {remedy} {best.warning and f'It {best.warning}'}".strip())


def _first(db: DuckDBPyConnection, cell: str, condition: str) -> str | None:
    """Name the first cell that meets `condition`."""
    found = db.execute(f"SELECT {cell}, _row FROM cells WHERE {cell} NOT NULL AND {condition} LIMIT 1").fetchone()
    return f"“{found[0]}” in row {found[1]}" if found else None
