"""A what-if is right or refused."""

import io
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.workbook.defined_name import DefinedName

from bot.sandbox.cell_arguments import area_named, checked_changes
from bot.workbooks import missing_results
from bot.workbooks.addresses import Area, area_at
from bot.workbooks.contents import WorkbookError
from tests.workbooks.books import Saved, cash_by_month, load, plan, xlsx


def ask(model, reference, **changes):
    """The changes are to the first sheet."""
    first = model.contents.sheets[0]
    checked = checked_changes({f"{first}!{place}": value for place, value in changes.items()}, model.contents)
    values = model.values(checked, list(area_named(reference, model.contents).cells()))
    return values[0] if len(values) == 1 else values


def june(**inputs):
    return pytest.approx([*cash_by_month(**inputs)][-1][1])


def iterating(book):
    book.calculation.iterate = True


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(st.sampled_from(["B3", "B4"]), st.floats(0, 100)), max_size=6))
def test_each_what_if_starts_from_the_saved_workbook(what_ifs):
    model = load(plan())
    for changes in what_ifs:
        assert ask(model, "Plan!G3", **changes) == june(churn=changes.get("B3", 0.02), price=changes.get("B4", 50))


def test_after_many_draws_of_one_cell_the_others_are_still_fresh():
    model = load(plan())
    for price in range(40):
        assert ask(model, "Plan!B3", B4=price) == pytest.approx(next(cash_by_month(price=price))[1])
    assert ask(model, "Plan!G3", B4=39) == june(price=39)


def test_a_sum_by_year_does_not_leave_out_a_month_that_a_change_breaks():
    cells = {"A1": 2027, "B1": 2027, "A2": 5, "B2": 4, "A3": Saved("20/A2", 4), "B3": Saved("20/B2", 5)}
    model = load(xlsx(S=cells | {"D3": Saved("SUMIF(A1:B1,2027,A3:B3)", 9)}))
    with pytest.raises(WorkbookError, match="#DIV/0!"):
        ask(model, "D3", B2=0)


def test_sumif_follows_the_cells_beyond_a_range_that_is_too_short():
    cells = {"A1": 1, "A2": 1, "B1": 5, "B2": Saved("C1*2", 6), "C1": 3, "D1": Saved("SUMIF(A1:A2,1,B1)", 11)}
    model = load(xlsx(S=cells))
    assert [ask(model, "D1", C1=number) for number in range(40)] == [5 + number * 2 for number in range(40)]


def test_a_formula_can_be_overridden_and_comes_back():
    model = load(xlsx(S={"A1": 2, "A2": Saved("A1*10", 20), "A3": Saved("A2+1", 21)}))
    assert [ask(model, "A3", A2=5), ask(model, "A3", A1=3), ask(model, "A3")] == [6, 31, 21]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (Saved("IFERROR(ADDIN(B4),0)", 0), "the function ADDIN"),
        (Saved('IFERROR(__xludf.DUMMYFUNCTION("""COMPUTED_VALUE"""),7)', 7), "Google Sheets"),
        (Saved("", 7, 't="dataTable" ref="B6" r1="B3"'), "a data table"),
        (Saved("[1]Rates!A1*B4", 7), "another workbook"),
        (Saved("IF(B4>60,BESSELJ(1,2),7)", 7), "the function BESSELJ"),
        (Saved('SUM(COUNTIF(B1:B4,{">60","<0"}))+5', 7), "COUNTIF for each cell"),
        (Saved("B4+*", 7), "cannot be read"),
    ],
)
def test_what_cannot_be_computed_stands_until_a_change_reaches_it(cell, cause):
    model = load(plan(B6=cell, B7=Saved("B6+1", cell.result + 1)))
    assert ask(model, "Inputs!B7") == cell.result + 1
    with pytest.raises(WorkbookError, match=f"Inputs!B7 .* depends on Inputs!B6, .*{cause}"):
        ask(model, "Inputs!B7", B4=99)
    assert ask(model, "Plan!G3", B4=99) == june(price=99)
    assert ask(model, "Inputs!B7", B4=99, B6=1) == 2


def test_a_change_elsewhere_leaves_a_frozen_cell_usable():
    model = load(plan(B6=Saved("ADDIN(B4)", 7), B7=Saved("B6*B2", 1400)))
    assert ask(model, "Inputs!B7", B2=10) == 70


@pytest.mark.parametrize("reader", ["OFFSET(B1,C1,0)", 'INDIRECT("B"&C1+1)', "SUM(B1:INDEX(B6:B9,1))-90250.02"])
def test_a_frozen_cell_is_followed_through_a_reference_that_is_worked_out(reader):
    model = load(plan(B6=Saved("ADDIN(B4)", 7), C1=5, D9=Saved(reader, 7)))
    assert ask(model, "Inputs!D9") == pytest.approx(7)
    with pytest.raises(WorkbookError, match="Inputs!B6"):
        ask(model, "Inputs!D9", B4=99)


def test_a_result_that_is_not_reproduced_is_refused_with_all_that_follows():
    model = load(plan(B6=Saved("B4*2", 123), B7=Saved("B6*0", 0)))
    with pytest.raises(WorkbookError, match=r"depends on Inputs!B6, which comes to 100\.0 here, but was saved as 123"):
        ask(model, "Inputs!B7")


def test_a_pivot_table_is_refused_once_its_source_changes():
    def link(kind, target):
        return f'<Relationships><Relationship Id="a" Type="relationships/{kind}" Target="/{target}"/></Relationships>'

    data = io.BytesIO(xlsx(S={"A1": 5, "A2": 7, "A3": 2, "C1": 12, "D1": Saved("C1*A3", 24)}))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr("xl/worksheets/_rels/sheet1.xml.rels", link("pivotTable", "pivot.xml"))
        archive.writestr("pivot.xml", '<pivotTableDefinition><location ref="C1:C2"/></pivotTableDefinition>')
        archive.writestr("_rels/pivot.xml.rels", link("pivotCacheDefinition", "cache.xml"))
        archive.writestr("cache.xml", '<cache><cacheSource><worksheetSource ref="A1:A2"/></cacheSource></cache>')
    model = load(data.getvalue())
    assert ask(model, "D1", A3=3) == 36
    with pytest.raises(WorkbookError, match="a pivot table"):
        ask(model, "D1", A1=6)


def test_an_array_formula_follows_its_inputs():
    cells = {"A1": 1, "A2": 2, "B1": Saved("A1:A2*2", 2, 't="array" ref="B1:B2"'), "B2": 4, "C1": Saved("SUM(B:B)", 6)}
    model = load(xlsx(S=cells))
    assert ask(model, "B1:C2", A2=10) == [2, 22, 20, None]
    with pytest.raises(WorkbookError, match="part of the array"):
        ask(model, "C1", B2=1)


def test_an_array_that_would_spill_further_is_refused():
    spill = Saved("_xlfn.SEQUENCE(A1,1,A2)", 5, 't="array" ref="B1:B2"', spills=True)
    model = load(xlsx(S={"A1": 2, "A2": 5, "B1": spill, "B2": 6, "C1": Saved("SUM(_xlfn.ANCHORARRAY(B1))", 11)}))
    with pytest.raises(WorkbookError, match="resize the array"):
        ask(model, "C1", A1=3)
    assert ask(model, "C1", A2=10) == 21


def test_copied_formulas_and_named_rows():
    def name(book):
        book.defined_names["units"] = DefinedName("units", attr_text="S!$A$1:$B$1")
        book.defined_names["price"] = DefinedName("price", attr_text="S!$D$1")

    cells = {"A1": 1, "B1": 2, "D1": 10, "A2": Saved("units*price+A1", 11, 't="shared" si="0" ref="A2:B2"')}
    model = load(xlsx(name, S=cells | {"B2": Saved("", 22, 't="shared" si="0"')}))
    assert ask(model, "A2:B2", price=100, B1=3) == [101, 303]


def test_today_is_today_though_the_workbook_was_saved_earlier():
    model = load(xlsx(S={"A1": date(2027, 1, 1), "A2": Saved("TODAY()-A1", 3), "A3": Saved("A2*2", 6)}))
    assert ask(model, "A3") == 28
    assert ask(model, "A3", A1="2027-01-10") == 10


def test_a_random_cell_must_be_given_a_value():
    model = load(xlsx(S={"A1": Saved("RAND()", 0.5), "A2": Saved("A1*2", 1)}))
    with pytest.raises(WorkbookError, match="random"):
        ask(model, "A2")
    assert ask(model, "A2", A1=0.25) == 0.5


def test_a_circular_reference_settles_or_is_refused_and_leaves_nothing_behind():
    model = load(xlsx(iterating, S={"A1": 100, "A2": 2, "A3": Saved("A1+A4", 200), "A4": Saved("A3/A2", 100)}))
    assert ask(model, "A3", A2=5) == pytest.approx(125)
    for divisor in (0, 1):
        with pytest.raises(WorkbookError, match=r"#DIV/0!|does not settle"):
            ask(model, "A3", A2=divisor)
        assert ask(model, "A3", A1=50) == pytest.approx(100)


def test_a_cycle_that_is_not_meant_is_not_hidden_by_iferror():
    model = load(xlsx(S={"A1": 0, "A2": Saved("IFERROR(IF(A1,A3,1),0)", 1), "A3": Saved("A2+1", 2)}))
    with pytest.raises(WorkbookError, match="circular"):
        ask(model, "A3", A1=1)
    assert ask(model, "A3") == 2


def test_an_inexact_lookup_in_a_list_out_of_order_is_refused():
    model = load(xlsx(S={"A1": 9, "A2": 4, "A3": -1, "A4": -5, "B1": Saved("IFERROR(MATCH(0,A1:A4,-1),99)", 2)}))
    assert ask(model, "B1", A3=20) == 3
    with pytest.raises(WorkbookError, match="out of order"):
        ask(model, "B1", A4=3)


def test_a_lookup_with_its_mode_in_a_cell_is_no_less_careful():
    model = load(xlsx(S={"A1": 1, "A2": 4, "A3": 9, "B1": 1, "C1": Saved("IFERROR(MATCH(5,A1:A3,B1),99)", 2)}))
    assert [ask(model, "C1", B1=mode) for mode in (0, False, None, True)] == [99, 99, 99, 2]
    with pytest.raises(WorkbookError, match="out of order"):
        ask(model, "C1", A1=7)


@pytest.mark.parametrize("text", ["1,000", "$5", "(5)", "3/1/2026", "13.01.2026", "1 Mar 2026"])
@pytest.mark.parametrize("formula", ["IFERROR(B1*2,0)", "IFERROR(ROUND(B1,0)*2,0)", 'SUMIF(A2,"<="&B1)*2'])
def test_text_that_excel_may_read_otherwise_is_refused_once_a_change_picks_it(text, formula):
    cells = {"A1": 1, "A2": 7, "A3": text, "B1": Saved("CHOOSE(A1,A2,A3)", 7), "C1": Saved(formula, 14)}
    model = load(xlsx(S=cells))
    with pytest.raises(WorkbookError, match="!C1 uses the text"):
        ask(model, "C1", A1=2)
    assert ask(model, "C1", A2=8) == 16


@pytest.mark.parametrize("formula", ["IFERROR(A1*A2,0)", "IFERROR(A1*A2*TODAY(),0)", 'A1*COUNTIF(A3:A4,"Jan 2026")'])
def test_such_text_that_is_in_use_holds_up_only_its_own_formula(formula):
    cells = {"A1": 0, "A2": "1,000", "A3": "Jan 2026", "B1": Saved(formula, 0), "B2": Saved("A1+1", 1)}
    model = load(xlsx(S=cells))
    assert ask(model, "B2", A1=2) == 3
    with pytest.raises(WorkbookError, match=r"!B1 .* uses the text"):
        ask(model, "B1", A1=2)


def test_months_that_are_only_labels_still_work():
    model = load(
        xlsx(
            S={"A1": "Jan-27", "A2": "Feb-27", "B1": 5, "B2": 6, "C1": "Jan-27"}
            | {"D1": Saved("SUMIF(A1:A2,C1,B1:B2)", 5)}
        )
    )
    assert ask(model, "D1", C1="Feb-27") == 6


@pytest.mark.parametrize(("text", "complaint"), [("КИЇВ", "as the workbook does: 'Київ'"), ("1,000", "as a number")])
def test_a_change_cannot_bring_in_text_that_the_formulas_do_not_check_for(text, complaint):
    model = load(xlsx(S={"A1": "Львів", "A2": "Київ", "B1": "Львів", "C1": Saved("SUMPRODUCT(--(A1:A2=B1))", 1)}))
    assert ask(model, "C1", B1="Київ") == 1
    with pytest.raises(WorkbookError, match=complaint):
        ask(model, "C1", B1=text)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"Input!B3": 1}, "no sheet 'Input'"),
        ({"B3": 1}, "is no cell"),
        ({"Inputs!B3": "4%"}, "4% is 0.04"),
        ({"Inputs!B3": "=B4"}, "no formula"),
        ({"Inputs!B3": float("nan")}, "cannot hold"),
        ({"Inputs!B3:B4": [1]}, "has 2 cells"),
        ([1], "must be a dict"),
    ],
)
def test_a_slip_is_named(changes, complaint):
    with pytest.raises(WorkbookError, match=complaint):
        checked_changes(changes, load(plan()).contents)


def test_results_that_were_saved_as_zeros_are_computed():
    data = xlsx(S={"A1": Saved("1200.50", 0), "A2": Saved("(A1)+(100)", 0), "A3": Saved("ADDIN(A1)", 0)})
    assert missing_results.computed(data) == {("S", 1, 1): 1200.5, ("S", 2, 1): 1300.5, ("S", 3, 1): None}
    assert missing_results.computed(plan()) == missing_results.computed(b"no workbook") == {}


@settings(max_examples=100, derandomize=True)
@given(st.integers(1, 1_048_000), st.integers(1, 16_000), st.integers(0, 300), st.integers(0, 300))
def test_an_area_reads_back_as_written(top, left, down, across):
    area = Area("S", top, left, top + down, left + across)
    assert area_at("S", area.place) == area
