"""The check of figures, on answers as models write them."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.figures.check import check_figures
from bot.figures.confidence import confidence_in
from bot.figures.figure import miscalculated, untraced
from bot.figures.numbers import figures_in
from bot.figures.sources import SourceText
from bot.figures.wording import marked

SAID = "We have 140 clinics paying $80, $11,200 MRR and $310,000 in the bank. We burn 40k, and churn is 3.1%."


def check(answer, said=SAID):
    return check_figures(answer, [SourceText("the founder", said)]).figures


@pytest.mark.parametrize(
    "answer",
    [
        "MRR is $11.2k, or about $11k, from 140 clinics.",
        "Cash is $0.31M, roughly $300,000, and net cash flow is -$40,000, or $(40,000).",
        "Umsatz: 11.200 $, Kasse: 310.000 USD, Abwanderung: 3,1 %.",
        "У касі 310 000 $, витрати 40 тис., відтік 3,1 відсотка.",
        "现金是31万，每月烧4万。",
        "Churn is **3%**.",
        "Runway is $310,000 / $40,000 per month = 7.75 months.",
        "- 310k ÷ 40k ≈ 8, so 7.75 months{310/40} it is.",
        "140 clinics × $80/month × 12 = $134,400",
        "ARR is $134.4k (11,200 x 12).",
        "11,200 × 12 = 134,400. Then 134,400 / 140 = $960 a clinic.",
        "(40,000 − 11,200) / 40,000 × 100 = 72%, and 11,200 / 40,000 = 28%.",
        "$11,200 * (1 - 3.1%)^12 ≈ $7,700",
        "$11,200 - 3.1% = $10,853",
        "3.1% of $11,200 = $347",
        "310.000 $ / 40.000 $ = 7,75 Monate",
        "310,000 / 40,000 = 7 whole months",
        "$11,200 - $40,000 = -$28,800, or $11,200 − $40,000 = $28,800 lost",
        "**$134k** a year. It is **$134,400**{11200*12}, or $960 each{134400/140}.",
        "$134.4k{$11.2k × 12 months} and $10,853{11200*0.969} and $7,675{11200*(1-3.1%)**12}",
        "You lose $28,800{11200-40000} a month, and churn costs −$347{11200*0.031}.",
        "You need 500 clinics{ceil(40000/80)}, 360{max(500-140,0)} more, in 4.3{140*0.031} steps.",
        "Das reicht 7,75 Monate{310.000/40.000}.",
        "Churn takes $4.2–8.3k{11200*0.031*12, 11200*0.031*24}, and cash lasts 7–8 months{310000/40000}.",
        "Over $100k{11200*12}, about $130k{11200*12}, 8 months{310000/40000 = 7.75}.",
    ],
)
def test_a_figure_from_the_founder_or_a_right_sum_is_traced(answer):
    figures = check(answer)
    assert figures and all(figure.is_traced for figure in figures), figures


@pytest.mark.parametrize(
    ("answer", "loose"),
    [
        ("The market is worth $347,000, and again, $347,000.", ["$347,000"]),
        ("MRR is $11.2M, or €11,200, or $140k.", ["$11.2M", "€11,200", "$140k"]),
        ("MRR is $11,300, with 141 clinics and 80% margin, up 140%.", ["$11,300", "141", "80%", "140%"]),
        ("ARR is $134,400, or $134,400{134400}, or €134,400{11200*12}.", ["$134,400", "€134,400"]),
        ("Budget $35–40k, or $40–45k.", ["$35–40k", "$40–45k"]),
        ("Ціна 1 990 грн, ринок 2,5 млн.", ["1 990 грн", "2,5 млн"]),
        ("🟢 For a 20% rise · 70% · churn above 4%", ["20%", "4%"]),
    ],
)
def test_any_other_is_untraced_as_it_was_written(answer, loose):
    assert untraced(check(answer)) == loose and not miscalculated(check(answer))


def test_a_guess_and_all_that_rests_on_it_or_on_no_source_is_assumed():
    answer = "Charge $99{~}. That makes $13,860{140*99}, so $166,320{13860*12}. At $99 we gain $6,580{140*47}."
    assert {figure.written: (figure.kind, figure.rests_on) for figure in check(answer)} == {
        "$99": ("assumed", ()),
        "$13,860": ("assumed", ("99",)),
        "$166,320": ("assumed", ("99",)),
        "$6,580": ("assumed", ("47",)),
    }


@pytest.mark.parametrize(
    ("answer", "written", "right"),
    [
        ("310,000 / 40,000 = 9.5", None, "7.75"),
        ("140 clinics × $80 = $11,400", None, "$11,200"),
        ("(40,000 - 11,200) / 40,000 = 62%", None, "72%"),
        ("310.000 / 40.000 = 9,5", None, "7,75"),
        ("310 000 грн / 40 тис. = 9.5", None, "7.75"),
        ("40,000 × 12 = $480M", None, "$480,000"),
        ("$11,200 - $40,000 = $28,800", None, "−$28,800"),
        ("$310,000{11200*12}", "$310,000", "$134,400"),  # though those digits stand in the evidence
        ("**$1.3M** a year{11200*12}", "$1.3M", "$134,400"),
        ("9.5 months{310000/40000}", "9.5 months", "7.75"),
        ("a profit of $28,800{11200-40000}", "$28,800", "−$28,800"),
        ("−$28,800{40000-11200}", "−$28,800", "$28,800"),
        ("38%{11200/40000}", "38%", "28%"),
        ("14–16 months{310000/40000}", "14–16 months", "7.75"),
        ("₹50 crore{50000000/10}", "₹50 crore", "₹5,000,000"),
    ],
)
def test_a_wrong_sum_is_given_its_right_result(answer, written, right):
    (wrong,) = miscalculated(check(f"So: {answer}, as I see it."))
    assert (wrong.written, wrong.should_be) == (written or answer, right)


@pytest.mark.parametrize(
    "answer",
    [
        "MRR × 12 + 500 = $134,900",
        "Cash - 20,000 / 4 = 305,000",
        "10–15 × 12 = 120–180",
        "3-5 clinics = $400",
        "LTV is 3:1{2580/860}, 35 of 140{35/140} leave, and it grows 90%{1.055^12}.",
        "The deck says “so 140 × $80 = $14,000”, which is off.\n> 3 × 40 = 150",
        "5 / 0 = 1, 9^9^9^9 = 3 and 2^200000 = 400",
        "half of 11,200 × 12 = 67,200",
        "2 engineers + 1 AE = $395k, and $80 × 140 = 28% of burn",
        "Option 2 - 140 × $80 = $11,200",
        "$310k / $40k = 0.65 years, and 140 × $80 = $134,400 a year",
        "€10,000 × 12 = $130,000",
        r"$140 \times 80 + 5 = 11205$ and $310{,}000 / 40 = 7750$",
        "$11.2k × 12 = $134,900",
        "$310k lasts eight months{310000/40000}, until August 2027{2026+310/40/12}",
        "Of 140 clinics, a third{1/3} pay $80{price/seats} for 24 months{2 years}",
        "Churn is 1.1 points{0.031-0.02} or 110 bps{0.031-0.02} above plan, and fell 5%{95/100-1}.",
    ],
)
def test_what_may_be_right_is_not_called_wrong(answer):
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


def test_a_figure_that_code_computed_may_be_repeated_by_a_later_seat_and_a_guess_may_not():
    earlier = check("ARR is $134,400{11200*12}. Try $99{~}. Rivals make $347,000.")
    later = check_figures("With $134k of ARR, $99 beats $347,000.", [], earlier).figures
    assert untraced(later) == ["$99", "$347,000"] and later[0].working == "11200*12"


@pytest.mark.parametrize(
    "answer", ["You have 12 months of runway{310000/40000}.", "That is $124,400 in ARR{11200*12}."]
)
def test_a_working_may_stand_after_the_name_of_its_figure(answer):
    assert len(miscalculated(check(answer))) == 1


@pytest.mark.parametrize(
    "answer", ["Cash falls by $46,500 to $263,500{0.15*310000}.", "MRR is up $2,800 (25%){140*20}."]
)
def test_a_working_may_be_that_of_the_figure_before(answer):
    assert not miscalculated(figures := check(answer)) and figures[0].working


def test_a_working_may_have_a_decimal_point_where_the_prose_has_a_comma():
    assert not miscalculated(check("Mit 7,5 % Wachstum sind es 12.040 €{11200*1.075}."))
    assert miscalculated(check("Mit 7,5 % Wachstum sind es 12.940 €{11200*1.075}."))


def test_a_wrong_figure_is_marked_where_it_stands_and_not_where_the_same_digits_are_right():
    checked = check_figures("Cash is $310,000 and ARR $310,000{11200*12}; 140 × 2 = **300**.", [])
    assert marked(checked.text, checked.figures) == (
        "Cash is $310,000 and ARR ~~$310,000~~ (⚠️ $134,400); 140 × 2 = **~~300~~ (⚠️ 280)**."
    )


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
spellings = st.sampled_from(["{:,}", "${:,}", "{}", "{:,} USD", "-${:,}.00"])


@given(amounts, spellings, spellings, st.sampled_from([",", " ", "\u202f", "'"]))
def test_a_figure_is_traced_in_any_spelling_and_one_a_tenth_off_is_not(amount, said, answered, separator):
    source = f"Cash is {said.format(amount).replace(',', separator)} today."
    assert [figure.source for figure in check(f"You have {answered.format(amount)}.", source)] == ["the founder"]
    assert untraced(check(f"You have {answered.format(amount + amount // 9)}.", source))


@given(
    amounts,
    amounts,
    st.sampled_from("+-×/"),
    st.sampled_from(["${0:,} {1} ${2:,} = {3:,.2f}", "{3:,.2f}{{{0}{1}{2}}}"]),
)
def test_a_right_sum_is_never_marked_and_a_wrong_one_always_is(one, other, sign, form):
    one, other = Decimal(max(one, other) + 10), Decimal(min(one, other))
    value = {"+": one + other, "-": one - other, "×": (one % 997 + 1) * other, "/": one / other}[sign]
    one = one % 997 + 1 if sign == "×" else one
    said = f"{one}, then {other}"
    assert all(figure.is_traced for figure in check(form.format(one, sign, other, value), said))
    assert miscalculated(check(form.format(one, sign, other, value * Decimal("1.3")), said))


@given(st.text("0123456789.,%$k()[]{}~-–+*/^=≈× xe\n", max_size=60))
def test_any_text_can_be_checked(text):
    check(text, text)


@given(st.text("0123456789.%$k()-–+*/= x\n", max_size=60))
def test_every_figure_of_a_text_is_found_in_that_text(text):
    source = SourceText("", text)
    assert all(any(source.matches(figure)) for figure in figures_in(text))
