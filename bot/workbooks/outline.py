"""What a seat is told of a model, so that it can name the right cells without looking first."""

from collections import Counter
from collections.abc import Collection

from bot.core.text import shorten
from bot.workbooks.addresses import Cell, quoted
from bot.workbooks.contents import Contents, Value
from bot.workbooks.model import FinancialModel
from bot.workbooks.rows import Row, rows_of, written

LONGEST = 5_000  # characters
LONG_LIST, SAMPLE = 200, 10  # lines of one kind on a sheet, and how many of them then stand for it


def outline(model: FinancialModel, sheet: str | None = None, longest: int = LONGEST) -> str:
    """Describe a model in a line for each input and row. If not all fit, each sheet keeps those that matter most."""
    values, refused = model.saved_results(), model.refused({})
    rows = [row for row in rows_of(model, values) if sheet in (None, row.area.sheet)]
    seen: Counter[tuple[str, int]] = Counter()
    ranks = []
    for row in rows:
        seen[row.area.sheet, _weight(row)] += 1
        ranks.append(seen[row.area.sheet, _weight(row)] * _weight(row))

    room, lines = longest - sum(len(name) + 60 for name in {row.area.sheet for row in rows}), {}
    for place in sorted(range(len(rows)), key=ranks.__getitem__):
        row = rows[place]
        if not sheet and seen[row.area.sheet, _weight(row)] > LONG_LIST and ranks[place] > SAMPLE * _weight(row):
            continue
        line = _line(row, values, model.contents, refused)
        room -= len(line) + 1
        if room < 0:
            break
        lines[place] = line

    sheets: dict[str, list[str]] = {row.area.sheet: [] for row in rows}
    for place in sorted(lines):
        sheets[rows[place].area.sheet].append(lines[place])
    totals = Counter(row.area.sheet for row in rows)
    return "\n".join(_sheet(name, told, totals[name] - len(told)) for name, told in sheets.items())[:longest]


def _weight(row: Row) -> int:
    """A row's weight in the outline: the lighter a kind of row, the more of it is told."""
    if row.is_main or (row.kind == "inputs" and len(row.cells) == 1 and row.label):
        return 1
    return 3 if row.label or row.kind == "headings" else 10


def _sheet(name: str, lines: list[str], left_out: int) -> str:
    more = [f"({left_out} more lines: see `outline`)"] if left_out else []
    return "\n".join([f"Sheet {quoted(name)}", *lines, *more])


def _line(row: Row, values: dict[Cell, Value], contents: Contents, refused: Collection[Cell]) -> str:
    shown = [written(cell, values[cell], contents) for cell in row.cells]
    if row.kind == "headings" and len(shown) <= 8:
        return ", ".join(f"{cell.place} {text}" for cell, text in zip(row.cells, shown, strict=True))
    if row.kind == "headings":
        ends = [f"{row.cells[place].place} {shown[place]}" for place in (0, 1, 2, -2, -1)]
        return ", ".join([*ends[:3], "…", *ends[3:]])

    if len(shown) > 1 and len(set(shown)) == 1:
        shown = [f"all {shown[0]}"]
    elif len(shown) > (6 if row.kind == "inputs" else 2):
        shown = [*shown[: 3 if row.kind == "inputs" else 1], "…", shown[-1]]
    line = f"{row.area.place} {row.label} {'=' if row.kind == 'inputs' else '→'} {', '.join(shown)}"
    if len(row.cells) == 1 and contents.formats.get(row.cells[0]) == "percent":
        line += f" ({value * 100:.4g}%)" if isinstance(value := values[row.cells[0]], float) else ""
    if any(cell in refused for cell in row.cells):
        line += " (cannot be recomputed)"
    remarks = [row.remark, *(contents.comments.get(cell, "") for cell in (row.cells[0]._replace(column=1), *row.cells))]
    remark = shorten("; ".join(dict.fromkeys(filter(None, remarks))), 140)
    return f"{line} # {remark}" if remark else line
