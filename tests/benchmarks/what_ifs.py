"""A model of 42 lines over 100 months, in which every formula follows from the input that the draws change."""

import time

import formualizer

from bot.workbooks.addresses import letters
from tests.workbooks.books import xlsx
from tests.workbooks.libreoffice import recomputed

DRAWS = "max(recalc('plan.xlsx', {'Inputs!B1': n / 1e5}, ['Plan!CW43'])['Plan!CW43'] for n in range(1000))"


def workbook():
    cells = {f"A{row}": f"Line {row}" for row in range(2, 44)}
    for month in range(1, 101):
        before, now = letters(month), letters(month + 1)
        cells[f"{now}1"] = month
        cells[f"{now}2"] = f"={before}2*(1-Inputs!$B$1)+6" if month > 1 else "=140*(1-Inputs!$B$1)"
        cells |= {f"{now}{row}": f"={now}$2*{row}-Inputs!$B$2" for row in range(3, 43)}
        cells[f"{now}43"] = f"=SUM({now}3:{now}42)+N({before}43)"
    data = xlsx(Inputs={"A1": "Churn", "B1": 0.02, "A2": "Fixed cost", "B2": 900}, Plan=cells)
    return formualizer.recalculate_xlsx_bytes(data)["bytes"]


def bare_engine():
    """Seconds for the same draws, at its fastest settings."""
    config, data = formualizer.EvaluationConfig(), workbook()
    config.enable_parallel = False
    started = time.monotonic()
    book = formualizer.Workbook.from_bytes(data, config=formualizer.WorkbookConfig(eval_config=config))
    for draw in range(1000):
        book.set_value("Inputs", 1, 2, draw / 1e5)
        book.evaluate_all()
        book.get_value("Plan", 43, 101)
    return time.monotonic() - started


def libreoffice(folder):
    recomputed({"plan.xlsx": workbook()}, folder)
