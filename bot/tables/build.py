"""From a file's sheets to its tables.

Each sheet's main block is a flat table. Whatever that cannot hold is in the file's table of figures.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from duckdb import DuckDBPyConnection

from bot.core.language import N_, _
from bot.tables import blocks, display, duck, figures, flat, rows, summary
from bot.tables.blocks import Block
from bot.tables.dates import is_date
from bot.tables.figures import FigureRow
from bot.tables.names import identifier, unique
from bot.tables.sheet import BadTable, Note, Sheet, Table

_DISPLAYED = 40_000  # characters, for all of a file's sheets
_LIST = 100  # rows: a longer list is known by its columns and first rows
_MOST_TABLES = 20  # of one sheet
_APART = N_("It has a header of its own, so it is kept apart from the file's main table.")
_SKIPPED = N_("The sheet “{sheet}” was skipped: {reason}")


@dataclass
class Built:
    """All that was made of one file."""

    tables: list[Table] = field(default_factory=list)
    notes: dict[str, list[Note]] = field(default_factory=dict)  # by table; the file's own are under ""
    skipped: dict[str, BadTable] = field(default_factory=dict)  # by sheet
    rows: int = 0
    figures: int = 0
    is_model: bool = False  # or it holds only lists


def build(source: str, sheets: list[Sheet], missing: Sequence[Note] = ()) -> Built:
    stem, room = PurePosixPath(source).stem, _room(sheets)
    built = Built(notes={"": list(missing)})
    loose: list[FigureRow] = []
    with duck.connect() as db:
        for sheet in sheets:
            label = stem if len(sheets) == 1 else f"{stem[:30]} {sheet.name}"
            try:
                loose += _add_sheet(db, built, label, source, sheet, room)
            except BadTable as reason:
                built.skipped[sheet.name] = reason
                built.notes[""].append(Note(_SKIPPED, {"sheet": sheet.name, "reason": reason}))
        if loose:
            built.tables.append(figures.build(db, _name(f"{stem[:50]} figures", built), source, loose))
    if built.tables and built.notes[""]:
        first = built.tables[0]
        built.tables[0] = replace(first, summary=summary.noted(first.summary, built.notes[""]))
    return built


def _add_sheet(
    db: DuckDBPyConnection, built: Built, label: str, source: str, sheet: Sheet, room: int
) -> list[FigureRow]:
    """Add a sheet's flat tables to `built`. Returns the sheet's figures, unless its flat table holds them all."""
    if not (found := blocks.find(sheet)):
        raise BadTable(_("it is empty. Export it again."))
    main, *others = _by_header(sheet, found)
    reports = [group for group in others if _is_report(sheet, group[0])][:_MOST_TABLES]
    labels = [label, *(f"{label[:40]} {rows.filled(group[0].labels)[0]}" for group in reports)]
    made = [flat.build(db, source, sheet, group) for group in (main, *reports)]

    loose = list(figures.find(sheet, found))
    is_list = len(found) == 1 and not found[0].across
    is_model = any(block.across for block in found) or not (sheet.delimiter or (is_list and found[0].header))
    numbers = sum(figure.value is not None for figure in loose)
    if len(main[0].body) > figures.LONGEST:
        numbers += made[0].numbers
    if is_list and made[0].numbers >= numbers:
        loose = []
    displayed = ""
    if is_model or not is_list or (len(sheet.lines) <= _LIST and (loose or sheet.shown)):
        displayed = display.grid(sheet, room)
    for each, table in zip(labels, made, strict=True):
        name = _name(each, built)
        text = summary.without_rows(table.summary) if is_model and table is made[0] else table.summary
        built.tables.append(
            Table(name, text, table.parquet, displayed if table is made[0] else "", source, table.conventions)
        )
        built.notes[name] = [note for note in table.notes if note.doubt or not is_model]  # its figures lose nothing
        if table is not made[0] and not is_model:
            built.notes[name].insert(0, Note(_APART, {}))
        built.rows += table.rows
    built.figures += numbers
    built.is_model |= is_model
    return loose


def _by_header(sheet: Sheet, found: list[Block]) -> list[list[Block]]:
    """Group the blocks by header, with the main group first.

    That is a statement's transactions, or else the earliest group that no others dwarf.
    """
    groups: dict[tuple[str, ...] | int, list[Block]] = {}
    for place, block in enumerate(found):
        groups.setdefault(tuple(block.labels) or place, []).append(block)
    largest = max(map(_size, groups.values()))
    large = [group for group in groups.values() if _size(group) * 4 >= largest]
    dated = [group for group in large if _is_dated(sheet, group[0]) and not large[0][0].across]
    main = (dated or large)[0]
    return [main, *(group for group in groups.values() if group is not main)]


def _size(group: list[Block]) -> int:
    return sum(len(block.body) for block in group) * len(rows.filled(group[0].labels))


def _is_dated(sheet: Sheet, block: Block) -> bool:
    return len(block.labels) > 2 and any(is_date(sheet.row(index)[0]) for index in block.body[:10])


def _is_report(sheet: Sheet, block: Block) -> bool:
    """Whether it needs a flat table of its own. A model's many small blocks do not."""
    if not block.header or not block.body:
        return False
    return len(block.body) > figures.LONGEST or (not block.across and (bool(sheet.delimiter) or len(block.body) >= 20))


def _room(sheets: list[Sheet]) -> int:
    """An equal share of the display for each sheet, with what the small ones leave going to the large."""
    left = _DISPLAYED
    if len(sheets) > 1:
        for served, need in enumerate(sorted(len(display.grid(sheet, _DISPLAYED)) for sheet in sheets)):
            if need * (len(sheets) - served) > left:
                return left // (len(sheets) - served)
            left -= need
    return _DISPLAYED


def _name(label: str, built: Built) -> str:
    return unique(identifier(label, "sheet", duck.reserved_words()), [table.name for table in built.tables])
