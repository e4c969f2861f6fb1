"""Every figure keeps its own label, heading and period, and is counted once. The layouts are invented."""

from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.tables.reading import read, saved, select, table
from tests.tables.test_sheets import workbook

YEARS = [["History", None, 2022, 2023, 2024], ["Revenue", None, 410, 520, 630], ["Costs", None, 300, 350, 420]]
HOLDERS = [["Holder", "Shares", "Stake", "Paid"], ["Ada", 6100, 0.61, 17], ["Ben", 3900, 0.39, 23]]
HOLDERS += [["Total", 10_000, 1, 40]]
STATEMENT = """Account,Jan 2026,Feb 2026
Income,,
Fees,9000.10,9500.20
Total for Income,9000.10,9500.20
Expenses,,
Dormant account,,
Ads,120.15,130.25
Car,50.50,
Fuel,20.25,31.75
Total for Car,70.75,31.75
Travel,,
Flights,410.35,220.45
Hotels,305.20,180.10
Total for Travel,715.55,400.55
Rent,2000.00,2000.00
Total for Expenses,2906.45,2562.55
Net income,6093.65,6937.65
"""


def figures(rows, columns, where, edit=None):
    return select(read("plan.xlsx", workbook(edit, Plan=rows))[0]["plan_figures"], columns, where)


@pytest.mark.parametrize(
    "text",
    [
        "day;note, remark;amount\n27.05.2026;Rent;-1200,50\n28.05.2026;Fee;8400,25\n",
        "Acme, Inc.\nMay, net\n\nwho, what;amount\nRent;-1200,50\nFee;8400,25\n",
        "who, what\tamount\nRent, May\t-1200.50\nFee, May\t8400.25\n",
        "who; what,amount\nRent; May,-1200.50\nFee; May,8400.25\n",
    ],
)
def test_another_delimiter_in_the_header_is_text(text):
    assert select(table(text), "sum(amount)") == [(Decimal("7199.75"),)]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("who,plan,amount\nA,basic,1249.55\nB,pro,1300.27\nC,max,2549.82\n", "5099.64"),
        ("who,amount\nA,1249.55\nB,1249.55\nC,2499.10\n", "4998.20"),
        ("who,amount\nA,120.55\nB,30.27\nC,150.82\nTotal,301.64\n", "301.64"),
        ("who,currency,amount\nA,CZK,120.55\nB,CZK,30.27\nC,CZK,7\nCelkem,CZK,157.82\n", "157.82"),
        ("who,amount\nA,630.10\nB,\nB North,705.25\nB South,558.50\nTotal for B,1263.75\nTOTAL,1893.85\n", "1893.85"),
        ("who,amount,by\nA,6.15,Al\nB,,Al\nB1,7.25,Al\nB2,5.5,Al\nTotal B,12.75,Al\nTOTAL,18.9,Al\n", "18.9"),
        ("who,amount\nA,630\nB,\nB North,700\nTotal for B,700\nC,15\n", "1345"),
        ("who,amount\nB,100\nB North,700\nTotal B,800\nC,15\nTOTAL,815\n", "815"),
        ("# Web\n\nCountry,Amount,Users\n,48,30,Grand total\nSpain,42,26\nChile,6,5\n", "48"),
        ("Land,Amount,Users\n,90,30,Gesamtsumme\nSpanien,42,26\nChile,6,5\nPeru,1,1\n", "49"),
    ],
)
def test_each_amount_is_counted_once(text, total):
    assert select(table(text), "sum(amount)") == [(Decimal(total),)]


def test_sections_nest_as_their_totals_show():
    found = read("pnl.csv", STATEMENT)[0]["pnl_figures"]
    assert select(found, "label, section, outline", "period = 'Jan 2026' AND NOT is_total") == [
        ("Fees", "Income", "Income"),
        *((label, "Expenses", "Expenses") for label in ("Ads", "Car", "Fuel")),
        *((label, "Travel", "Expenses / Travel") for label in ("Flights", "Hotels")),
        ("Rent", "Expenses", "Expenses"),
        ("Net income", None, None),
    ]


@pytest.mark.parametrize(
    ("held", "style"), [((2.5, 0.25), '0.00"%"'), ((2.5, 0.25), r"0.00\%"), ((0.025, 0.0025), "0%")]
)
def test_a_percent_sign_that_a_format_only_appends_multiplies_nothing(held, style):
    def show(sheet):
        sheet["B2"].number_format = sheet["C2"].number_format = style

    rows = [["Metric", "Jan 2026", "Feb 2026"], ["Churn", *held], ["MRR", 900, 950]]
    assert figures(rows, "value", "label = 'Churn'", show) == [(0.025,), (0.0025,)]


def test_a_year_over_months_ends_with_december():
    rows = [[None, 2026], [None, "Nov", "Dec", "Jan", "Feb"], ["MRR", 10, 11, 12, 13], ["Cash", 900, 800, 700, 650]]
    assert figures(rows, "period", "label = 'MRR'") == [("2026 Nov",), ("2026 Dec",), ("Jan",), ("Feb",)]


def test_a_range_of_months_is_a_period():
    rows = [[None, "Oct '25 - Sep 26", "Jan - Dec 25"], ["Fees", 11, 12], ["Rent", 3, 5]]
    assert figures(rows, "period, date", "label = 'Fees'") == [("Oct '25 - Sep 26", None), ("Jan - Dec 25", None)]


@pytest.mark.parametrize("gap", [[], [[]]], ids=["no gap", "gap"])
def test_years_that_share_a_row_with_an_assumption_head_their_own_table(gap):
    rows = [*YEARS, *gap, ["Growth", 0.02, 2025, 2026], ["Cash flow", None, 98, 104]]
    assert figures(rows, "label, period, value", "_row > 3") == [
        ("Growth", None, 0.02),
        ("Cash flow", "2025", 98),
        ("Cash flow", "2026", 104),
    ]


def test_assumptions_among_the_years_have_none_and_the_years_go_on_below_them():
    rows = [*YEARS, [], ["Tax", None, 0.21], ["Beta", None, 1.7], [], ["Profit", None, 110, 170, 210]]
    rows += [[], ["Grant", None, None, 75], [], [None, None, "Bear case", 53, 55]]
    assert figures(rows, "label, period", "value IN (0.21, 1.7, 170, 75, 53)") == [
        *(("Profit", "2023"), ("Grant", "2023")),
        *(("Tax", None), ("Beta", None), ("Bear case", None)),
    ]
    assert select(read("plan.xlsx", workbook(Plan=rows))[0]["plan"], "sum(_2022)") == [(820,)]


def test_a_table_of_another_shape_does_not_take_the_years_above():
    rows = [*YEARS, [], ["Deal", "Size"], ["Seed", 5, 11, 12, 13, 14]]
    assert figures(rows, "DISTINCT period", "label = 'Seed'") == [(None,)]


@pytest.mark.parametrize(
    ("below", "heading"),
    [
        ([["Price per share", 1.25]], None),
        ([[], [None, "Pre-money", 1.25], [None, "Raised", 7]], None),
        ([["Note", "Cap", "Discount", "Rate"], ["Fund I", 1.25, 0.2, 0.05]], "Cap"),
    ],
)
def test_what_stands_below_a_cap_table_does_not_take_its_headings(below, heading):
    assert figures([*HOLDERS, *below], "heading", "value = 1.25") == [(heading,)]
    assert select(read("plan.xlsx", workbook(Plan=[*HOLDERS, *below]))[0]["plan"], "sum(shares)") == [(10_000,)]


def test_an_upper_heading_ends_with_its_merged_cells():
    rows = [[None, "Before the round"], *HOLDERS, [], ["Price", 1.25]]
    found = figures(rows, "heading", "label = 'Ada'", lambda sheet: sheet.merge_cells("B1:C1"))
    assert found == [("Before the round Shares",), ("Before the round Stake",), ("Paid",)]


def test_tables_side_by_side_keep_their_own_labels_and_totals():
    rows = [["Multiple", 9, None, 2025, 2026], ["Rate", 0.04, "Fees", 120.5, 130.5], ["Bonus", None, "Ads", 31.25, 7]]
    rows += [["Cash", 50, "Total", 151.75, 137.5]]
    assert figures(rows, "label, period, is_total", "value IN (9, 50, 120.5, 31.25, 151.75)") == [
        ("Multiple", None, False),
        ("Fees", "2025", False),
        ("Ads", "2025", False),
        ("Cash", None, False),
        ("Total", "2025", True),
    ]


@settings(derandomize=True, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.integers(1, 99_999), min_size=1, max_size=3), min_size=2, max_size=4), st.booleans())
def test_any_report_by_customer_adds_up_to_its_branches(customers, with_grand_total):
    rows = [("customer", "amount")]
    for name, cents in zip("ABCD", customers, strict=False):
        rows += [(name, ""), *((f"{name} site {n}", Decimal(each).scaleb(-2)) for n, each in enumerate(cents))]
        rows.append((f"Total for {name}", Decimal(sum(cents)).scaleb(-2)))
    total = Decimal(sum(map(sum, customers))).scaleb(-2)
    assert select(table(saved(rows + [("TOTAL", total)] * with_grand_total)), "sum(amount)") == [(total,)]
