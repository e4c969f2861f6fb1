"""One workbook as a script uses it, with a record of what the script changed."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from bot.core.language import _, ngettext
from bot.core.posts import literal
from bot.sandbox.cell_arguments import area_named, checked_changes
from bot.workbooks import reader
from bot.workbooks.addresses import Area, Cell, runs_of
from bot.workbooks.contents import Value, WorkbookError
from bot.workbooks.differences import change_line
from bot.workbooks.edited_copy import edited_copy
from bot.workbooks.model import FinancialModel
from bot.workbooks.outline import outline
from bot.workbooks.references import as_written
from bot.workbooks.rows import label_of, range_label, written

MOST_NAMED = 8  # ranges, in a note or a caption
SAMPLE = 5  # cells shown of a range: its first ones and its last
LONGEST_OUTLINE = 7_500  # characters


class WhatIfs:
    """Runs a script's what-ifs on one workbook, which is loaded once however many there are."""

    def __init__(self, name: str, data: bytes, now: datetime) -> None:
        self.name, self.data = name, data
        self._contents = reader.read(data)
        self._model = FinancialModel(self._contents, now)
        self._changed: dict[Cell, Value] = {}  # with the last value that each was given
        self._read: set[Area] = set()

    def recalc(self, changes: object, read: list[str]) -> dict[str, Any]:
        areas = {reference: area_named(reference, self._contents) for reference in read}
        self._read.update(areas.values())
        cells = [cell for area in areas.values() for cell in area.cells()]
        values = map(self._contents.typed, cells, self._model.values(self._checked(changes), cells))
        found: dict[str, Any] = {}
        for reference, area in areas.items():
            rows = [[next(values) for _column in range(area.width)] for _row in range(area.height)]
            flat = [value for row in rows for value in row]
            found[reference] = flat[0] if area.size == 1 else flat if 1 in (area.height, area.width) else rows
        return found

    def inspect(self, reference: object) -> dict[str, Any]:
        area = area_named(reference, self._contents)
        if area.size > 1:
            raise WorkbookError(f"Name one cell, such as {area.first}.")
        cell, saved = area.first, self._model.saved_results()

        def about(cell: Cell) -> dict[str, Any]:
            return {"label": label_of(cell, self._contents), "value": self._contents.typed(cell, saved.get(cell))}

        def about_range(area: Area) -> dict[str, Any]:
            filled = sorted(filter(area.holds, saved))  # a whole column is too long to walk
            shown = filled if len(filled) <= SAMPLE else [*filled[: SAMPLE - 1], filled[-1]]
            values = {each.place: self._contents.typed(each, saved[each]) for each in shown}
            return {"label": range_label(area, self._contents), "filled": len(filled), "values": values}

        formula = self._contents.formulas.get(cell)
        reads = self._model.translations[cell].reads if formula else []
        return about(cell) | {
            "formula": f"={as_written(formula)}" if formula else None,
            "comment": self._contents.comments.get(cell),
            "precedents": {str(each): about(each.first) if each.size == 1 else about_range(each) for each in reads},
        }

    def outline(self, sheet: object) -> str:
        known = self._contents.sheet_named(str(sheet).strip("'")) if sheet else None
        if sheet and not known:
            raise WorkbookError(f"There is no sheet {sheet!r}. The sheets are {self._contents.sheets}.")
        return outline(self._model, known, LONGEST_OUTLINE)

    def changed_copy(self, changes: object) -> tuple[bytes, str]:
        """The workbook's file with the changes made, and a caption that lists them for the founder."""
        checked = self._checked(changes)
        runs = runs_of(checked)
        lines = [self._caption(area, checked) for area in runs[:MOST_NAMED]]
        if more := len(runs) - len(lines):
            lines.append(ngettext("…and {n} more change.", "…and {n} more changes.", more))
        if self._model.refused(checked):
            lines.append(_("Some cells could not be computed here. Open it in Excel to bring them up to date."))
        return edited_copy(self.data, self._model, checked), "\n".join(lines)

    def notes(self) -> Iterator[str]:
        """Yield notes that show a seat which cells it really changed, so that it says where it overrode a formula."""
        formulas = self._contents.formulas
        if not formulas:
            yield f"{self.name} has no formulas, so a change moves nothing. Ask for the original model."
        elif formulas.keys().isdisjoint(self._contents.values):
            yield f"{self.name} was saved without results, so these could not be compared with Excel's."
        kinds: dict[str, list[Cell]] = {}
        for cell in self._changed:
            kinds.setdefault(self._kind_of_change(cell), []).append(cell)
        if self._changed:
            read = {cell for area in self._read for cell in area.cells()} - formulas.keys() - self._changed.keys()
            numbers = [cell for cell in read if isinstance(self._contents.values.get(cell), float)]
            kinds["Read, but typed-in values that no change can move"] = numbers
        for kind, cells in kinds.items():
            if runs := runs_of(cells):
                more = ", and more" if len(runs) > MOST_NAMED else ""
                yield f"{kind}: {', '.join(map(self._named, runs[:MOST_NAMED]))}{more}."

    def _checked(self, changes: object) -> dict[Cell, Value]:
        checked = checked_changes(changes, self._contents)
        self._changed |= checked
        return checked

    def _kind_of_change(self, cell: Cell) -> str:
        given, saved = self._changed[cell], self._contents.values.get(cell)
        if cell in self._contents.formulas:
            return "Formulas overridden with a value (tell the founder)"
        if not self._model.dependencies.is_read(cell):
            return "Changed with NO EFFECT, since no formula reads them"
        is_percent = self._contents.formats.get(cell) == "percent"
        if is_percent and isinstance(given, float) and isinstance(saved, float) and abs(saved) < 1 <= given:
            return "Percentages set to one or more, where one is the whole (four percent is 0.04)"
        return "Inputs changed"

    def _named(self, area: Area) -> str:
        saved = written(area.first, self._contents.values.get(area.first), self._contents)
        label = label_of(area.first, self._contents) or "no label"
        return f"{area} ({label}, {'saved as' if area.size == 1 else 'the first saved as'} {saved})"

    def _caption(self, area: Area, changes: dict[Cell, Value]) -> str:
        contents = self._contents
        line = literal(change_line(label_of(area.first, contents), area, contents.values, changes, contents))
        overrides = any(cell in contents.formulas for cell in area.cells())
        return _("{change}, in place of its formula", change=line) if overrides else line
