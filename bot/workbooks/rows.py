"""A model as its author sees it: labelled inputs, labelled rows of results, and the headings over them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from bot.core.text import shorten
from bot.workbooks.addresses import Area, Cell
from bot.workbooks.contents import Contents, Value
from bot.workbooks.model import FinancialModel

CASH = re.compile("cash|runway|liquidit|kasse|caja|efectivo|грош|кошт", re.IGNORECASE)
_MAIN = re.compile(
    rf"{CASH.pattern}|burn|revenue|\b[am]rr\b|ebitda|net (income|profit)|valuation|post-money|ownership"
    r"|umsatz|gewinn|ingresos|beneficio|дохід|вируч|виторг|прибут",
    re.IGNORECASE,
)


@dataclass
class Row:
    """Neighbouring cells of one kind."""

    kind: Literal["inputs", "results", "headings"]
    label: str
    cells: list[Cell] = field(default_factory=list)
    remark: str = ""  # words after the last figure of the line

    @property
    def area(self) -> Area:
        return self.cells[0].area._replace(right=self.cells[-1].column)

    @property
    def is_main(self) -> bool:
        return self.kind == "results" and bool(_MAIN.search(self.label))


def rows_of(model: FinancialModel, values: dict[Cell, Value]) -> Iterator[Row]:
    """Yield the rows of the visible sheets, in order. A number that no formula reads is left out."""
    contents = model.contents
    shown = {sheet: number for number, sheet in enumerate(contents.sheets) if sheet not in contents.hidden_sheets}
    filled = (
        cell for cell, value in values.items() if cell.sheet in shown and (value != "" or cell in contents.formulas)
    )
    switches = _switches(model)
    for _, cells in groupby(sorted(filled, key=lambda cell: (shown[cell.sheet], cell)), lambda cell: cell[:2]):
        line = list(cells)
        if _is_headings(line, values, contents) and not (len(line) < 4 and switches.intersection(line[1:])):
            yield Row("headings", "", line)
        else:
            yield from _split(line, values, model, switches)


def label_of(cell: Cell, contents: Contents) -> str:
    """A cell's label: the nearest words to its left, or else the words right after it and the heading above it."""

    def words(cells: Iterable[Cell]) -> str:
        texts = (text for each in cells if isinstance(text := contents.values.get(each), str))
        return next((shorten(text, 60) for text in texts if len(text.strip()) > 2), "")

    if to_left := words(cell._replace(column=column) for column in range(cell.column - 1, 0, -1)):
        return to_left
    above = words(cell._replace(row=row) for row in range(cell.row - 1, max(cell.row - 10, 0), -1))
    return " · ".join(filter(None, (words([cell._replace(column=cell.column + 1)]), above)))


def range_label(area: Area, contents: Contents) -> str:
    """A range's label: the words to the left of a row, or the heading of a column, which a whole column includes."""
    if area.height == 1:
        return label_of(area.first._replace(column=max(area.left, 2)), contents)
    heading = contents.values.get(area.first._replace(row=max(area.top - 1, 1)))
    return shorten(heading, 60) if isinstance(heading, str) else label_of(area.first, contents)


def _split(line: list[Cell], values: dict[Cell, Value], model: FinancialModel, switches: set[Cell]) -> list[Row]:
    rows: list[Row] = []
    words: list[str] = []
    is_labelled = any(isinstance(values[cell], str) for cell in line[:2])
    for cell in line:
        value, formula = values[cell], model.translations.get(cell)
        is_input = not formula or not (formula.reads or formula.functions)  # =1200*12 is one too
        is_verdict = not is_input and cell != line[0] and (bool(rows) or cell == line[-1])
        if isinstance(value, str) and not is_verdict and not (words and cell in switches):
            words += [value] if value.strip() else []
            continue
        if is_input and not model.dependencies.is_read(cell):
            continue
        kind: Literal["inputs", "results"] = "inputs" if is_input else "results"
        may_have_gaps = kind == "results" and is_labelled
        is_next = bool(rows) and (may_have_gaps or rows[-1].cells[-1].column == cell.column - 1)
        if words or not is_next or rows[-1].kind != kind:
            label = " · ".join(shorten(each, 50) for each in words[:3]) or (
                rows[-1].label if rows and is_labelled else ""
            )
            rows.append(Row(kind, label or label_of(cell, model.contents)))
            words = []
        rows[-1].cells.append(cell)
    if rows and words:
        rows[-1].remark = shorten(" · ".join(words), 80)
    return rows


def _is_headings(line: list[Cell], values: dict[Cell, Value], contents: Contents) -> bool:
    """Whether a line is headings: words, dates, or years or months counted one by one."""
    numbers = [
        value for cell in line if isinstance(value := values[cell], float) and contents.formats.get(cell) != "date"
    ]
    dates = [cell for cell in line if isinstance(values[cell], float) and contents.formats.get(cell) == "date"]
    if not numbers:
        return len(dates) > 2 or (len(line) > 2 and not dates)
    counts_up = len(numbers) > 2 and numbers == [numbers[0] + step for step in range(len(numbers))]
    return counts_up and (numbers[0] in (0, 1) or 1990 < numbers[0] < 2100)


def _switches(model: FinancialModel) -> set[Cell]:
    """The cells whose text steers a formula, such as the name of a scenario."""
    steering = {"IF", "IFS", "SWITCH", "MATCH", "XMATCH", "XLOOKUP", "VLOOKUP", "HLOOKUP"}
    formulas = (each for each in model.translations.values() if each.functions & steering)
    read = {area.first for each in formulas for area in each.reads if area.size == 1}
    return {cell for cell in read - model.translations.keys() if isinstance(model.contents.values.get(cell), str)}


def written(cell: Cell, value: Value, contents: Contents) -> str:
    """A value in few characters, as a script would write it."""
    typed = contents.typed(cell, value)
    if isinstance(typed, float):
        return f"{typed:.0f}" if abs(typed) >= 1e5 else f"{typed:.6g}"
    return shorten(str(typed), 30)
