"""What a reference in a formula points at, however it is written."""

import re

from bot.workbooks.addresses import LAST_COLUMN, LAST_ROW, Area, Cell, area_at, split_sheet
from bot.workbooks.contents import Contents, Formula, NamedTable

_TABLE_PART = re.compile(r"\[((?:'.|[^][])+)]")


def areas_of(reference: str, at: Cell, down: int, across: int, contents: Contents) -> list[Area]:
    """The area that a reference points at, or one on each sheet of Jan:Dec!B2.

    Empty for a defined name or for another workbook.
    """
    name, bracket, parts = reference.partition("[")
    if table := contents.tables.get(name.lower()):
        return _in_table(table, bracket + parts, at)
    sheets, place = split_sheet(reference)
    if not sheets:
        area = area_at(at.sheet, place, down, across)
        return [area] if area else []
    ends = [contents.sheet_named(each) for each in sheets.split(":")]
    if not ends[0] or not ends[-1] or not (area := area_at(ends[0], place, down, across)):
        return []
    if len(ends) == 1:
        return [area]
    first, last = sorted((contents.sheets.index(ends[0]), contents.sheets.index(ends[-1])))
    return [area._replace(sheet=sheet) for sheet in contents.sheets[first : last + 1]]


def as_written(formula: Formula) -> str:
    """A formula's text as it reads in its own cell, without the equals sign."""
    if not formula.down and not formula.across:
        return formula.text
    from openpyxl.formula.translate import Translator

    copied = Translator(f"={formula.text}", "A1").translate_formula(row_delta=formula.down, col_delta=formula.across)
    return str(copied)[1:]


def in_line(area: Area, at: Cell) -> Area | None:
    """The cell of a range that is in the formula's row or column."""
    row = area.top if area.height == 1 else at.row
    column = area.left if area.width == 1 else at.column
    if area.top <= row <= area.bottom and area.left <= column <= area.right:
        return Area(area.sheet, row, column, row, column)
    return None


def within_reach(start: Area, moves: list[str]) -> Area:
    """Where OFFSET can lead with these arguments: it stays on its sheet, and mostly in its row or column."""
    rows, columns, height, width = [*moves, "", "", "", ""][:4]
    if rows not in ("", "0") or height not in ("", "1"):
        start = start._replace(top=1, bottom=LAST_ROW)
    if columns not in ("", "0") or width not in ("", "1"):
        start = start._replace(left=1, right=LAST_COLUMN)
    return start


def bounds(areas: list[Area]) -> list[Area]:
    """On each sheet, the smallest area that holds them all."""
    found = []
    for sheet in {area.sheet for area in areas}:
        _, tops, lefts, bottoms, rights = zip(*(area for area in areas if area.sheet == sheet), strict=True)
        found.append(Area(sheet, min(tops), min(lefts), max(bottoms), max(rights)))
    return found


def _in_table(table: NamedTable, written: str, at: Cell) -> list[Area]:
    whole = table.area
    top, bottom = whole.top + table.header_rows, whole.bottom - table.total_rows
    spans = {
        "#all": (whole.top, whole.bottom),
        "#headers": (whole.top, top - 1),
        "#data": (top, bottom),
        "#totals": (bottom + 1, whole.bottom),
        "#this row": (max(at.row, top), min(at.row, bottom)),
    }
    rows: list[tuple[int, int]] = []
    columns = []
    for part in _TABLE_PART.findall(written.lower()):
        if part in spans:
            rows.append(spans[part])
        elif (name := re.sub("'(.)", r"\1", part)) in table.columns:
            columns.append(whole.left + table.columns.index(name))
        else:
            return []
    if any(first > last for first, last in rows) or "@" in _TABLE_PART.sub("", written):
        return []
    edges, columns = [edge for span in rows for edge in span] or [top, bottom], columns or [whole.left, whole.right]
    return [Area(whole.sheet, min(edges), min(columns), max(edges), max(columns))]
