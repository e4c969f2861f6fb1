"""formualizer, loaded with one workbook's constants and translated formulas."""

import math
from collections.abc import Mapping
from datetime import UTC, datetime

import formualizer

from bot.workbooks import added_functions
from bot.workbooks.addresses import Cell, runs_of
from bot.workbooks.contents import Contents, ErrorValue, Value

SCRATCH = "scratch?"  # a sheet for formulas of our own: Excel allows no question mark in a name
CIRCULAR = ErrorValue("#CIRC!")
_ERRORS = {"Div": "#DIV/0!", "Na": "#N/A", "Name": "#NAME?", "Null": "#NULL!", "Num": "#NUM!", "Ref": "#REF!"}
_KINDS = {text: kind for kind, text in _ERRORS.items()}


class FormulaEngine:
    """Computes a workbook's formulas, redoing only what has changed.

    A cell with no formula here keeps its saved value.
    """

    def __init__(self, contents: Contents, formulas: Mapping[Cell, str], now: datetime, *, iterate: bool) -> None:
        self._contents, self._formulas = contents, formulas
        self._changed: dict[Cell, Value] = {}
        self.guessed = False  # at an inexact lookup in a list that is out of order
        self.unread: dict[Cell, str] = {}  # text that these formulas took for a number, and Excel may read otherwise
        self._book = formualizer.Workbook(config=_config(contents, iterate))
        self._book.set_temporal_egress("serial")
        self._book.set_deterministic_clock(now.replace(tzinfo=UTC))
        added_functions.add_to(self._book, contents, self._note_guess, self.unread)
        for sheet in (*contents.sheets, SCRATCH):
            self._book.add_sheet(sheet)
        for cell, value in contents.values.items():
            if cell not in formulas:
                self._book.set_value(*cell, _literal(value))
        for cell, formula in formulas.items():
            self._book.set_formula(*cell, formula)

    def compute(self, changes: Mapping[Cell, Value]) -> None:
        """Recompute the workbook with these changes in place of the last ones."""
        values = {cell: value for cell, value in changes.items() if repr(value) != repr(self._changed.get(cell, ...))}
        for cell in self._changed.keys() - changes.keys():
            if cell in self._formulas:
                self._book.set_formula(*cell, self._formulas[cell])
            else:
                values[cell] = self._contents.values.get(cell)
        for run in runs_of(values):  # each call marks all that follows as stale, so a row goes in one
            self._book.set_values_batch(*run.first, [[_literal(values[cell]) for cell in run.cells()]])
        self._changed = dict(changes)
        self._book.evaluate_all()

    @property
    def went_round(self) -> bool:
        """Whether the last computation met a circular reference."""
        return self._book.last_cycle_telemetry().live_cycles_witnessed > 0

    @property
    def settled(self) -> bool:
        """Whether every circular reference that it met came to rest."""
        cycles = self._book.last_cycle_telemetry()
        return not cycles.capped_sccs and not cycles.circ_cells_stamped

    def value(self, cell: Cell) -> Value:
        found = self._book.get_value(*cell)
        if isinstance(found, dict):
            return CIRCULAR if found["kind"] == "Circ" else ErrorValue(_ERRORS.get(found["kind"], "#VALUE!"))
        if isinstance(found, float) and not math.isfinite(found):
            return ErrorValue("#NUM!")
        return float(found) if type(found) is int else found

    def _note_guess(self) -> None:
        self.guessed = True


def _literal(value: Value) -> object:
    return formualizer.LiteralValue.error(_KINDS.get(value, "Value"), None) if isinstance(value, ErrorValue) else value


def _config(contents: Contents, iterate: bool) -> formualizer.WorkbookConfig:
    config = formualizer.EvaluationConfig()
    config.enable_parallel = False  # on a model's size, threads double the time
    config.cycle_detection = "runtime"  # or a branch that is never taken counts as a cycle
    config.date_system = "1904" if contents.epoch.year == 1904 else "1900"
    if iterate:
        config.cycle_policy = "iterate"
        largest = max((abs(value) for value in contents.values.values() if isinstance(value, float)), default=0)
        config.iterate_max_iterations = 500
        config.iterate_max_change = min(max(largest * 1e-14, 1e-7), 1e-3)  # a billion's last bit never comes to rest
    return formualizer.WorkbookConfig(
        mode=formualizer.WorkbookMode.Interactive, eval_config=config, enable_changelog=False
    )
