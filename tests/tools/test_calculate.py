from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.tools.calculate import CALCULATE, calculate
from bot.tools.tool import ToolError

SUMS = {
    "0.1 + 0.2": "0.3",
    "1 / 3 * 3": "1",
    "2 / 3": "0.666666666666667",
    "$412,000 / ($61,500 − $10,000) × 1,234.5": "9876",
    "10^20 + 0.01": "100000000000000000000.01",
    "10^20 / 3": "33333333333333333333.33",
    "-2^2": "-4",
    "1000 * (1 + 10%)^2": "1210",
    "15% of 200": "30",
    "20% - 5%": "0.15",
    "10 % 3": "1",
    "1.2M / 50k =": "24",
    "12 x 49": "588",
    "3 ÷ [1 + 05]": "0.5",
    "round(2.5) + round(-2.675, 2)": "0.32",
    "round(1,234.567, 2)": "1234.57",
    "max(1,200, 900)": "1200",
    "min(100,200)": "100",
    "avg(1, 2)": "1.5",
    "sqrt(2)^2": "2",
    "ceil(log(8, 2))": "3",
    "ln(2) / ln(1.1)": "7.27254089734172",
    "exp(1) / e": "1",
    "1.0001^100000": "22015.4560485522",
    "5 - 5": "0",
}
REFUSED = {
    "1 / 0": "zero",
    "9^9^9": "digits",
    "1e999999999": "digits",
    "exp(10^9)": "digits",
    "round(1, 10^9)": "digits",
    "sqrt(-1)": "no real value",
    "ln(0)": "no real value",
    "200 + 10%": "ambiguous",
    "max(1,200,300)": "thousands or arguments",
    "1,5 + 2": "arithmetic",
    "12 months": "arithmetic",
    "abs(1).real": "arithmetic",
    "open('notes')": "arithmetic",
    "sqrt(1, 2)": "arithmetic",
    "True + 1": "arithmetic",
    "": "arithmetic",
    "-" * 999 + "1": "nested",
    "1+" * 600: "longer",
}


@pytest.mark.parametrize(("expression", "answer"), SUMS.items())
def test_sums_as_models_write_them(expression, answer):
    assert calculate(expression) == answer


@pytest.mark.parametrize(("expression", "reason"), REFUSED.items(), ids=lambda value: value[:20])
def test_a_refusal_says_why(expression, reason):
    with pytest.raises(ToolError, match=reason):
        calculate(expression)


async def test_the_tool_returns_just_the_number():
    assert await CALCULATE.run(None, {"expression": "6 * 7"}) == "42"


money = st.decimals(-(10**9), 10**9, places=2)


@settings(derandomize=True, deadline=None)
@given(money, money, money)
def test_money_is_exact(a, b, c):
    assert Decimal(calculate(f"{a:,} * {b:,} - {c:,}")) == a * b - c


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"0129.,%^*/+-() ek", "99", "ln(", "round(", "max(", "sqrt("]), max_size=12))
def test_any_input_gives_a_number_or_a_reason(tokens):
    try:
        assert Decimal(calculate("".join(tokens))).is_finite()
    except ToolError as error:
        assert str(error).endswith(".")
