"""The workbook that comes back."""

import io
import zipfile

import openpyxl
import pytest
from openpyxl.chart import LineChart, Reference
from openpyxl.chart.data_source import NumData, NumDataSource, NumRef, NumVal
from openpyxl.chart.series import Series

from bot.sandbox.cell_arguments import checked_changes
from bot.workbooks import reader
from bot.workbooks.addresses import Cell
from bot.workbooks.edited_copy import edited_copy
from tests.workbooks.books import Saved, cash_by_month, load, plan, xlsx


def changed(data, changes):
    model = load(data)
    return edited_copy(data, model, checked_changes(changes, model.contents))


def test_it_has_fresh_results_and_keeps_formulas_formats_and_charts():
    def add_chart(book):
        chart = LineChart()
        chart.add_data(Reference(book["Plan"], range_string="Plan!B3:G3"), from_rows=True)
        chart.series[0].val.numRef.numCache = NumData(ptCount=6)
        book["Plan"].add_chart(chart)

    copy = changed(plan(prepare=add_chart), {"Inputs!B3": 0.05, "Inputs!D9": " a <note> ", "Inputs!C3": True})
    june = [*cash_by_month(churn=0.05)][-1][1]
    values, formulas = (openpyxl.load_workbook(io.BytesIO(copy), data_only=only) for only in (True, False))
    assert values["Plan"]["G3"].value == pytest.approx(june)
    assert formulas["Plan"]["G3"].value == "=F3+G2*Inputs!$B$4-20000"
    inputs = formulas["Inputs"]
    assert (inputs["B3"].number_format, inputs["D9"].value, inputs["C3"].value) == ("0.0%", " a <note> ", True)
    assert f"<v>{june:.2f}"[:-1] in zipfile.ZipFile(io.BytesIO(copy)).read("xl/charts/chart1.xml").decode()


def test_a_result_that_is_refused_is_left_for_excel_to_compute():
    copy = changed(plan(B6=Saved("ADDIN(B4)", 7)), {"Inputs!B4": 60})
    contents = reader.read(copy)
    assert Cell("Inputs", 6, 2) in contents.formulas.keys() - contents.values.keys()
    assert openpyxl.load_workbook(io.BytesIO(copy)).calculation.fullCalcOnLoad


def test_overriding_the_first_of_a_row_of_copies_leaves_the_others_their_formulas():
    cells = {"A1": 1, "B1": 2, "A2": Saved("A1*2", 2, 't="shared" si="0" ref="A2:B2"')}
    copy = changed(xlsx(S=cells | {"B2": Saved("", 4, 't="shared" si="0"')}), {"A2": 9})
    assert [cell.value for cell in openpyxl.load_workbook(io.BytesIO(copy))["S"][2]] == [9, "=B1*2"]


@pytest.mark.parametrize(("source", "drawn"), [("[1]Sales!$A$1", "7"), ("'Cash, monthly'!$A$1", "9.0")])
def test_a_chart_keeps_numbers_from_another_workbook_and_follows_a_sheet_with_a_comma(source, drawn):
    def add_chart(book):
        chart = LineChart()
        chart.series.append(Series(val=NumDataSource(NumRef(source, NumData(pt=[NumVal(0, v="7")])))))
        book.active.add_chart(chart)

    copy = changed(xlsx(add_chart, **{"Cash, monthly": {"A1": 7}}), {"A1": 9})
    assert f"<v>{drawn}</v>" in zipfile.ZipFile(io.BytesIO(copy)).read("xl/charts/chart1.xml").decode()
