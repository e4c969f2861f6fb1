"""Every function that the engine is trusted with gives what LibreOffice does, on awkward input too."""

import re
from datetime import date
from pathlib import Path

from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

from bot.workbooks import functions
from bot.workbooks.addresses import Cell
from bot.workbooks.model import same
from tests.workbooks import libreoffice
from tests.workbooks.books import load, xlsx

# {…} is an array formula. After => stands the same in other words, for what an older LibreOffice lacks or gets wrong.
CASES = re.split(r" \| |\n", (Path(__file__).parent / "formulas.txt").read_text("utf-8").strip())
NEWER = r"\b(IFS|IFNA|SWITCH|XOR|LET|\w+\.MATH|RRI|DAYS|CONCAT|TEXTJOIN|M..IFS|XMATCH|XLOOKUP|SEQUENCE|\w+\.[.\w]+)\("
COLUMNS = {
    "A": [1, 2, 3, 4, 5],
    "B": ["apple", "pear", "Apple", "plum", "fig"],
    "C": [date(2026, 1, 31), date(2026, 2, 28), date(2026, 3, 31), date(2026, 12, 15), date(2028, 2, 29)],
    "D": ['=""'],
    "E": [-100, 30, 45.5, 60, 20],
    "F": [4, None, "x", 7, 12],
    "G": [1, 2, "=1/0"],
    "H": [1, 2, "=SUBTOTAL(9,H1:H2)", "=A4*2"],
    "L": ["Львів", "Київ"],
    "P": [-100, None, 60, 70],
    "Q": [0.02, 0.05, 0.3],
    "R": ["2026-03-01", "5%"],
    "S": [0, 1, -1],
    "T": [0.3, "=T1-0.1", "=T2-0.1", "=T3-0.1", "=T4-0.1"],
    "U": [None, None, "=T3", "=T2"],
    "N": range(100, 999),
    "J": ["Units", 1, 2],
    "K": ["Amount", "=Sales[[#This Row],[Units]]*10", "=Sales[[#This Row],[Units]]*10"],
}


def workbook(cases):
    def name_things(book):
        for name, text in {"rate": "Cases!$A$2", "doubled": "Cases!$A$3*2", "counts": "Cases!$A$1:$A$5"}.items():
            book.defined_names[name] = DefinedName(name, attr_text=text)
        book["Cases"].add_table(Table(displayName="Sales", ref="J1:K3"))

    cells = {f"{column}{row}": held for column, all in COLUMNS.items() for row, held in enumerate(all, 1)}
    for row, case in enumerate(cases, 20):
        text = re.sub(r"\b(FILTER|SORT)\(", r"_xlfn._xlws.\1(", re.sub(NEWER, r"_xlfn.\1(", case))
        cells[f"M{row}"] = ArrayFormula(f"M{row}", f"={text[1:-1]}") if case.startswith("{") else f"={text}"
    return xlsx(name_things, Cases=cells, One={"A1": 10}, Two={"A1": 20})


def test_every_trusted_function_has_a_case():
    assert set(re.findall(r"([A-Z][A-Z.\d]*)\(", " ".join(CASES))) >= functions.TRUSTED


@libreoffice.needed
def test_they_give_what_libreoffice_does(tmp_path):
    judged = workbook([case.split(" => ")[-1] for case in CASES])
    theirs = libreoffice.recomputed({"cases.xlsx": judged}, tmp_path)["cases.xlsx"]
    ours = load(workbook([case.split(" => ")[0] for case in CASES])).results({})
    cells = {Cell("Cases", row, 13): case for row, case in enumerate(CASES, 20)}
    found = [(case, ours.get(cell, "refused"), theirs.get(cell)) for cell, case in cells.items()]
    wrong = [f"{case}: {one!r}, not {other!r}" for case, one, other in found if not same(one, other)]
    assert not wrong, "\n".join(wrong)
