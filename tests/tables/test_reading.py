"""Flat tables, as people save them."""

from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.tables.names import identifier
from bot.tables.sheet import BadTable
from tests.tables.reading import DB, saved, select, table

JANUARY, FEBRUARY = date(2026, 1, 1), date(2026, 2, 1)
CLEAN = [(JANUARY, Decimal("1200.5")), (FEBRUARY, Decimal("-1300.25"))]
quickly = settings(
    derandomize=True, deadline=None, max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


def column(*cells):
    read = table(saved([("name", "value"), *(("x", cell) for cell in cells)]))
    return [value for (value,) in select(read, "value")], " ".join(read.notes)


LAYOUTS = {
    "clean": "month,mrr\n2026-01,1200.5\n2026-02,-1300.25\n",
    "german": "Umsätze, netto\n\nmonth;mrr\n01.01.2026;1.200,50 €\n01.02.2026;-1.300,25 €\n",
    "accounting": 'Month\tMRR\nJan 2026\t"$1,200.50"\nFeb 2026\t"($1,300.25)"',
    "declared": "sep=|\nmonth|mrr\n2026-01|1 200,5\n2026-02|1 300,25-\n",
    "padded": ",,,\n,Revenue,,\n,month , mrr,\n,2026-01, 1200.5 ,\n,,,\n,2026-02,−1300.25,\n",
    "preamble": "# export\nAccount:,12345\nmonth,mrr\n2026-01,1200.5\n2026-02,-1300.25\n",
    "two-cell title": "Report,Revenue\n\nmonth,mrr\n2026-01,1200.5\n2026-02,-1300.25\n",
    "units": "month,mrr\n-,(USD)\n2026-01,1200.5\n2026-02,-1300.25\n",
    "repeated header": "month,mrr\n2026-01,1200.5\nmonth,mrr\n2026-02,-1300.25\n",
    "total": "month,mrr\n2026-01,1200.5\n2026-02,-1300.25\nTotal,-99.75\n\nSource: Stripe\n",
    "subtotals": "month,mrr\n2026-01,1200.5\nTotal January,1200.5\n2026-02,-1300.25\nQ1 total,-99.75\n",
    "foreign total": "month,mrr\n2026-01,1200.5\n2026-02,-1300.25\nYhteensä,-99.75\n",
    "second report": "month,mrr\n2026-01,1200.5\n2026-02,-1300.25\n\nplan,seats,price\npro,5,49\n",
    "spaced": "month,mrr\n\n2026-01,1200.5\n\n2026-02,-1300.25\n",
    "unlabelled total": "month,mrr\n2026-01,1200.5\n2026-02,-1300.25\n,-99.75\n",
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_a_table_as_people_save_it_gives_the_clean_numbers(text):
    read = table(text)
    assert select(read) == select(read, "month, mrr") == CLEAN


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12.5%", "3 %", "0"], [Decimal("0.125"), Decimal("0.03"), 0]),
        (["1'200.10 CHF", "CHF 5"], [Decimal("1200.10"), 5]),
        (["₹1,23,456", "-₹7"], [123456, -7]),
        (["1.234", "0,5"], [1234, Decimal("0.5")]),
        (["１２．５", ".5"], [Decimal("12.5"), Decimal("0.5")]),
        (["1.5E+03", "2e-2"], [1500.0, 0.02]),
        (["00501", "90210"], ["00501", "90210"]),
        (['="007"', '="12"'], ["007", "12"]),
        (["+14155550100", "4242424242424242"], ["+14155550100", "4242424242424242"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["1,250,000", "▲34,000", "△8"], [1_250_000, -34_000, -8]),
        (["$1.2M", "$(350k)", "$2 bn", "$40"], [1_200_000, -350_000, 2 * 10**9, 40]),
        (["1,5 Mio. €", "1.200,- €"], [1_500_000, 1200]),
        (["12万円", "3億円"], [120_000, 3 * 10**8]),
        (["50.25 CR", "7.10 DR"], [Decimal("50.25"), Decimal("-7.10")]),
        (["Rs. 500", "Rs.40"], [500, 40]),
        (["¥1,200", "¥300"], [1200, 300]),
        (["5m", "12m"], ["5m", "12m"]),
        (["1001", "1002", "1002-A"], ["1001", "1002", "1002-A"]),
        (["28 січня 2026 р.", "3 лютого 2026 р."], [date(2026, 1, 28), date(2026, 2, 3)]),
        (["lunes, 2 de marzo de 2026", "5 de mayo de 2026"], [date(2026, 3, 2), date(2026, 5, 5)]),
        (["3. März 2026", "1. Jan. 2026", "9. Okt. 2026"], [date(2026, 3, 3), JANUARY, date(2026, 10, 9)]),
        (["janv. 2026", "févr. 2026"], [JANUARY, FEBRUARY]),
        (["5 listopada 2026", "5 grudnia 2026"], [date(2026, 11, 5), date(2026, 12, 5)]),
        (["5 listopada 2026", "5 prosinca 2026"], [date(2026, 10, 5), date(2026, 12, 5)]),
        (["TRUE", "false"], [True, False]),
        (["NA", "two\nlines"], ["NA", "two\nlines"]),
        (["25/03/2026", "4/3/26"], [date(2026, 3, 25), date(2026, 3, 4)]),
        (["03/25/2026", "04/03/2026"], [date(2026, 3, 25), date(2026, 4, 3)]),
        (["Sept 3rd, 2026", "4-MAR-26", "2026年5月6日"], [date(2026, 9, 3), date(2026, 3, 4), date(2026, 5, 6)]),
        (
            ["2026-11-30 21:10:00 -0500", "2026-10-31 23:00:00 -0400", "2026-03-04"],
            [*map(datetime.fromisoformat, ("2026-11-30 21:10", "2026-10-31 23:00", "2026-03-04"))],
        ),
        (["Monday, 2 March 2026 5:30 pm"], [datetime.fromisoformat("2026-03-02 17:30")]),
        (
            ["2026-03-02T10:00:00.5Z", "2026-03-02 12:00:00.500+02:00"],
            [datetime.fromisoformat("20260302T100000.5")] * 2,
        ),
    ],
)
def test_cells_are_read_without_doubt(cells, values):
    assert column(*cells) == (values, "")


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["1.234"], [Decimal("1.234")], "“1.234” in row 2 is read as 1.234, but could be 1234"),
        (["1,234"], [1234], "could be 1.234"),
        (["03/04/2026"], [date(2026, 3, 4)], "read as 2026-03-04, but could be 2026-04-03"),
        (["01/01/2026", "01/02/2026"], [JANUARY, FEBRUARY], "could be 2026-01-02"),
        (["01-12-2026", "03-12-2026", "09-12-2026"], [date(2026, 12, day) for day in (1, 3, 9)], "could be 2026-01-12"),
        (["Jan-26", "Feb-26"], [JANUARY, FEBRUARY], "read as January 2026"),
        (["Pending", "Pending", "2026-01-01"], [None, None, JANUARY], "“Pending” in row 2"),
        (["5", "n/a", "#DIV/0!"], [5, None, None], "in 2 of its rows, read as empty"),
        (["5", "6", "about 7"], [5, 6, None], "“about 7” in row 4"),
        (["$5", "€6"], [5, 6], "value_unit"),
        (["5%", "6"], [Decimal("0.05"), 6], "mixes units"),
        (["1.5", "2,5"], ["1.5", "2,5"], "mixes decimal points and decimal commas"),
        (["2026-02-28", "2026-02-30"], [date(2026, 2, 28), None], "“2026-02-30” in row 3"),
    ],
)
def test_doubt_is_said_plainly(cells, values, note):
    read, notes = column(*cells)
    assert read == values and note in notes


def test_an_ambiguous_column_follows_the_others():
    read = table('start,end,price,units\n03/04/2026,25/04/2026,"2,5",1.200\n')
    assert select(read, "start, units") == [(date(2026, 4, 3), 1200)]


def test_excels_day_numbers_are_dates_only_under_a_dates_label():
    assert select(table("Start date,Sales to date\n46023,46023\n")) == [(JANUARY, 46023)]


def test_the_last_of_many_rows_still_decides_the_type():
    values, _ = column(*["1"] * 30_000, "0.5")
    assert sum(values) == Decimal("30000.5")


def test_rows_that_only_look_like_totals_are_kept_and_named():
    read = table("customer,mrr\nAcme,5\nTotal Wine,7\nZed,\n")
    assert select(read) == [("Acme", 5), ("Total Wine", 7), ("Zed", None)]
    assert "3 (Total Wine | 7)" in read.notes[0]


@pytest.mark.parametrize(
    ("rows", "kept"),
    [
        ("A,1200.5 B,300.25 C,410 Toplam,1910.75", "ABC"),
        ("Alle,1910.75 A,1200.5 B,300.25 C,410", "ABC"),
        ("A,120.5 B,30.25 Nord,150.75 C,410.1 D,77.27 Süd,487.37 Ukupno,638.12", "ABCD"),
        ("A,100 B,200 C,300", "ABC"),
        ("A,120.55 B,30.27 C,150.82 D,9", "ABCD"),
        ("A,900.55 B,-300.12 C,600.43 D,-200.11 E,400.32", "ABCDE"),  # a statement's running lines
    ],
)
def test_a_total_is_known_by_its_arithmetic(rows, kept):
    read = table("\n".join(["name,amount", *rows.split()]))
    assert "".join(name for (name,) in select(read, "name")) == kept


def test_a_long_ledger_loses_its_subtotals_and_keeps_its_pending_row():
    days = [f"2026-03-{n % 28 + 1:02},Acme,{n}.25" for n in range(1200)]
    first, second = sum(range(1200)) + 300, sum(range(1200)) + 300 + 80
    rows = ["date,payee,amount", *days, f"Mezisoučet,,{first}", "Pending,Hosting,80", *days, f"Mezisoučet,,{second}"]
    read = table("\n".join([*rows, f"Celkem,,{first + second}"]))
    assert select(read, "sum(amount), max(date), list(DISTINCT date_text ORDER BY date_text)") == [
        (first + second, date(2026, 3, 28), ["Pending", None])
    ]


def test_a_total_among_categories_is_named():
    assert "3 (2026-01 | Total | 5)" in table("month,plan,mrr\n2026-01,pro,5\n2026-01,Total,5\n").notes[0]


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        (",2025,2026\nRevenue,5,6\n", "column_1, _2025, _2026", [("Revenue", 5, 6)]),
        ("cohort,0,1,2\n2026-01,9,7,4\n", "_0, _2", [(9, 4)]),
        ("2026-01,5\n2026-02,6\n", "column_2", [(5,), (6,)]),
        ("mrr\n1,5\n2,5\n", "mrr", [(Decimal("1.5"),), (Decimal("2.5"),)]),
        (
            "Order,Net MRR (%),net mrr %,Выручка\n1,5,3,4\n",
            "order_, net_mrr_pct, net_mrr_pct_2, выручка",
            [(1, 5, 3, 4)],
        ),
        ("name,plan,mrr\nA,pro,4\n\nB,trial,unknown\nC,pro,5\n", "name", [("A",), ("B",), ("C",)]),
        ("Von:;01.01.2026\nStand:;4,50\n\nTag;Text;Betrag\n22.01.2026;Miete;-21\n", "betrag", [(-21,)]),
        ("Summary,Amount\nIn,5\nOut,7\n\nDate,Payee,Amount\n2026-01-02,Rent,7\n", "payee", [("Rent",)]),
        ("name,tags\nAcme,a;b\nZed,c;d\n", "tags", [("a;b",), ("c;d",)]),
        ('name,size\n"Big" plan,5\n', "size", [(5,)]),
    ],
)
def test_headers(text, columns, rows):
    assert select(table(text), columns) == rows


def test_the_summary_tells_a_seat_all_it_needs():
    assert table("In thousands\n\nMonth,Net MRR ($)\n2026-01,$5.50\n\n2026-02,$6\nTotal,$11.50\n").summary == (
        "2 rows from Revenue.csv: month, net_mrr\n"
        "Columns:\n"
        "- _row INTEGER (the row's number in the file)\n"
        "- month DATE (months, each as its first day)\n"
        "- net_mrr DECIMAL(18,2) (headed “Net MRR ($)”; in $)\n"
        "Written above the header: In thousands\n"
        "Left out as totals, by row: 7 (Total | $11.50).\n"
        "All rows:\n"
        "_row | month | net_mrr\n"
        "4 | 2026-01-01 | 5.50\n"
        "6 | 2026-02-01 | 6.00"
    )


def test_the_summary_of_a_long_table_says_that_it_shows_a_part():
    summary = table("n\n" + "7\n" * 51).summary
    assert summary.startswith("51 rows ") and "First 5 rows:" in summary and summary.endswith("6 | 7")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("month,mrr\n2026-01,5\n2026-02,1,200\n2026-03,6\n", "row 3 has 3 cells"),
        ("month,mrr\n2026-01,1,100\n2026-02,1,200\n", "row 2 has 3 cells"),
        ('name,mrr\nAcme,5\n"Zed,6\nYon,7\n', "quote in row 3"),
        ("month,mrr\n", "no rows"),
        (",,\n,,\n", "empty"),
        ("a," * 600 + "\n" + "1," * 600, "500 columns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_table_is_refused(text, reason):
    with pytest.raises(BadTable, match=reason):
        table(text)


@quickly
@given(
    amounts=st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1, max_size=8),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "\xa0,"]),
    dress=st.sampled_from(["{}", "${}", "{} €", "USD {}"]),
    negative=st.sampled_from(["-{}", "({})", "−{}"]),
    delimiter=st.sampled_from(",;\t|"),
)
def test_money_survives_any_spelling(amounts, marks, dress, negative, delimiter):
    def spell(amount):
        text = dress.format(f"{abs(amount):,}".translate(str.maketrans(",.", marks)))
        return negative.format(text) if amount < 0 else text

    read = table(saved([("who", "mrr"), *(("Acme, Inc.", spell(each)) for each in amounts)], delimiter))
    assert select(read, "mrr") == [(amount,) for amount in amounts]


@quickly
@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), min_size=1, max_size=5),
    st.sampled_from(["%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y", "%d %B %Y", "%b %d, %Y"]),
)
def test_dates_are_right_or_doubted(days, spelling):
    values, notes = column(*(day.strftime(spelling) for day in days))
    assert values == days or "ambiguous" in notes


@settings(quickly, max_examples=25)
@given(st.lists(st.sampled_from([*',;\t\n\n"a1.-%$ ', "Total", "2026-01", "1,234"]), min_size=1, max_size=30))
def test_any_text_gives_a_table_or_a_reason(tokens):
    try:
        assert select(table("".join(tokens)))
    except BadTable as reason:
        assert str(reason).endswith(".")


@settings(quickly, max_examples=50)
@given(st.text(st.characters(codec="utf-8", max_codepoint=0x3100), max_size=20))
def test_any_label_gives_a_name_that_needs_no_quotes(label):
    name = identifier(label, "sheet")
    assert DB.execute(f"SELECT 1 AS {name}").description[0][0] == name
