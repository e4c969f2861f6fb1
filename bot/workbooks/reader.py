"""Reads an XLSX file's formulas and saved results in one pass. openpyxl needs two, and ten times as long."""

import re
import zipfile
import zlib
from datetime import datetime
from typing import Literal
from xml.etree.ElementTree import Element, ParseError

from bot.workbooks.addresses import Area, Cell, area_at, number_of, quoted
from bot.workbooks.contents import Contents, ErrorValue, Formula, NamedTable, Value, WorkbookError
from bot.workbooks.package import Package

MOST_FORMULAS = 100_000
MOST_BYTES = 40 * 2**20  # of the sheets' XML, which is about a million cells
_TRUE = ("1", "true")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0%"} | dict.fromkeys(("14", "15", "16", "17", "22"), "d")


def read(data: bytes) -> Contents:
    try:
        return _read(Package(data))
    except WorkbookError:
        raise
    except (zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError):
        raise WorkbookError("Its formulas cannot be read. Ask the founder to save it as XLSX and send it.") from None


def _read(package: Package) -> Contents:
    parts = package.sheets()
    if sum(package.archive.getinfo(part).file_size for part in parts.values()) > MOST_BYTES:
        raise WorkbookError("It is too large to compute. Ask for a copy without its sheets of raw data.")
    contents = Contents(list(parts), has_macros=bool(package.linked(package.main, "vbaProject")))
    _read_settings(package.workbook, contents)
    texts = [_text(each) for part in package.linked(package.main, "sharedStrings") for each in package.xml(part)]
    formats = _formats(package)
    for sheet, part in parts.items():
        _read_cells(package.xml(part), sheet, contents, texts, formats)
        _read_tables_and_comments(package, part, sheet, contents)
        _read_pivots(package, part, sheet, contents)
    if not any(contents.values.get(cell) for cell in contents.formulas):  # a program that cannot compute writes zeros
        contents.values = {cell: value for cell, value in contents.values.items() if cell not in contents.formulas}
    return contents


def _read_settings(workbook: Element, contents: Contents) -> None:
    settings = {name: value for each in workbook if each.tag.endswith("Pr") for name, value in each.items()}
    if settings.get("fullPrecision", "1") not in _TRUE:
        raise WorkbookError("It rounds every cell as displayed, which cannot be reproduced. Ask for that to be off.")
    contents.iterates = settings.get("iterate") in _TRUE
    if settings.get("date1904") in _TRUE:
        contents.epoch = contents.epoch.replace(1904, 1, 1)
    sheets = workbook.findall("{*}sheets/{*}sheet")
    contents.hidden_sheets = {each.attrib["name"] for each in sheets if each.get("state", "visible") != "visible"}
    for name in workbook.iterfind("{*}definedNames/{*}definedName"):
        scope = sheets[int(name.attrib["localSheetId"])].attrib["name"] if "localSheetId" in name.attrib else ""
        contents.names[scope, name.attrib["name"].lower()] = name.text or ""


def _formats(package: Package) -> dict[str, Literal["date", "percent"]]:
    """The styles that show a number as a date or a percentage, by their index."""
    found: dict[str, Literal["date", "percent"]] = {}
    for styles in map(package.xml, package.linked(package.main, "styles")):
        codes = {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            used = style.get("numFmtId", "")
            code = re.sub(r'"[^"]*"|\[[^]]*]|[\\_*].', "", codes.get(used) or _BUILT_IN_FORMATS.get(used, "")).lower()
            if "%" in code:
                found[str(number)] = "percent"
            elif re.search("[dy]|mmm", code) and not re.search("[0#]|standard", code):
                found[str(number)] = "date"
    return found


def _read_cells(
    xml: Element, sheet: str, contents: Contents, texts: list[str], formats: dict[str, Literal["date", "percent"]]
) -> None:
    space = xml.tag.removesuffix("worksheet")
    shared: dict[str, tuple[Cell, str]] = {}
    row = 0
    for line in xml.iterfind("{*}sheetData/*"):
        row, column = int(line.get("r", row + 1)), 0
        if line.get("hidden") in _TRUE:
            contents.hidden_rows.setdefault(sheet, []).append(row)
        for element in line:
            column = number_of(element.get("r", "").rstrip("0123456789")) or column + 1
            cell = Cell(sheet, row, column)
            if (value := _value(element, space, texts, contents)) is not None:
                contents.values[cell] = value
            if (formula := element.find(f"{space}f")) is not None:
                _add_formula(cell, formula, "cm" in element.attrib, shared, contents)
            if shown_as := formats.get(element.get("s", "")):
                contents.formats[cell] = shown_as


def _value(cell: Element, space: str, texts: list[str], contents: Contents) -> Value:
    written = cell.findtext(f"{space}v")
    match cell.get("t", "n"):
        case "inlineStr":
            return "".join(map(_text, cell.iterfind(f"{space}is")))
        case "str":
            return written
        case _ if not written:
            return None
        case "s":
            return texts[int(written)]
        case "b":
            return written in _TRUE
        case "e":
            return ErrorValue(written)
        case "d":
            return contents.days(datetime.fromisoformat(written))
        case _:
            return float(written)


def _add_formula(
    cell: Cell, formula: Element, spills: bool, shared: dict[str, tuple[Cell, str]], contents: Contents
) -> None:
    kind, text = formula.get("t"), formula.text or ""
    fills = area_at(cell.sheet, formula.get("ref", "")) if kind in ("array", "dataTable") else None
    if len(contents.formulas) + (fills.size if fills else 1) > MOST_FORMULAS:
        raise WorkbookError(f"It has over {MOST_FORMULAS:,} formulas, which is the limit.")
    if kind == "shared":
        first, text = shared.setdefault(formula.attrib["si"], (cell, text))
        contents.formulas[cell] = Formula(text, cell.row - first.row, cell.column - first.column)
    elif fills:
        whole = Formula(text if kind == "array" else "TABLE()", array=fills, spills=spills)
        contents.formulas |= dict.fromkeys(fills.cells(), whole)
    elif text:
        contents.formulas[cell] = Formula(text)


def _read_tables_and_comments(package: Package, part: str, sheet: str, contents: Contents) -> None:
    for table in map(package.xml, package.linked(part, "table")):
        columns = [_unescaped(each.attrib["name"]).lower() for each in table.iterfind("{*}tableColumns/*")]
        headers, totals = int(table.get("headerRowCount", 1)), int(table.get("totalsRowCount", 0))
        contents.tables[table.attrib["displayName"].lower()] = NamedTable(_area(sheet, table), columns, headers, totals)
    for comments in map(package.xml, package.linked(part, "comments")):
        for comment in comments.iterfind("{*}commentList/*"):
            contents.comments[_area(sheet, comment).first] = "".join(map(_text, comment))
    for thread in map(package.xml, package.linked(part, "threadedComment")):  # whose plain copy is mostly a notice
        for comment in reversed(thread):
            contents.comments[_area(sheet, comment).first] = comment.findtext("{*}text", "")


def _read_pivots(package: Package, part: str, sheet: str, contents: Contents) -> None:
    """Record a pivot table's cells as formulas. They look like constants, but go stale when their source changes."""
    for pivot in package.linked(part, "pivotTable"):
        for cache in map(package.xml, package.linked(pivot, "pivotCacheDefinition")):
            for source in cache.iterfind(".//{*}worksheetSource"):
                reference = source.get("name") or f"{quoted(source.get('sheet', sheet))}!{source.get('ref')}"
                for location in package.xml(pivot).iterfind("{*}location"):
                    filled = filter(contents.values.__contains__, _area(sheet, location).cells())
                    contents.formulas |= dict.fromkeys(filled, Formula(f"PIVOT({reference})"))


def _area(sheet: str, element: Element) -> Area:
    if area := area_at(sheet, element.attrib["ref"]):
        return area
    raise ValueError(element.attrib["ref"])


def _text(element: Element) -> str:
    runs = (*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t"))
    return _unescaped("".join(run.text or "" for run in runs))


def _unescaped(text: str) -> str:
    return re.sub("_x(00[0-9a-fA-F]{2})_", lambda found: chr(int(found[1], 16)), text)
