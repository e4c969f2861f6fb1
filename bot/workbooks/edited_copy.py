"""The founder's own file with some cells changed. Only values are touched, so formats and charts stay as they were."""

import io
import re
import zipfile
from collections.abc import Mapping
from xml.dom.minidom import Document, Element, parseString

from bot.workbooks.addresses import Cell, number_of
from bot.workbooks.contents import Contents, ErrorValue, Value
from bot.workbooks.model import FinancialModel, same
from bot.workbooks.package import Package
from bot.workbooks.references import areas_of, as_written

_BEFORE_SETTINGS = ("sheets", "functionGroups", "externalReferences", "definedNames")
_OTHER_WORKBOOK = re.compile(r"\[[1-9]\d*]")  # [0] is this one
_BETWEEN_COMMAS = re.compile(r"(?:'[^']*'|[^,])+")  # a sheet's name may have a comma of its own


def edited_copy(data: bytes, model: FinancialModel, changes: Mapping[Cell, Value]) -> bytes:
    """A copy of the XLSX file with these changes and their results.

    A formula that is refused loses its result, and Excel computes it on opening.
    """
    package, contents = Package(data), model.contents
    formulas = (cell for cell, formula in contents.formulas.items() if not formula.text.startswith("PIVOT("))
    fresh = dict.fromkeys(formulas) | model.results(changes) | dict(changes)
    news = {cell: value for cell, value in fresh.items() if cell in changes or value != contents.values.get(cell, ...)}

    parts = {name: package.archive.read(name) for name in package.archive.namelist()}
    for sheet, part in package.sheets().items():
        if on_sheet := {cell: value for cell, value in news.items() if cell.sheet == sheet}:
            parts[part] = _edited_sheet(parts[part], sheet, on_sheet, changes, contents)
    for name in parts:
        if re.search(r"charts/chart[^/]*\.xml$", name):
            parts[name] = _edited_chart(parts[name], contents.values | news, contents)
    parts[package.main] = _computing_on_opening(parts[package.main])
    for chain in package.linked(package.main, "calcChain"):  # Excel calls a file damaged if this lists a lost formula
        del parts[chain]
        for name in parts:
            if name.endswith((".rels", "[Content_Types].xml")):
                parts[name] = re.sub(rb"<[^<>]*calcChain[^<>]*/>", b"", parts[name])

    with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return copy.getvalue()


def _edited_sheet(
    xml: bytes, sheet: str, news: Mapping[Cell, Value], changes: Mapping[Cell, Value], contents: Contents
) -> bytes:
    document = parseString(xml)
    grid = _Grid(document.getElementsByTagNameNS("*", "sheetData")[0], sheet)
    for cell, value in news.items():
        element = grid.cell(cell)
        if cell in changes:
            for formula in _children(element, "f"):
                if formula.getAttribute("t") == "shared" and formula.firstChild:
                    _unshare(formula.getAttribute("si"), grid, contents)
                element.removeChild(formula)
            _drop(element, "cm")
        _put(element, value, is_result=cell not in changes)
    return document.toxml("utf-8")


class _Grid:
    """A sheet's cell elements. One that is missing is made in its place."""

    def __init__(self, data: Element, sheet: str) -> None:
        self._data = data
        self._rows: dict[int, Element] = {}
        self.cells: dict[Cell, Element] = {}
        row = 0
        for line in _children(data, "row"):
            row, column = int(line.getAttribute("r") or row + 1), 0
            line.setAttribute("r", str(row))
            self._rows[row] = line
            for element in _children(line, "c"):
                column = number_of(element.getAttribute("r").rstrip("0123456789")) or column + 1
                element.setAttribute("r", Cell(sheet, row, column).place)
                self.cells[Cell(sheet, row, column)] = element

    def cell(self, cell: Cell) -> Element:
        if cell.row not in self._rows:
            below = min((row for row in self._rows if row > cell.row), default=0)
            self._rows[cell.row] = _add(self._data, "row", before=self._rows.get(below), r=str(cell.row))
        if cell not in self.cells:
            line = self._rows[cell.row]
            columns = ((number_of(each.getAttribute("r").rstrip("0123456789")), each) for each in _children(line, "c"))
            to_right = next((each for column, each in columns if column > cell.column), None)
            self.cells[cell] = _add(line, "c", before=to_right, r=cell.place)
            _drop(line, "spans")
        return self.cells[cell]


def _unshare(group: str, grid: _Grid, contents: Contents) -> None:
    """Give each copy of a shared formula its own text, since the cell that holds the text is about to lose it."""
    for cell, element in grid.cells.items():
        for formula in _children(element, "f"):
            if formula.getAttribute("si") == group:
                _drop(formula, "t", "si", "ref")
                _write(formula, as_written(contents.formulas[cell]))


def _put(cell: Element, value: Value, *, is_result: bool) -> None:
    for old in (*_children(cell, "v"), *_children(cell, "is")):
        cell.removeChild(old)
    _drop(cell, "t", "vm")
    if isinstance(value, str) and not is_result:
        cell.setAttribute("t", "inlineStr")
        _write(_add(_add(cell, "is"), "t", None, **{"xml:space": "preserve"}), value)
    elif isinstance(value, float):
        _write(_add(cell, "v"), repr(value).removesuffix(".0"))
    elif isinstance(value, bool):
        cell.setAttribute("t", "b")
        _write(_add(cell, "v"), str(int(value)))
    elif value is not None:
        cell.setAttribute("t", "e" if isinstance(value, ErrorValue) else "str")
        _write(_add(cell, "v"), value)


def _edited_chart(xml: bytes, values: Mapping[Cell, Value], contents: Contents) -> bytes:
    """Update a chart's own copy of its numbers, which is what a phone's preview draws."""
    document = parseString(xml)
    for copy in document.getElementsByTagNameNS("*", "numCache"):
        assert isinstance(copy.parentNode, Element)
        source = "".join(_read(each) for each in _children(copy.parentNode, "f"))
        if _OTHER_WORKBOOK.search(source):  # then the chart's copy is all that the file has of them
            continue
        source = contents.definition(source.rpartition("!")[2], "") or source
        home = Cell(contents.sheets[0], 1, 1)
        parts = _BETWEEN_COMMAS.findall(source.strip("()"))
        areas = [area for part in parts for area in areas_of(part, home, 0, 0, contents)]
        cells = [cell for area in areas if area.size < 100_000 for cell in area.cells()]
        if cells and all(same(values.get(cell), contents.values.get(cell)) for cell in cells):
            continue
        for point in _children(copy, "pt"):
            copy.removeChild(point)
        for index, cell in enumerate(cells):
            if isinstance(value := values.get(cell), float):
                _write(_add(_add(copy, "pt", idx=str(index)), "v"), repr(value))
    return document.toxml("utf-8")


def _computing_on_opening(xml: bytes) -> bytes:
    document = parseString(xml)
    workbook = document.documentElement
    assert workbook
    if not _children(workbook, "calcPr"):
        last = [each for name in _BEFORE_SETTINGS for each in _children(workbook, name)][-1]
        following = workbook.childNodes[workbook.childNodes.index(last) + 1 :]
        _add(workbook, "calcPr", before=next((each for each in following if isinstance(each, Element)), None))
    _children(workbook, "calcPr")[0].setAttribute("fullCalcOnLoad", "1")
    return document.toxml("utf-8")


def _children(parent: Element, name: str) -> list[Element]:
    return [each for each in parent.childNodes if isinstance(each, Element) and each.localName == name]


def _add(parent: Element, name: str, before: Element | None = None, **attributes: str) -> Element:
    element = _document(parent).createElementNS(
        parent.namespaceURI, f"{parent.prefix}:{name}" if parent.prefix else name
    )
    for attribute, value in attributes.items():
        element.setAttribute(attribute, value)
    parent.insertBefore(element, before)
    return element


def _drop(element: Element, *attributes: str) -> None:
    for attribute in filter(element.hasAttribute, attributes):
        element.removeAttribute(attribute)


def _read(element: Element) -> str:
    return "".join(each.nodeValue or "" for each in element.childNodes)


def _write(element: Element, text: str) -> None:
    element.childNodes.clear()
    element.appendChild(_document(element).createTextNode(text))


def _document(element: Element) -> Document:
    assert element.ownerDocument
    return element.ownerDocument
