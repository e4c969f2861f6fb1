"""From a sheet's cells to a typed table and its summary. Writes scratch files in the working directory."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from bot.core.text import count, shorten
from bot.tables import cells, columns, display, header, totals
from bot.tables.duck import connect, quoted
from bot.tables.names import identifier, unique
from bot.tables.sheet import BadTable, Conversion, Sheet, Table

_ALL_ROWS_UP_TO = 50  # some seats have no tools, and see only the summary
_FIRST_ROWS = 5
_PREVIEW_CHARACTERS = 12_000


def build(label: str, sheet: Sheet) -> Table:
    top = header.find(sheet)
    with connect() as db:
        sources = cells.load(db, sheet, top)
        notes = [] if top.labels else ["It seems to have no header, so its columns are numbered."]
        notes += totals.remove_labelled(db, sources, top.labels)
        labels = _labels(db, sources, top.labels)
        conversions = columns.convert(db, labels, sheet.delimiter)

        reserved = _reserved_words(db)
        names: list[str] = []
        for place, each in enumerate(labels.values(), 1):
            names.append(unique(identifier(each, f"column_{place}", reserved), names))
        selected = ", ".join(f"{each.sql} AS {quoted(name)}" for name, each in zip(names, conversions, strict=True))
        db.execute(f"CREATE TABLE typed AS SELECT _row, {selected} FROM cells")
        notes += totals.remove_unlabelled(db)
        notes += [
            f"Column {name} {each.warning}" for name, each in zip(names, conversions, strict=True) if each.warning
        ]

        db.execute("COPY typed TO 'table.parquet' (COMPRESSION zstd, COMPRESSION_LEVEL 1)")
        summary = _summary(db, top.title, list(labels.values()), conversions, notes)
    return Table(identifier(label, "sheet", reserved), summary, Path("table.parquet").read_bytes(), tuple(notes))


def _labels(db: DuckDBPyConnection, sources: list[str], labels: list[str]) -> dict[str, str]:
    """The label of each column that has a label or a value."""
    _, *filled = db.execute("SELECT count(COLUMNS(*)) FROM cells").fetchall()[0]
    if not any(filled):
        raise BadTable(f"it has no rows below “{shorten(' '.join(labels), 80)}”. Export it again with its data.")
    padded = labels + [""] * len(sources)
    return {source: label for source, label, used in zip(sources, padded, filled, strict=False) if label or used}


def _reserved_words(db: DuckDBPyConnection) -> set[str]:
    keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    return {word for (word,) in db.execute(keywords).fetchall()}


def _summary(
    db: DuckDBPyConnection, title: str, labels: list[str], conversions: list[Conversion], notes: list[str]
) -> str:
    table = db.table("typed")
    size = len(table)
    lines = [f"{count(size, 'row')}." + (f" Written above the header: {shorten(title, 500)}" if title else "")]
    lines += ["Columns:", "- _row INTEGER (the row's number in the file)"]
    for name, kind, label, each in zip(table.columns[1:], table.types[1:], labels, conversions, strict=True):
        original = f"headed “{shorten(label, 120)}”" if label.lower().replace(" ", "_") not in (name, "") else ""
        remarks = "; ".join(filter(None, [original, each.remark]))
        lines.append(f"- {name} {kind}" + (f" ({remarks})" if remarks else ""))

    rows = [display.line(row, 200) for row in table.limit(_ALL_ROWS_UP_TO).fetchall()]
    if size > _ALL_ROWS_UP_TO or sum(map(len, rows)) > _PREVIEW_CHARACTERS:
        rows = rows[:_FIRST_ROWS]
    lines += [*notes, "All rows:" if len(rows) == size else f"First {count(len(rows), 'row')}:"]
    return "\n".join([*lines, display.line(table.columns, 200), *rows])
