"""Small workbooks, with the results that their author's Excel would have saved."""

import io
import re
import zipfile
from datetime import UTC, datetime
from typing import NamedTuple

import openpyxl

from bot.workbooks import reader
from bot.workbooks.model import FinancialModel

NOW = datetime(2027, 1, 15, tzinfo=UTC)


class Saved(NamedTuple):
    """A formula, or just the attributes of its element, with its result."""

    formula: str
    result: float
    attributes: str = ""
    spills: bool = False


def xlsx(prepare=lambda book: None, **sheets):
    """A sheet is a dict from places to values."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, held in cells.items():
            sheet[place] = "=0" if isinstance(held, Saved) else held
    prepare(book)
    book.save(plain := io.BytesIO())

    source = zipfile.ZipFile(plain)
    parts = {name: source.read(name).decode() for name in source.namelist()}
    for number, cells in enumerate(sheets.values(), 1):
        part = f"xl/worksheets/sheet{number}.xml"
        for place, held in cells.items():
            if isinstance(held, Saved):
                parts[part] = re.sub(f'<c r="{place}".*?</c>', _element(place, held), parts[part], count=1)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def _element(place, held):
    text = held.formula.replace("&", "&amp;").replace("<", "&lt;")
    spills = ' cm="1"' if held.spills else ""
    return f'<c r="{place}"{spills}><f {held.attributes}>{text}</f><v>{held.result}</v></c>'


def load(data):
    return FinancialModel(reader.read(data), NOW)


def cash_by_month(churn=0.02, price=50):
    customers, cash = 200, 90_000
    for _ in range(6):
        customers = customers * (1 - churn) + 10
        cash += customers * price - 20_000
        yield customers, cash


def plan(churn=0.02, prepare=lambda book: None, **more_inputs):
    """Churn is Inputs!B3 and the price Inputs!B4. Half a year's cash is Plan!B3:G3."""
    inputs = {"A1": "Opening cash", "B1": 90_000, "A2": "Customers", "B2": 200}
    inputs |= {"A3": "Monthly churn", "B3": churn, "A4": "Price", "B4": 50}
    cells = {"A2": "Customers", "A3": "Closing cash"}
    for month, (before, column, (customers, cash)) in enumerate(
        zip("ABCDEF", "BCDEFG", cash_by_month(churn), strict=True), 1
    ):
        had, held = ("Inputs!B2", "Inputs!B1") if column == "B" else (f"{before}2", f"{before}3")
        cells[f"{column}1"] = f"2027-{month:02}"
        cells[f"{column}2"] = Saved(f"{had}*(1-Inputs!$B$3)+10", customers)
        cells[f"{column}3"] = Saved(f"{held}+{column}2*Inputs!$B$4-20000", cash)

    def formatted(book):
        book["Inputs"]["B3"].number_format = "0.0%"
        prepare(book)

    return xlsx(formatted, Inputs=inputs | more_inputs, Plan=cells)
