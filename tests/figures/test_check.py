"""The check of figures, on answers as models write them."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.figures.check import A_SUM, Source, check_figures, confidence_in, figures_in, miscalculated, untraced

SAID = "We have 140 clinics paying $80, $11,200 MRR and $310,000 in the bank. We burn 40k, and churn is 3.1%."


def check(answer, said=SAID):
    return check_figures(answer, [Source("the founder", said)])


@pytest.mark.parametrize(
    "answer",
    [
        "MRR is $11.2k, or about $11k, from 140 clinics.",
        "Cash is $0.31M, roughly $300,000, and net cash flow is -$40,000, or $(40,000).",
        "Umsatz: 11.200 $, Kasse: 310.000 USD, Abwanderung: 3,1 %.",
        "У касі 310 000 $, витрати 40 тис., відтік 3,1 відсотка.",
        "Churn is **3%**.",
        "Runway is $310,000 / $40,000 per month = 7.75 months.",
        "- 310k ÷ 40k ≈ 8, so 7.75 months it is.",
        "140 clinics × $80/month × 12 = $134,400",
        "ARR is $134.4k (11,200 x 12).",
        "11,200 × 12 = 134,400. Then 134,400 / 140 = $960 a clinic.",
        "(40,000 − 11,200) / 40,000 × 100 = 72%, and 11,200 / 40,000 = 28%.",
        "$11,200 * (1 - 3.1%)^12 ≈ $7,700",
        "$11,200 - 3.1% = $10,853",
        "310.000 € / 40.000 € = 7,75 Monate",
        "310,000 / 40,000 = 7 whole months",
    ],
)
def test_a_figure_from_the_founder_or_a_right_sum_is_traced(answer):
    figures = check(answer)
    assert figures and all(figure.source for figure in figures), figures


@pytest.mark.parametrize(
    ("answer", "loose"),
    [
        ("The market is worth $347,000, and again, $347,000.", ["$347,000"]),
        ("MRR is $11.2M.", ["$11.2M"]),
        ("MRR is $11,300, with 141 clinics and 80% margin.", ["$11,300", "141", "80%"]),
        ("Charge $99: 140 × $99 = $13,860.", ["$99", "$13,860"]),
        ("ARR is $134,400.", ["$134,400"]),
        ("Ціна 1 990 грн, ринок 2,5 млн.", ["1 990 грн", "2,5 млн"]),
        ("🟢 For a 20% rise · 70% · churn above 4%", ["20%", "4%"]),
    ],
)
def test_any_other_is_untraced_as_it_was_written(answer, loose):
    assert untraced(check(answer)) == loose and not miscalculated(check(answer))


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("310,000 / 40,000 = 9.5", "7.75"),
        ("140 clinics × $80 = $11,400", "11,200"),
        ("(40,000 - 11,200) / 40,000 = 62%", "72%"),
        ("310.000 / 40.000 = 9,5", "7,75"),
        ("310 000 грн / 40 тис. = 9.5", "7.75"),
        ("40,000 × 12 = $480M", "480,000"),
    ],
)
def test_a_wrong_sum_is_given_its_right_result(written, right):
    (wrong,) = miscalculated(check(f"So: {written}, as I see it."))
    assert (wrong.written, wrong.should_be) == (written, right)


@pytest.mark.parametrize(
    "answer",
    ["MRR × 12 + 500 = $134,900", "Cash - 20,000 / 4 = 305,000", "10–15 × 12 = 120–180", "5 / 0 = 1", "9^9^9^9 = 3"],
)
def test_a_sum_that_code_cannot_read_whole_is_not_called_wrong(answer):
    assert not miscalculated(check(answer))


@pytest.mark.parametrize(
    "answer",
    [
        "1. By 2027-01-15, 15.01.2027 or 1/15/2027 at 10:30, in 2026/27, 24/7.",
        "B2B, SOC 2, ISO 27001, GPT-400, H100, v1.2.3, a 409A, a 401(k), #1234, 0042, on page 120.",
        "I am 70% confident. Confidence: high, 80%. Впевненість 65%.\n🗳 B > A, 70%",
        "**B > C > A, 85%**",
        "See https://example.org/2500/plan?price=900\n```\nlimit = 5000\n```",
    ],
)
def test_dates_names_confidence_and_code_are_no_figures(answer):
    assert check(answer) == []


def test_a_table_says_what_scale_its_numbers_are_in():
    table = "(in thousands) | 2025\nRevenue | 11,200\nChurn | 0.031"
    assert untraced(check("Revenue was $11.2 million, churn 3.1%, and rent $2,000.", table)) == ["$2,000"]
    assert [figure.source for figure in check("140 × 12 = 1,680")] == ["the founder", A_SUM]


def test_the_cells_of_pasted_rows_are_sources_and_the_thousands_of_prose_are_not():
    said = 'We have 310,720 users.\nCosts,452,263\nSales,"1,845",$278,2%'
    assert untraced(check("452, then 263. Sales were 1,845 and $278.", said)) == []
    assert untraced(check("Of those, 720 pay, and 845 do not.", said)) == ["720", "845"]


def test_a_percentage_in_a_stance_is_not_its_confidence():
    lines = (
        "For a 20% rise",
        "For a 20% rise, 70% confident",
        "Raise 20% · 65% · churn over 4%",
        "No (80%).",
        "· 140%",
    )
    assert list(map(confidence_in, lines)) == [None, 70, 65, 80, None]


amounts = st.integers(2200, 10**11)
spellings = st.sampled_from(["{:,}", "${:,}", "{}", "{:,} USD", "-€{:,}.00"])


@given(amounts, spellings, spellings, st.sampled_from([",", " ", "\u202f", "'"]))
def test_a_figure_is_traced_in_any_spelling_and_one_a_tenth_off_is_not(amount, said, answered, separator):
    source = f"Cash is {said.format(amount).replace(',', separator)} today."
    assert [figure.source for figure in check(f"You have {answered.format(amount)}.", source)] == ["the founder"]
    assert untraced(check(f"You have {answered.format(amount + amount // 9)}.", source))


@given(amounts, amounts, st.sampled_from("+-×/"))
def test_a_right_sum_is_never_marked_and_a_wrong_one_always_is(one, other, sign):
    one, other = Decimal(max(one, other) + 10), Decimal(min(one, other))
    value = {"+": one + other, "-": one - other, "×": (one % 997 + 1) * other, "/": one / other}[sign]
    one = one % 997 + 1 if sign == "×" else one
    said = f"{one} and {other}"
    assert all(figure.source for figure in check(f"${one:,} {sign} ${other:,} = {value:,.2f}", said))
    assert miscalculated(check(f"${one:,} {sign} ${other:,} = {value * Decimal('1.3'):,.2f}", said))


@given(st.text("0123456789.,%$k()[]-+*/^=≈× x\n", max_size=60))
def test_any_text_can_be_checked_and_is_traced_to_itself(text):
    check(text)
    assert all(map(Source("", text).has, figures_in(text)))
