"""What a new version of a model changed. Rows are matched by label, since an inserted one moves all below it."""

from collections import Counter
from typing import NamedTuple

from bot.workbooks.addresses import Cell
from bot.workbooks.contents import Contents, Value
from bot.workbooks.model import FinancialModel, same
from bot.workbooks.rows import Row, rows_of, written


class Difference(NamedTuple):
    """One cell, before and after, as people read it."""

    label: str
    cell: Cell
    before: str
    after: str


def differences(old: FinancialModel, new: FinancialModel) -> tuple[list[Difference], list[Difference]]:
    """The inputs that changed, and the last figures of the rows that moved, main rows first."""
    before, after = old.saved_results(), new.saved_results()
    earlier = _by_label(old, before)
    inputs: list[tuple[Row, Difference]] = []
    results: list[tuple[Row, Difference]] = []
    for key, row in sorted(_by_label(new, after).items(), key=lambda each: not each[1].is_main):
        if row.kind == "headings" or key not in earlier or len(earlier[key].cells) != len(row.cells):
            continue
        pairs = list(zip(earlier[key].cells, row.cells, strict=True))
        for was, cell in pairs if row.kind == "inputs" else pairs[-1:]:
            if not same(before[was], after[cell]):
                shown = readable(was, before[was], old.contents), readable(cell, after[cell], new.contents)
                (inputs if row.kind == "inputs" else results).append((row, Difference(row.label, cell, *shown)))
    main = [difference for row, difference in results if row.is_main]
    return [difference for _, difference in inputs], main or [difference for _, difference in reversed(results)]


def readable(cell: Cell, value: Value, contents: Contents) -> str:
    if isinstance(value, float) and contents.formats.get(cell) == "percent":
        return f"{value * 100:.4g}%"
    if isinstance(value, float) and abs(value) >= 10_000 and cell not in contents.formats:
        return f"{value:,.0f}".replace(",", "\u202f")  # a narrow space groups digits in every language
    return "—" if value is None else written(cell, value, contents)


def _by_label(model: FinancialModel, values: dict[Cell, Value]) -> dict[tuple[str, str, str, int], Row]:
    seen: Counter[tuple[str, str, str]] = Counter()
    found: dict[tuple[str, str, str, int], Row] = {}
    for row in rows_of(model, values):
        key = (row.area.sheet, row.kind, row.label)
        seen[key] += 1
        found[*key, seen[key]] = row
    return found
