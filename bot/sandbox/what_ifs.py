"""One workbook as a script uses it, with a record of what the script changed."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from bot.core.language import _, ngettext
from bot.core.posts import literal
from bot.workbooks import reader
from bot.workbooks.addresses import Cell
from bot.workbooks.arguments import area_named, checked_changes
from bot.workbooks.contents import Value, WorkbookError
from bot.workbooks.differences import readable
from bot.workbooks.edited_copy import edited_copy
from bot.workbooks.model import FinancialModel
from bot.workbooks.outline import outline
from bot.workbooks.references import as_written
from bot.workbooks.rows import label_of, written

MOST_NAMED = 8  # cells, in a note or a caption
LONGEST_OUTLINE = 7_500  # characters


class WhatIfs:
    """It is loaded once, however many what-ifs follow."""

    def __init__(self, name: str, data: bytes, now: datetime) -> None:
        self.name, self.data = name, data
        self._contents = reader.read(data)
        self._model = FinancialModel(self._contents, now)
        self._changed: dict[Cell, Value] = {}  # with the last value that each was given

    def recalc(self, changes: object, read: list[str]) -> dict[str, Any]:
        areas = {reference: area_named(reference, self._contents) for reference in read}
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

        formula = self._contents.formulas.get(cell)
        reads = self._model.translations[cell].reads if formula else []
        return about(cell) | {
            "formula": f"={as_written(formula)}" if formula else None,
            "comment": self._contents.comments.get(cell),
            "precedents": {str(each): about(each.first) if each.size == 1 else {} for each in reads},
        }

    def outline(self, sheet: object) -> str:
        known = self._contents.sheet_named(str(sheet).strip("'")) if sheet else None
        if sheet and not known:
            raise WorkbookError(f"There is no sheet {sheet!r}. The sheets are {self._contents.sheets}.")
        return outline(self._model, known, LONGEST_OUTLINE)

    def changed_copy(self, changes: object) -> tuple[bytes, str]:
        """With a caption for the founder."""
        checked = self._checked(changes)
        lines = [self._caption(cell, value) for cell, value in list(checked.items())[:MOST_NAMED]]
        if more := len(checked) - len(lines):
            lines.append(ngettext("{n} more cell is changed.", "{n} more cells are changed.", more))
        if self._model.refused(checked):
            lines.append(_("Some cells could not be computed here. Open it in Excel to bring them up to date."))
        return edited_copy(self.data, self._model, checked), "\n".join(lines)

    def notes(self) -> Iterator[str]:
        """So that a seat sees which cells it really changed, and says so where it overrode a formula."""
        formulas = self._contents.formulas
        if not formulas:
            yield f"{self.name} has no formulas, so a change moves nothing. Ask for the original model."
        elif formulas.keys().isdisjoint(self._contents.values):
            yield f"{self.name} was saved without results, so these could not be compared with Excel's."
        yield from filter(None, map(self._slip_of_scale, self._changed))
        kinds: dict[str, list[Cell]] = {}
        for cell in self._changed:
            if cell in formulas:
                kind = "Formulas overridden with a value (tell the founder)"
            elif self._model.dependencies.is_read(cell):
                kind = "Inputs changed"
            else:
                kind = "Changed with NO EFFECT, since no formula reads them"
            kinds.setdefault(kind, []).append(cell)
        for kind, cells in kinds.items():
            more = ", and more" if len(cells) > MOST_NAMED else ""
            yield f"{kind}: {', '.join(map(self._named, cells[:MOST_NAMED]))}{more}."

    def _checked(self, changes: object) -> dict[Cell, Value]:
        checked = checked_changes(changes, self._contents)
        self._changed |= checked
        return checked

    def _slip_of_scale(self, cell: Cell) -> str | None:
        given, saved = self._changed[cell], self._contents.values.get(cell)
        if self._contents.formats.get(cell) == "percent" and isinstance(given, float) and isinstance(saved, float):
            return f"{cell} is a percentage, so {given:g} means {given:.0%}." if abs(saved) < 1 <= given else None
        return None

    def _named(self, cell: Cell) -> str:
        saved = written(cell, self._contents.values.get(cell), self._contents)
        return f"{cell} ({label_of(cell, self._contents) or 'no label'}, saved as {saved})"

    def _caption(self, cell: Cell, value: Value) -> str:
        before, after = (readable(cell, each, self._contents) for each in (self._contents.values.get(cell), value))
        line = literal(f"{label_of(cell, self._contents)} ({cell}): {before} → {after}".strip())
        return _("{change}, in place of its formula", change=line) if cell in self._contents.formulas else line
