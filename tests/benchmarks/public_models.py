"""What-ifs on real models against LibreOffice: `python -m tests.benchmarks.public_models FOLDER_OF_XLSX`.

Five inputs of each are changed at once, and one formula overridden, in each of two seeded trials. The copy that a
founder would get back has its results removed, and LibreOffice computes it. An output is a formula whose result
LibreOffice then gives differently from the saved one.
"""

import io
import random
import sys
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import openpyxl

from bot.workbooks import reader
from bot.workbooks.contents import WorkbookError
from bot.workbooks.edited_copy import edited_copy
from bot.workbooks.model import FinancialModel, same
from tests.workbooks import libreoffice

TRIALS, INPUTS = 2, 5
FAR_BELOW = 20_000  # rows


def some_changes(model, dice):
    """Of cells that lead somewhere: whole numbers go up by one, and the others by a seventh."""
    contents = model.contents
    numbers = [cell for cell, value in contents.values.items() if isinstance(value, float) and value]
    dice.shuffle(numbers)
    leading = [cell for cell in numbers if model.dependencies.is_read(cell)]
    inputs = [cell for cell in leading if cell not in contents.formulas][:80]
    inputs.sort(key=lambda cell: -len(model.dependencies.affected([cell])))
    override = next(cell for cell in leading if cell in contents.formulas and not contents.formulas[cell].array)
    chosen = {cell: contents.values[cell] for cell in [*dice.sample(inputs[:20], min(INPUTS, len(inputs))), override]}
    return {cell: value + 1 if value.is_integer() and value < 2100 else value * 8 / 7 for cell, value in chosen.items()}


def for_the_judge(copy, loop):
    """Without results, and without loops, which LibreOffice stops going round too early.

    A loop's cells are fixed at our values, and their formulas moved far below, where each must come to that value.
    """
    values, copy = reader.read(copy).values, libreoffice.without_results(copy)
    if loop:
        book = openpyxl.load_workbook(io.BytesIO(copy))
        for cell in filter(values.__contains__, loop):
            fixed = book[cell.sheet].cell(cell.row, cell.column)
            book[cell.sheet].cell(cell.row + FAR_BELOW, cell.column, fixed.value)
            fixed.value = values[cell]
        book.save(saved := io.BytesIO())
        copy = saved.getvalue()
    return copy


def main(folder):
    trials, copies = {}, {}
    for path in sorted(folder.glob("*.xlsx")):
        data = path.read_bytes()
        model = FinancialModel(reader.read(data), datetime.now(UTC))
        for trial in range(TRIALS):
            name, changes = f"{path.stem}-{trial}.xlsx", some_changes(model, random.Random(f"{path.name}{trial}"))
            try:
                copy = edited_copy(data, model, changes)
            except WorkbookError as refusal:
                print(name, refusal)
                trials[name] = model.contents, None, ()
                continue
            trials[name] = model.contents, reader.read(copy), model.circular
            copies[name] = for_the_judge(copy, model.circular)
    with tempfile.TemporaryDirectory() as scratch:
        judged = libreoffice.recomputed(copies, Path(scratch))

    total = Counter()
    for name, (saved, ours, loop) in trials.items():
        theirs = judged.get(name, {})
        theirs |= {cell: theirs.get(cell._replace(row=cell.row + FAR_BELOW)) for cell in loop}
        verdicts = Counter(verdicts_on(saved, ours, theirs, name))
        print(name, dict(verdicts))
        total += verdicts
    print(len(trials) // TRIALS, "workbooks:", dict(total))


def verdicts_on(saved, ours, theirs, name):
    if not ours:
        yield from ["refused"] * len(saved.formulas)
        return
    for cell in ours.formulas:
        moved = not same(theirs.get(cell), saved.values.get(cell))
        if cell not in ours.values:
            yield "refused" if moved else "refused, unmoved"
        elif same(ours.values[cell], theirs.get(cell)):
            yield "equal" if moved else "equal, unmoved"
        else:
            print(f"  {name} {cell}: {ours.values[cell]!r}, not {theirs.get(cell)!r}", file=sys.stderr)
            yield "different"


if __name__ == "__main__":
    main(Path(sys.argv[1]))
