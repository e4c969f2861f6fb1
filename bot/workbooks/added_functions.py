"""Functions that are added to the engine, for translated formulas to call."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import formualizer

from bot.workbooks import texts
from bot.workbooks.addresses import Cell
from bot.workbooks.contents import Contents

_NOT_FOUND = {"type": "Error", "kind": "Na"}


def add_to(
    book: formualizer.Workbook, contents: Contents, on_guess: Callable[[], None], unread: dict[Cell, str]
) -> None:
    each = _Each()
    figures = _Figures(contents, each, unread)
    book.register_function("FIGURE", figures.number, min_args=4, max_args=4)
    book.register_function("CRITERION", figures.criterion, min_args=4, max_args=4)
    book.register_function("NEAREST", partial(_nearest, on_guess), min_args=2, max_args=3)
    book.register_function("DENOISED", _denoised, min_args=1, max_args=1)
    book.register_function("COMPARABLE", _comparable, min_args=1, max_args=1)
    book.register_function("NUMBERS", _numbers, min_args=1, max_args=1)
    book.register_function("EACH", each, min_args=2)
    book.register_function("RANGE.NAMED", partial(_range_named, contents), min_args=2, max_args=2)
    for name, change in (("LOWER", str.lower), ("UPPER", str.upper)):  # the engine's own know only ASCII
        book.register_function(name, partial(_in_case, change), min_args=1, max_args=1, allow_override_builtin=True)


def _denoised(value: Any) -> Any:
    """Round a value to Excel's fifteen digits, dropping the noise of binary arithmetic."""
    if isinstance(value, float) and not value.is_integer():
        return float(f"{value:.15g}") if abs(value) > 1e-9 else 0.0
    return [_denoised(each) for each in value] if isinstance(value, list) else value


def _comparable(value: Any) -> Any:
    if isinstance(value, list):
        return [_comparable(each) for each in value]
    return value.lower() if isinstance(value, str) else _denoised(value)


def _numbers(cells: Any) -> Any:
    """Drop a range's empty cells, which IRR and MIRR skip in Excel. The engine counts each as a period with no cash."""
    if not isinstance(cells, list):
        return cells
    return [[each] for row in cells for each in row if each is not None] or cells


def _nearest(on_guess: Callable[[], None], sought: Any, among: Any, direction: float = 1) -> Any:
    """The place that an inexact MATCH gives. What is of another type is passed over."""
    if isinstance(sought, dict):
        return sought
    sought = 0.0 if sought is None else sought  # as in Excel, though not in LibreOffice
    flat = [each for row in among for each in row] if isinstance(among, list) else [among]
    alike = [(place, _comparable(each)) for place, each in enumerate(flat, 1) if type(each) is type(sought)]
    sought = _comparable(sought)
    passed = [each >= sought if direction < 0 else each <= sought for _, each in alike]
    if passed != sorted(passed, reverse=True):  # then the answer hangs on where a program happens to halve the list
        on_guess()
    return alike[sum(passed) - 1][0] if any(passed) else _NOT_FOUND


def _range_named(contents: Contents, text: Any, sheet: float) -> Any:
    """Resolve a defined name to its range for INDIRECT, since the engine is told no names."""
    return (contents.definition(text, contents.sheets[int(sheet)]) or text) if isinstance(text, str) else text


def _in_case(change: Any, value: Any) -> Any:
    if isinstance(value, dict):  # an error
        return value
    return change(f"{value:.15g}" if isinstance(value, float) else "" if value is None else str(value))


class _Each:
    """Applies a function of single values to each cell of an array, on an engine of its own."""

    def __init__(self) -> None:
        self._book = formualizer.Workbook(mode=formualizer.WorkbookMode.Ephemeral)
        self._book.set_temporal_egress("serial")
        self._book.add_sheet("Each")
        self._known: dict[str, Any] = {}

    def __call__(self, name: str, *arguments: Any) -> list[list[Any]]:
        grids = [each if isinstance(each, list) else [[each]] for each in arguments]
        height, width = max(map(len, grids)), max(len(grid[0]) for grid in grids)
        return [
            [self._apply(name, [_at(grid, row, column) for grid in grids]) for column in range(width)]
            for row in range(height)
        ]

    def _apply(self, name: str, values: list[Any]) -> Any:
        key = f"{name}{values}"
        if name in ("LOWER", "UPPER"):
            return _in_case(getattr(str, name.lower()), values[0])
        if key not in self._known:
            for row, value in enumerate(values, 1):
                literal = formualizer.LiteralValue.error(value["kind"], None) if isinstance(value, dict) else value
                self._book.set_value("Each", row, 1, literal)
            self._book.set_formula("Each", 1, 2, f"={name}({','.join(f'A{row + 1}' for row in range(len(values)))})")
            self._known[key] = self._book.evaluate_cell("Each", 1, 2)
        return self._known[key]


class _Figures:
    """Reads text where a number is expected. What it cannot be sure of goes into `unread`, by the formula's cell."""

    def __init__(self, contents: Contents, each: _Each, unread: dict[Cell, str]) -> None:
        self._contents, self._each, self._unread = contents, each, unread

    def number(self, value: Any, sheet: float, row: float, column: float) -> Any:
        if isinstance(value, list):
            return [self.number(each, sheet, row, column) for each in value]
        if not isinstance(value, str) or value.startswith(("<", ">", "=")) or not texts.is_figure(value):
            return value
        figure = value.strip()
        number = self._each("VALUE", figure)[0][0]
        if isinstance(number, dict) or texts.hangs_on_region(figure):
            return self._note(value, sheet, row, column)
        return number - 1462 if self._contents.epoch.year == 1904 and "%" not in figure else number

    def criterion(self, value: Any, sheet: float, row: float, column: float) -> Any:
        """Read a criterion, such as ">5%", turning its figure into a number.

        A date to be equalled may be a label among labels, which the engine finds only if it cannot read it.
        """
        if not isinstance(value, str):
            return value
        figure = value.lstrip("<>=")
        sign = value.removesuffix(figure)
        if sign in ("", "=", "<>") and not figure.endswith("%") and not texts.AMOUNT.fullmatch(figure.strip()):
            if figure not in self._labels or isinstance(self._each("VALUE", figure)[0][0], dict):
                return value
            return self._note(value, sheet, row, column)
        return f"{sign}{self.number(figure, sheet, row, column)}"

    @cached_property
    def _labels(self) -> set[str]:
        return {each for each in self._contents.values.values() if isinstance(each, str) and texts.is_figure(each)}

    def _note(self, text: str, sheet: float, row: float, column: float) -> str:
        self._unread[Cell(self._contents.sheets[int(sheet)], int(row), int(column))] = text
        return text


def _at(grid: list[list[Any]], row: int, column: int) -> Any:
    """The value at a row and column of an array. A single row or column is repeated to fit."""
    line = grid[row if len(grid) > 1 else 0]
    return line[column if len(line) > 1 else 0]
