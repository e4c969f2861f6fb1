"""The table reader and the check of figures, on TAT-QA: `uv run python -m tests.benchmarks.annual_reports FILE`.

FILE is one of the JSON files with answers in `dataset_raw` of https://github.com/NExTplusplus/TAT-QA (CC BY 4.0).
"""

import contextlib
import json
import random
import re
import sys
import tempfile
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from bot.figures.check import check_figures
from bot.figures.sources import SourceText
from bot.files.upload import Unreadable
from tests.tables.reading import read, saved, select

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
ONLY_A_NUMBER = re.compile(rf"[\s$€£(−–-]*({NUMBER.pattern})[\s)%]*")
YEAR = re.compile(r"(19|20)\d\d")
MOVES = ((0.01, 0.05), (0.05, 0.5))  # of a wrong figure from the right one


def amount(digits):
    return Decimal(digits.replace(",", ""))


def cells(table):
    """Each cell that is a number and no year, as its row's number and its digits."""
    for number, row in enumerate(table, 1):
        for cell in row:
            if (found := ONLY_A_NUMBER.fullmatch(cell)) and not YEAR.fullmatch(found[1]):
                yield number, found[1]


def needed(table, question):
    used = set(map(amount, NUMBER.findall(question["derivation"])))
    return {(row, amount(digits)) for row, digits in cells(table) if amount(digits) in used}


def queried(table):
    """What the numeric columns give for each row, sign and percent aside."""
    try:
        tables, _receipt = read("report.csv", saved(table))
    except Unreadable:
        tables = {}
    given = set()
    for name, each in tables.items():
        row = "regexp_extract(cell, '\\d+')::INTEGER, value" if name.endswith("_figures") else "_row, * EXCLUDE _row"
        for number, *values in select(each, row):
            numbers = [abs(Decimal(str(value))) for value in values if isinstance(value, int | float | Decimal)]
            given |= {(number, round(value * scale, 6)) for value in numbers for scale in (1, 100)}
    return given


def sentences(table, question, dice):
    """Each with its kind. A wrong figure has the right one's decimals, or two if that has under three digits."""

    def moved(digits, move):
        value = amount(digits)
        decimals = -value.as_tuple().exponent if len(value.as_tuple().digits) >= 3 else 2
        return f"{float(value) * (1 + dice.choice((-1, 1)) * dice.uniform(*move)):,.{decimals}f}"

    working, scale = question["derivation"].strip(), question["scale"]
    result, unit = f"{question['answer']:,}", "%" if scale == "percent" else f" {scale}".rstrip()
    yield "right: the annotators' sum", f"That is {working} = {result}{unit}."
    for move in MOVES if question["answer"] else ():
        yield "wrong: the sum with a wrong result", f"That is {working} = {moved(result, move)}{unit}."
        yield "wrong: a result with no sum", f"That comes to {'' if unit == '%' else '$'}{moved(result, move)}{unit}."
    if large := [digits for _row, digits in cells(table) if amount(digits) >= 100]:
        cell = dice.choice(large)
        yield "right: a cell", f"The report gives {cell}."
        if scale == "thousand" and amount(cell) >= 1000:
            yield "right: a cell, rounded to a scale", f"The report gives ${amount(cell) / 1000:,.1f} million."
        for move in MOVES:
            yield "wrong: a cell", f"The report gives {moved(cell, move)}."


def main(path):
    dice, marks, tables = random.Random(1), defaultdict(list), []
    for report in json.loads(path.read_text("utf-8")):
        table, sums = report["table"]["table"], [q for q in report["questions"] if q["answer_type"] == "arithmetic"]
        if not sums:
            continue
        if wanted := needed(table, sums[0]):
            tables.append(wanted <= queried(table))
        sources = [SourceText("report", "\n".join([saved(table), *(each["text"] for each in report["paragraphs"])]))]
        for kind, sentence in sentences(table, sums[0], dice):
            figures = check_figures(sentence, sources).figures
            marked = not all(figure.is_traced for figure in figures)
            if kind.startswith("right"):
                marks["right, and called wrong"].append(any(figure.should_be for figure in figures))
            marks[kind].append(marked)
            marks[kind.partition(":")[0]].append(marked)
    print(f"tables whose needed cells can all be queried: {sum(tables)} of {len(tables)}")
    for kind, marked in sorted(marks.items()):
        print(f"{kind}: {sum(marked)} of {len(marked)} marked ({sum(marked) / len(marked):.1%})")


if __name__ == "__main__":
    file = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # the reader writes where it runs
        main(file)
