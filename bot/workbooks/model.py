"""A workbook that answers a what-if rightly, or refuses it.

The untouched workbook is computed first, and compared with its saved results. A formula is then one of three kinds:

- live: the engine computes it, and reproduces what was saved;
- frozen: the engine cannot compute it, so its saved result stands for as long as no change reaches it;
- doubted: it came out differently, or has no result that could stand.

A doubted cell, a frozen one that a change reaches, and all that follows from either, are refused.
"""

import math
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cached_property

from bot.workbooks import functions
from bot.workbooks.addresses import Area, Cell
from bot.workbooks.contents import Contents, ErrorValue, Value, WorkbookError
from bot.workbooks.dependencies import Dependencies
from bot.workbooks.engine import CIRCULAR, SCRATCH, FormulaEngine
from bot.workbooks.translation import translate_all

REPEATS_BEFORE_FOCUS = 30


class FinancialModel:
    """A workbook that can be recomputed with some cells changed. `now` is what TODAY() and NOW() give."""

    def __init__(self, contents: Contents, now: datetime) -> None:
        self.contents, self._now = contents, now
        self.translations = translate_all(contents)
        self._live = {cell: each.text for cell, each in self.translations.items() if not each.obstacle}
        self._frozen = {cell: each.obstacle for cell, each in self.translations.items() if each.obstacle}
        self._dated = [cell for cell, each in self.translations.items() if each.functions & functions.OF_THE_CLOCK]
        self._doubted: dict[Cell, str] = {}
        self._spills: dict[Cell, Area] = {}  # by the scratch cell that measures each
        self.circular: dict[Cell, Value] = {}  # with their values in the untouched workbook
        self._refusals: dict[frozenset[Cell], dict[Cell, str]] = {}
        self._asked: set[Cell] = set()
        self._repeats = 0
        self._focus: dict[Cell, str] | None = None
        self._doubt_what_cannot_stand()
        self._measure_spills()
        self._engine: FormulaEngine | None = self._prove()

    @cached_property
    def dependencies(self) -> Dependencies:
        return Dependencies({cell: (*each.reads, *each.may_read) for cell, each in self.translations.items()})

    def values(self, changes: Mapping[Cell, Value], cells: list[Cell]) -> list[Value]:
        """The values of these cells with these changes. Raises WorkbookError if one of them is refused."""
        refused = self.refused(changes)
        for cell in cells:
            if cell in refused:
                raise WorkbookError(f"{cell} cannot be given: {refused[cell]}. Do not estimate it. Other cells work.")
        self._focus_on(cells)
        engine = self._computed(changes)
        found = [engine.value(cell) for cell in cells]
        for cell, value in zip(cells, found, strict=True):
            if isinstance(value, ErrorValue) and value != self.contents.values.get(cell):
                raise WorkbookError(f"{cell} gives {value} with these changes.")
        return found

    def results(self, changes: Mapping[Cell, Value]) -> dict[Cell, Value]:
        """The result of every formula that is not refused, with these changes."""
        self._focus_on(self.contents.formulas)
        refused, engine = self.refused(changes), self._computed(changes)
        return {cell: engine.value(cell) for cell in self.contents.formulas if cell not in refused}

    def saved_results(self) -> dict[Cell, Value]:
        """Every cell as the founder sees it, computed only if the file has no result for it."""
        is_whole = self.contents.formulas.keys() <= self.contents.values.keys()
        return self.contents.values if is_whole else self.results({}) | self.contents.values

    def refused(self, changes: Mapping[Cell, Value]) -> dict[Cell, str]:
        """The formulas that are refused when these cells change, each with the reason."""
        if not self._doubted and not self._frozen:
            return {}
        changed = frozenset(changes)
        if changed not in self._refusals:
            self._refusals = {changed: self._trace_refusals(changed)}  # a script asks a thousand times in a row
        return self._refusals[changed]

    def _trace_refusals(self, changed: frozenset[Cell]) -> dict[Cell, str]:
        causes = {cell: reason for cell, reason in self._doubted.items() if cell not in changed}
        reached = self.dependencies.affected([*changed, *self._dated], fixed=changed) if self._frozen else {}
        for cell in self._frozen.keys() & reached.keys():
            causes.setdefault(cell, f"uses {self._frozen[cell]}, which cannot be computed here")
        following = self.dependencies.affected(causes, fixed=changed)
        first = [cell for cell in causes if cell not in following]
        following |= self.dependencies.affected(first, fixed=changed)  # to name where the trouble starts
        return {cell: f"it {reason}" for cell, reason in causes.items()} | {
            cell: f"it depends on {cause}, which {causes[cause]}" for cell, cause in following.items() if cause != cell
        }

    def _focus_on(self, cells: Collection[Cell]) -> None:
        """When a script keeps asking for the same cells, stop computing the formulas that they do not need."""
        if self._asked.issuperset(cells):
            self._repeats += 1
        else:
            self._asked.update(cells)
            self._repeats = 0
            if self._focus is not None:
                self._focus = self._engine = None
        if self._repeats == REPEATS_BEFORE_FOCUS:
            spills = (area.first for area in self._spills.values())
            needed = self.dependencies.needed_for([*self._asked, *self.circular, *spills]) | self._spills.keys()
            self._focus = {cell: text for cell, text in self._live.items() if cell in needed}
            self._engine = None

    def _computed(self, changes: Mapping[Cell, Value]) -> FormulaEngine:
        engine, self._engine = self._engine, None  # after any trouble, the next what-if gets a new one
        if not engine or not self._returns_to_start(engine):
            engine = self._load(self._live if self._focus is None else self._focus)
        engine.compute(changes)
        if not engine.settled:
            raise WorkbookError("With these changes a circular reference does not settle, so nothing can be given.")
        if engine.guessed:
            raise WorkbookError(
                "These changes put the list of an inexact lookup out of order, so nothing can be given."
            )
        if engine.unread:
            cell, text = min(engine.unread.items())
            raise WorkbookError(f"With these changes {cell} uses {_as_number(text)}, so nothing can be given.")
        if resized := self._resized(engine):
            raise WorkbookError(f"These changes resize the array at {resized[0]}, which cannot be followed here.")
        if self.circular or not engine.went_round:
            self._engine = engine
        return engine

    def _returns_to_start(self, engine: FormulaEngine) -> bool:
        """Whether the engine returns to its first values when the changes are undone.

        A circular reference can remember the last what-if, or hold on to an error.
        """
        if self.circular:
            engine.compute({})
        return all(same(engine.value(cell), value) for cell, value in self.circular.items())

    def _load(self, formulas: Mapping[Cell, str], *, iterate: bool = True) -> FormulaEngine:
        engine = FormulaEngine(self.contents, formulas, self._now, iterate=iterate and self.contents.iterates)
        engine.compute({})
        return engine

    def _doubt_what_cannot_stand(self) -> None:
        for cell, obstacle in self._frozen.items():
            if self.translations[cell].functions & functions.RANDOM:
                self._doubted[cell] = "is random (give it a value in `changes`)"
            elif cell not in self.contents.values or cell in self._dated:
                self._doubted[cell] = f"uses {obstacle}, which cannot be computed here"

    def _measure_spills(self) -> None:
        for cell, formula in self.contents.formulas.items():
            if formula.spills and formula.array and cell == formula.array.first and cell in self._live:
                whole, measure = self.translations[cell].whole_array, Cell(SCRATCH, len(self._spills) + 1, 1)
                self._live[measure] = f'=IFERROR(ROWS({whole})&"x"&COLUMNS({whole}),"1x1")'
                self._spills[measure] = formula.array

    def _resized(self, engine: FormulaEngine) -> list[Area]:
        return [area for cell, area in self._spills.items() if engine.value(cell) != f"{area.height}x{area.width}"]

    def _prove(self) -> FormulaEngine | None:
        """Compute the untouched workbook, and doubt each result that differs from the saved one.

        Returns the engine, if it can go on to the what-ifs.
        """
        saved = self.contents.values
        as_saved = {cell: text for cell, text in self._live.items() if cell not in self._dated or cell not in saved}
        engine = self._load(as_saved)
        checks_text = any("FIGURE(" in text or "CRITERION(" in text for text in self._live.values())
        unread = engine.unread or (self._load(self._live).unread if self._dated and checks_text else {})
        if unread.keys() & self._live.keys():
            self._freeze(unread)
            return self._prove()
        loop = self._loop(as_saved) if engine.went_round or not engine.settled else []
        if not engine.settled:
            self._doubted |= dict.fromkeys(loop, "is in a circular reference that does not settle")
        else:
            self.circular = {cell: engine.value(cell) for cell in loop}
        for area in self._resized(engine):
            self._doubted |= dict.fromkeys(area.cells(), "is an array whose size comes out differently here")

        rough = self.dependencies.affected(loop) if loop else {}  # Excel stops going round at a change of 0.001
        for cell in as_saved.keys() & saved.keys():
            if not same(engine.value(cell), saved[cell], rough=cell in rough):
                reason = f"comes to {engine.value(cell)!r} here, but was saved as {saved[cell]!r}"
                self._doubted.setdefault(cell, reason)

        unusable = [cell for cell, area in self._spills.items() if area.first in self._doubted]
        unusable += [] if engine.settled else loop
        if engine.guessed:
            guesses = [cell for cell, text in as_saved.items() if "NEAREST(" in text]
            self._doubted |= dict.fromkeys(guesses, "is an inexact lookup, and a list is out of order")
            unusable += guesses
        for cell in unusable:
            self._live.pop(cell, None)
            self._spills.pop(cell, None)
        return None if unusable or self._dated else engine

    def _freeze(self, unread: Mapping[Cell, str]) -> None:
        for cell, text in unread.items():
            self._frozen[cell] = self.translations[cell].obstacle = _as_number(text)
        for cell in [*unread, *(measure for measure, area in self._spills.items() if area.first in unread)]:
            self._live.pop(cell, None)
            self._spills.pop(cell, None)
        self._doubt_what_cannot_stand()

    def _loop(self, formulas: Mapping[Cell, str]) -> list[Cell]:
        """The cells in circular references, found by computing with iteration off."""
        engine = self._load(formulas, iterate=False)
        return [cell for cell in formulas if engine.value(cell) is CIRCULAR]


def _as_number(text: str) -> str:
    return f"the text {text!r} as a number or a date"


def same(one: Value, other: Value, *, rough: bool = False) -> bool:
    if isinstance(one, float | bool) and isinstance(other, float | bool):
        return math.isclose(one, other, rel_tol=1e-5 if rough else 1e-7, abs_tol=2e-3 if rough else 1e-6)
    return one == other or (isinstance(one, ErrorValue) and isinstance(other, ErrorValue))
