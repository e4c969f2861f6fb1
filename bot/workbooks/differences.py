"""What a new version of a model changed. Rows are matched by label, since an inserted one moves all below it."""

from collections import Counter
from collections.abc import Mapping

from bot.workbooks.addresses import Area, Cell, runs_of
from bot.workbooks.contents import Contents, Value
from bot.workbooks.model import FinancialModel, same
from bot.workbooks.rows import CASH, Row, rows_of, written


def differences(old: FinancialModel, new: FinancialModel) -> tuple[list[str], list[str]]:
    """Lines for the inputs that changed, and for the last figures of the main rows that moved."""
    before, after = old.saved_results(), new.saved_results()
    earlier = _by_label(old, before)
    inputs, main, others = [], [], []
    for key, row in _by_label(new, after).items():
        if row.kind == "headings" or key not in earlier or len(earlier[key].cells) != len(row.cells):
            continue
        was = {cell: before[each] for each, cell in zip(earlier[key].cells, row.cells, strict=True)}
        compared = row.cells if row.kind == "inputs" else row.cells[-1:]
        moved = runs_of(cell for cell in compared if not same(was[cell], after[cell]))
        lines = [change_line(row.label, area, was, after, new.contents) for area in moved]
        if row.kind == "inputs":
            inputs += lines
        elif row.is_main:
            main += lines
        else:
            others += lines
    return inputs, sorted(main, key=lambda line: not CASH.search(line)) or others[::-1]


def change_line(
    label: str, area: Area, before: Mapping[Cell, Value], after: Mapping[Cell, Value], contents: Contents
) -> str:
    """Describe one change, such as "Churn (Inputs!B4): 2% → 4%"."""

    def shown(values: Mapping[Cell, Value]) -> str:
        texts = [_readable(cell, values.get(cell), contents) for cell in area.cells()]
        return texts[0] if len(set(texts)) == 1 else f"{texts[0]} … {texts[-1]}"

    return f"{label} ({area}): {shown(before)} → {shown(after)}".strip()


def _readable(cell: Cell, value: Value, contents: Contents) -> str:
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
