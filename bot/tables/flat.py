"""The rows under one header, as a typed table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from bot.core.language import N_, _
from bot.core.text import shorten
from bot.tables import cells, columns, duck, rows, summary, totals
from bot.tables.blocks import Block
from bot.tables.names import identifier, unique
from bot.tables.sheet import BadTable, Note, Sheet

_STRAYS = N_("Column {column} has “{cell}” in row {row}. What does not fit the column is in {column}_text.")


@dataclass(frozen=True)
class Flat:
    """A table that has no name yet."""

    summary: str
    parquet: bytes
    notes: list[Note]
    rows: int
    numbers: int  # cells
    conventions: tuple[str, ...]


def build(db: DuckDBPyConnection, source: str, sheet: Sheet, blocks: list[Block]) -> Flat:
    """Build one typed table from blocks that have the same header."""
    first = blocks[0]
    sources = cells.load(db, sheet, blocks)
    notes = totals.remove_remarks(db, sources, first.labels)
    notes += totals.remove_marked(db, sources, len(first.labels))
    remarks, headings, doubts, conventions = _type(db, sheet, first, sources)
    notes += totals.remove_totals(db, sources, first.across)
    notes += [*doubts, *_strays(db, [name for name in db.table("typed").columns[1:] if name not in remarks])]

    told = [note.english() for note in notes]
    if first.above:
        title = " / ".join(" ".join(rows.filled(sheet.row(index))) for index in first.above)
        told.insert(0, f"Written above the header: {shorten(title, 500)}")
    if not first.header:
        told.insert(0, "It seems to have no header, so its columns are numbered.")
    origin = f"{source}, sheet “{sheet.name}”" if sheet.name else source
    text = summary.write(db, "typed", origin, remarks, told)
    counts = [f"count({duck.quoted(each.name)})" for each in summary.columns(text) if duck.is_numeric(each.type)]
    [(size, *numbers)] = db.execute(f"SELECT {', '.join(['count(*)', *counts])} FROM typed").fetchall()
    return Flat(text, duck.parquet(db, "typed", headings), notes, size, sum(numbers), conventions)


class _Typed(NamedTuple):
    """What typing a table's columns found."""

    remarks: dict[str, str]  # by column
    headings: dict[str, str]  # as the file has them
    notes: list[Note]
    conventions: tuple[str, ...]  # that are certain


def _type(db: DuckDBPyConnection, sheet: Sheet, block: Block, sources: list[str]) -> _Typed:
    """Make the table `typed` from `cells`, giving each column a name and a type."""
    labels = _labels(db, sources, block.labels)
    headings = dict(zip(sources, map(" ".join, block.headings), strict=False))
    names: list[str] = []
    for place, label in enumerate(labels.values(), 1):
        names.append(unique(identifier(label, f"column_{place}", duck.reserved_words()), names))

    conversions, conventions = columns.convert(db, labels, sheet.delimiter, sheet.proven.get(frozenset(names), ()))
    selected, remarks, notes = {}, {}, []
    beside: dict[str, str] = {}
    for column, name, conversion in zip(labels, names, conversions, strict=True):
        selected[name] = conversion.sql
        heading = headings.get(column, "")
        headed = (
            ""
            if re.sub("[ -]", "_", heading.lower()) in (name.lstrip("_"), "")
            else f"headed “{shorten(heading, 120)}”"
        )
        remarks[name] = "; ".join(filter(None, [headed, conversion.remark]))
        if not block.across:  # or each month would be three columns; the table of figures has words and units
            beside |= {f"{name}_text": conversion.strays, f"{name}_unit": conversion.units}
        worth_telling = [note for note in conversion.notes if note.doubt or not block.across]
        notes += [replace(note, values={**note.values, "column": name}) for note in worth_telling]
    for name, sql in beside.items():
        if sql:
            selected[unique(name, selected)] = sql
    listed = ", ".join(f"{sql} AS {duck.quoted(name)}" for name, sql in selected.items())
    db.execute(f"CREATE OR REPLACE TABLE typed AS SELECT _row, {listed} FROM cells")
    own = {name: headings.get(column, "") for column, name in zip(labels, names, strict=True)}
    return _Typed(remarks, own, notes, conventions)


def _strays(db: DuckDBPyConnection, added: list[str]) -> Iterator[Note]:
    """Yield a note for each added column of stray cells, and drop the added columns that are empty.

    One is empty if it held only the word of a total that has been left out.
    """
    for name in added:
        column, _mark, kind = name.rpartition("_")
        found = db.execute(
            f"SELECT _row, {duck.quoted(name)} AS _cell FROM typed WHERE _cell NOT NULL LIMIT 1"
        ).fetchall()
        if not found:
            db.execute(f"ALTER TABLE typed DROP {duck.quoted(name)}")
        elif kind == "text":
            [(row, cell)] = found
            yield Note(_STRAYS, {"column": column, "row": row, "cell": shorten(cell, 40)})


def _labels(db: DuckDBPyConnection, sources: list[str], labels: list[str]) -> dict[str, str]:
    """The label of each column that has a label or a value."""
    [(_rows, *filled)] = db.execute("SELECT count(COLUMNS(*)) FROM cells").fetchall()
    if not any(filled):
        header = shorten(" ".join(labels), 80)
        raise BadTable(_("it has no rows below “{header}”. Export it again with its data.", header=header))
    padded = labels + [""] * len(sources)
    return {source: label for source, label, used in zip(sources, padded, filled, strict=False) if label or used}
