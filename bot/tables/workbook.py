"""XLSX, XLS, XLSB and ODS, split into sheets of cells. Values are calamine's, which is exact but knows no formats."""

import io
import re
from datetime import date, datetime, time

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bot.core.language import N_, _
from bot.core.text import shorten
from bot.tables import appearance, formulas, numbers
from bot.tables.appearance import Appearance, Values
from bot.tables.dates import is_period
from bot.tables.numbers import UNIT, is_number
from bot.tables.sheet import BETWEEN, MAX_ROWS, BadTable, Note, Sheet

_FORMATTED_CELLS = 500_000  # beyond this, a second reading for the formats would take too long

_HIDDEN = N_("Hidden sheets were not read: {names}.")
_UNFORMATTED = N_("Its number formats were not read, so currency and percent signs are missing.")
_ERRORS = N_("Some formulas give errors such as #REF!, and are read as empty.")
_UNSAVED = N_("Some formulas were saved without results and read as empty. Open it in Excel and save it again.")
_COMPUTED = N_("Its formulas were saved without results, so they were computed here.")


def split(data: bytes) -> tuple[list[Sheet], list[Note]]:
    """The visible sheets that hold anything, and notes on what is missing from them."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        if appearance.is_locked(data):
            raise BadTable(_("it is protected by a password. Send a copy without one.")) from None
        raise
    listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    hidden = [each.name for each in listed if each.visible != SheetVisibleEnum.Visible]
    visible = [book.get_sheet_by_name(each.name) for each in listed if each.name not in hidden]
    small = sum(each.height * each.width for each in visible) <= _FORMATTED_CELLS
    grids = appearance.grids(data) if small else {}

    sheets, results = [], formulas.missing_results(data)
    for each in visible:
        values = each.to_python(skip_empty_area=False, nrows=MAX_ROWS + 1)
        looks = appearance.of(values, grids.get(each.name) or grids.get("", []))
        formulas.fill_in(values, looks, results.get(each.name, {}))
        sheets.append(_sheet(each, values, looks))

    faults = {
        _HIDDEN: hidden,
        _UNFORMATTED: not grids and any(any(sheet.lines) for sheet in sheets),
        _ERRORS: appearance.has_errors(grids),
        _UNSAVED: any(None in results.get(each.name, {}).values() for each in visible),
        _COMPUTED: any(any(results.get(each.name, {}).values()) for each in visible),
    }
    notes = [Note(message, {"names": shorten(", ".join(hidden), 100)}) for message, found in faults.items() if found]
    return [sheet for sheet in sheets if any(sheet.lines)], notes


def _sheet(sheet: CalamineSheet, values: Values, looks: Appearance) -> Sheet:
    merged = sheet.merged_cell_ranges or looks.merged
    for (top, left), (bottom, _right) in merged:
        label = values[top][left] if top < len(values) and left < len(values[top]) else ""
        if isinstance(label, str | date):  # a label covers its rows, but an amount must not count twice
            for row in values[top + 1 : bottom + 1] if label else ():
                row[left] = label
    lines, signs = [], looks.shown | looks.units
    for index, row in enumerate(values):
        cells = (_text(value, signs.get((index, column), "")) for column, value in enumerate(row))
        lines.append(BETWEEN.join(cells).rstrip(BETWEEN))
    merged_to = {corner: right for corner, (_bottom, right) in merged if right > corner[1]}
    return Sheet(lines, sheet.name, shown=looks.shown, merged_to=merged_to)


def _text(value: object, shown: str) -> str:
    """The cell's value with its unit, spelled so that it can be read in only one way."""
    match value:
        case str() | bool():
            return str(value).strip()
        case int() | float() if not shown:
            return _digits(value)
        case int() | float():
            unit = next(iter(UNIT.findall(shown)), "")
            if re.fullmatch(r"0\d+", shown) or (is_period(shown) and not is_number(shown)):  # a postcode; "Year 1"
                return shown
            return f"{_digits(value * 100 if _is_fraction(value, shown, unit) else value)} {unit}".strip()
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value)


def _is_fraction(value: float, shown: str, unit: str) -> bool:
    """Whether it is shown times a hundred. A format such as 0.0"%" only puts the sign after it."""
    if unit != "%":
        return False
    percentage = numbers.read(shown, "decimal point")
    return not percentage or abs(abs(float(percentage.value)) - abs(value)) < 0.0051


def _digits(value: float) -> str:
    text = f"{value:.15g}"  # Excel's own precision
    if "e+" in text and abs(value) < 1e19:
        return str(int(value))  # a long id
    return f"{text}0" if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) else text
