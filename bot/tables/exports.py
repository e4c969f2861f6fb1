"""Next month's export of a kept table: recognising it, and appending it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bot.core.language import _
from bot.tables import months, summary
from bot.tables.sheet import BadTable, Table

if TYPE_CHECKING:  # the child process imports this module, and has no use for SQLAlchemy
    from bot.store.datasets import Dataset, Listed

FIGURES = "_figures"  # ends the name of a file's table of figures
_DATE_OR_COPY = re.compile(r"(?:[qhvw]|fy)?|st|nd|rd|th|t|z|at|to|am|pm|copy|of|kopie|copie|copia|копия|копія")


def same_series(one: "Dataset | Listed", other: "Dataset | Listed") -> bool:
    """Whether they have the same columns, and names that differ only by a date or a copy mark."""
    if one.name == other.name or _columns(one.summary) != _columns(other.summary):
        return False
    words, others = (set(re.split(r"[\d_]+", table.name)) for table in (one, other))
    return all(_DATE_OR_COPY.fullmatch(word) or months.is_month(word) for word in words ^ others)


def stand_ins(named: Sequence["Listed"], kept: Sequence["Listed"]) -> dict[str, str]:
    """For each of the tables that has one, its newest export that nobody has yet decided about."""
    waiting = [table for table in reversed(kept) if table.follows and table not in named]
    return {
        old.name: new.name
        for old in named
        for new in waiting
        if same_series(old, new) and new.stored_at > old.stored_at
    }


def append(old: Table, new: Table) -> tuple[Table, int]:
    """One table, and how many rows were in both. Only rows with a date are taken to be the same row twice."""
    from bot.tables import duck

    db = duck.connect()
    kinds: dict[str, set[str]] = {}
    parts = []
    for number, table in enumerate((old, new)):
        Path(f"{number}.parquet").write_bytes(table.parquet)
        part = db.read_parquet(f"{number}.parquet")
        [counts] = part.aggregate("count(COLUMNS(*))").fetchall()
        selected = [f"{number} AS _part"]
        for name, kind, cells in zip(map(duck.quoted, part.columns), map(str, part.types), counts, strict=True):
            selected.append(name if cells else f"NULL AS {name}")  # an empty column has no type of its own
            if cells and name != '"_row"':
                kinds.setdefault(name, set()).add(
                    "number" if duck.is_numeric(kind) else kind.replace("TIMESTAMP", "DATE")
                )
        parts.append(f"SELECT {', '.join(selected)} FROM '{number}.parquet'")
    remarks = _remarks(old, new)
    if clash := next((name for name, each in kinds.items() if len(each) > 1), None):
        raise BadTable(_("Their column {column} holds different kinds of values. Replace, or keep both.", column=clash))

    dated = " OR ".join(f"{name} NOT NULL" for name, each in kinds.items() if each == {"DATE"}) or "false"
    columns = ", ".join(kinds)
    db.execute(f"""
        CREATE TABLE stacked AS
        SELECT *, row_number() OVER (PARTITION BY _part, {columns}) AS _nth FROM ({" UNION ALL BY NAME ".join(parts)});
        CREATE TABLE joined AS SELECT * EXCLUDE (_part, _nth) FROM stacked
        QUALIFY NOT ({dated}) OR _part = min(_part) OVER (PARTITION BY _nth, {columns}) ORDER BY _part, _row
    """)
    text = summary.write(db, "joined", f"several exports, the latest being {new.source}", remarks, [])
    repeated = len(db.table("stacked")) - len(db.table("joined"))
    return Table(old.name, text, duck.parquet(db, "joined"), source=new.source), repeated


def _remarks(old: Table, new: Table) -> dict[str, str]:
    """The remarks on their columns, which must agree on each one's currency."""
    remarks = {column.name: column.remark for column in summary.columns(old.summary)}
    for name, _type, remark in summary.columns(new.summary):
        units = {each.rpartition("; ")[2] for each in (remark, remarks.get(name, ""))}
        if sum(unit.startswith("in ") and unit != "in UTC" for unit in units) > 1:
            raise BadTable(_("Their column {column} is in different units. Replace, or keep both.", column=name))
        remarks[name] = remark or remarks.get(name, "")
    return remarks


def _columns(text: str) -> set[str]:
    """Without those that only one month's stray cells may have called for."""
    names = {column.name for column in summary.columns(text)}
    return names - {f"{name}_{beside}" for name in names for beside in ("text", "unit")}
