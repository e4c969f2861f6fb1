"""The cells and changes that a script names, checked. A slip here must not pass as a what-if with no effect."""

import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from bot.workbooks import texts
from bot.workbooks.addresses import Area, Cell, area_at, split_sheet
from bot.workbooks.contents import Contents, Value, WorkbookError
from bot.workbooks.references import areas_of

MOST_CELLS = 20_000  # in one range


def area_named(reference: object, contents: Contents) -> Area:
    """Resolve Sheet!B4, Sheet!B3:M3 or a defined name. Quotes around the sheet are optional, as is the only sheet."""
    written = str(reference).strip()
    sheet, place = split_sheet(written)
    home = contents.sheet_named(sheet) if sheet else contents.sheets[0]
    if not home:
        raise WorkbookError(f"There is no sheet {sheet!r}. The sheets are {contents.sheets}.")
    if definition := contents.definition(place, home):
        areas = areas_of(definition, Cell(home, 1, 1), 0, 0, contents)
    else:
        areas = [area] if (area := area_at(home, place)) and (sheet or len(contents.sheets) == 1) else []
    if len(areas) != 1:
        example = Cell(contents.sheets[0], 4, 2)
        raise WorkbookError(f"{written!r} is no cell or range. Write it like {example} or {example}:M4.")
    if areas[0].size > MOST_CELLS:
        raise WorkbookError(f"{written} has over {MOST_CELLS:,} cells. Name a smaller range.")
    return areas[0]


def checked_changes(changes: object, contents: Contents) -> dict[Cell, Value]:
    """Validate a script's changes, and return each cell's new value. A range takes one value, or one for each cell."""
    if not isinstance(changes, Mapping):
        raise WorkbookError('`changes` must be a dict, such as {"Inputs!B4": 0.04}, or {} for none.')
    found = {}
    for reference, given in changes.items():
        area = area_named(reference, contents)
        values = _flat(given) if isinstance(given, list | tuple) else [given] * area.size
        if len(values) != area.size:
            raise WorkbookError(f"{area} has {area.size} cells, and was given {len(values)} values.")
        for cell, value in zip(area.cells(), values, strict=True):
            formula = contents.formulas.get(cell)
            if formula and formula.array and formula.array.size > 1:
                raise WorkbookError(f"{cell} is part of the array {formula.array}. Change that array's inputs.")
            found[cell] = _value(cell, value, contents)
    return found


def _flat(values: list[object] | tuple[object, ...]) -> list[object]:
    return [each for row in values for each in (row if isinstance(row, list | tuple) else [row])]


def _value(cell: Cell, given: object, contents: Contents) -> Value:
    if isinstance(given, str) and contents.formats.get(cell) == "date":
        with suppress(ValueError):
            given = datetime.fromisoformat(given)
    saved = contents.values.get(cell)
    match given:
        case None | bool():
            return given
        case int() | float() | Decimal() if math.isfinite(given):
            return float(given)
        case date():
            return contents.days(given)
        case str() if given.startswith("="):
            raise WorkbookError(f"{cell} takes a value, and no formula. Work the value out in the script.")
        case str() if isinstance(saved, float) or (saved is None and given.strip("$€£% ")[:1].isdigit()):
            raise WorkbookError(f"{cell} needs a number or a date, and {given!r} is text. 4% is 0.04.")
        case str() if texts.AMOUNT.fullmatch(given.strip()) and not texts.is_figure(str(saved)):
            raise WorkbookError(f"{cell} would hold {given!r} as text. Give it as a number.")
        case str() if not contents.mixes_case and given not in (
            known := contents.spellings.get(given.lower(), {given})
        ):
            raise WorkbookError(f"For {cell}, write {given!r} as the workbook does: {min(known)!r}.")
        case str() if given.isprintable():
            return given
    raise WorkbookError(f"{cell} cannot hold {given!r}.")
