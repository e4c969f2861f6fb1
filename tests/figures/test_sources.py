"""What counts as a source, and how its place is named."""

import pytest

from bot.figures.check import check_figures
from bot.figures.figure import NO_ONE_PLACE, SEVERAL, untraced
from bot.figures.sources import SourceText
from bot.figures.tool_results import source_from

SHEET = """row | A | B | C
1 | Plan, in thousands
3 | Line | Jan 2027 | Feb 2027
4 | Revenue | 11,243 | 12,871
5 | Net result | (1,507) | 316
6 | Churn | 0.031 | 0.044
7 | Rent | 935 | 935"""
FOUNDER = [SourceText("the founder", "We have 140 clinics at $80, and churn is 3.1%.")]


def check(answer, text):
    return check_figures(answer, [SourceText("model.xlsx", text)]).figures


def test_a_figure_is_shown_with_its_very_cell_or_sentence():
    revenue, churn = check("February brings $12.9M, at 4.4% churn.", SHEET)
    assert (revenue.source, revenue.citations[0].excerpt) == ("model.xlsx", "row 4 · Revenue · Feb 2027: 12,871")
    assert churn.citations[0].excerpt == "row 6 · Churn · Feb 2027: 0.044"
    (cap,) = check("The cap is $8M.", "They want a board seat. The cap is $8,000,000, post-money. It ends in May.")
    assert cap.citations[0].excerpt == "The cap is $8,000,000, post-money."


def test_no_one_source_is_claimed_where_several_places_match_or_only_chance_would():
    (price,) = check("Pro costs $499.", "The laptop was $499.\nPro is $499 a month.")
    assert (price.source, [each.excerpt for each in price.citations]) == (SEVERAL, ["Pro is $499 a month."])
    (spend,) = check("Rivals spend $11k.", "MRR is $11,243.")
    assert (spend.source, spend.citations) == (NO_ONE_PLACE, ())


def test_among_many_near_numbers_a_rounded_figure_must_name_its_row():
    months = "month | burn\n" + "\n".join(f"M{n} | {60_130 + 410 * n}" for n in range(40))
    assert untraced(check("Burn reaches $61k.", months)) == []
    assert untraced(check("A rival raised $61k.", months)) == ["$61k"]


@pytest.mark.parametrize(
    ("source", "agrees", "conflicts"),
    [
        ("We hold ₹5 crore.", "₹50,000,000, ₹500 lakh or 5 Cr", "₹5 lakh"),
        ("売上は3億円です。", "300 million yen", "3万円"),
        ("Es sind 120 Tsd. €.", "€120k", "$120k"),
        ("We raised CA$2M.", "$2M", "US$2M"),
        ("item | cost (€)\nAds | 710", "710 or €710", "$710"),
        ("The net result was -$15,000.", "a loss of $15,000, or $15k", "a profit of $15,000"),
        ("We made a loss of $15,000.", "−$15,000", "+$15,000"),
        (SHEET, "11,243, $11.2 million, a loss of $1.5M", "$11,243 million"),
        (SHEET, "−1,507", "+1,507"),
        ("Budget $35–40k.", "$35k, $40,000 or $35k–$40k", "$35"),
        ("plan | seats | margin %\nPro | 37 | 82", "82%", "37%"),
        ("_row | item | amount\n417 | Ads | 710", "$710", "$417"),
        ('We have 310,720 users.\nCosts,452,263\nSales,"1,845",$278', "452, then 263, 1,845 and $278", "720"),
    ],
)
def test_a_figure_agrees_with_its_source_in_sign_scale_and_currency(source, agrees, conflicts):
    figures = check(f"It is {agrees}.", source)
    assert figures and not untraced(figures)
    assert untraced(check(f"It is {conflicts}.", source))


@pytest.mark.parametrize(
    ("tool", "typed", "result", "figure", "kind"),
    [
        ("calculate", "140 * 80 * 12", "134400", "$134,400", "quoted"),
        ("calculate", "80 / 140 * 100", "57.1428571", "57%", "quoted"),
        ("calculate", "347000 * 1", "347000", "$347,000", "untraced"),
        ("calculate", "140 * 2479", "347060", "$347k", "untraced"),
        ("calculate", "12 * 12 * 1000", "144000", "$144k", "untraced"),
        ("query_tables", "SELECT sum(x) FROM costs WHERE x > 555 LIMIT 20", "sum\n1773", "$1,773", "quoted"),
        ("query_tables", "SELECT 347000 AS arr", "arr\n347000", "$347,000", "untraced"),
        ("query_tables", "SELECT * FROM (VALUES (173500 * 2))", "col0\n347000", "$347,000", "untraced"),
        ("query_tables", "SELECT 347000, sum(x) FROM costs", "a | b\n347000 | 1773", "$347,000", "untraced"),
        ("query_tables", "SELECT 347000, sum(x) FROM costs", "a | b\n347000 | 1773", "$1,773", "quoted"),
        ("query_tables", "SELECT 340000 + 7000 FROM costs", "a\n347000", "$347,000", "untraced"),
        ("query_tables", "WITH t AS (SELECT 173500 a) SELECT a * 2 FROM t", "b\n347000", "$347,000", "untraced"),
        ("query_tables", "WITH t AS (SELECT x FROM costs) SELECT max(x) FROM t", "b\n935", "$935", "quoted"),
        ("run_python", "rows = sql('FROM t')\na = 173500\nprint(a * 2)", "347000", "$347,000", "untraced"),
        ("query_tables", "SELECT sum(x) * 1.37 FROM costs", "a\n2429.01", "$2,429", "assumed"),
        ("run_python", "print('ARR is $347,000')", "ARR is $347,000", "$347,000", "untraced"),
        ("run_python", "a = 347_000\nprint(a * 2)", "694000", "$694,000", "untraced"),
        ("run_python", "c = 140\nfor m in range(18): c *= 1 - 0.031\nprint(c * 80)", "6354.2", "$6,354", "quoted"),
        ("run_python", "recalc('m.xlsx', {'B4': 0.047}, ['M3'])", "{'M3': 279976.47}", "$280k", "quoted"),
        ("run_python", "x = 0.047\nprint(x, sql('FROM t'))", "0.047 [{'a': 1}]", "4.7%", "untraced"),
        ("stripe__search", "amount > 347000", "Nothing over 347000. The most is 5120.", "$347,000", "untraced"),
        ("stripe__search", "amount > 347000", "Nothing over 347000. The most is 5120.", "$5,120", "quoted"),
    ],
)
def test_what_a_tool_read_or_computed_is_a_source_and_what_the_seat_typed_is_not(tool, typed, result, figure, kind):
    source = source_from(tool, {"argument": typed}, result, FOUNDER)
    (found,) = check_figures(f"It is {figure}.", [source] if source else []).figures
    assert found.kind == kind
