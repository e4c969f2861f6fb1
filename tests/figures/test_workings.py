"""No reader sees a working, and braces that are no working stay."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.figures.workings import separate_json, without_workings

WORKED = {
    "49%{45/92} of them": "49% of them",
    "**$8.6M**{(30-3*3)*0.41}.": "**$8.6M**.",
    "18.7 months {840000 / 45000}, or so": "18.7 months, or so",
    "five{4+1} by 8 January{~}, in April {~}.": "five by 8 January, in April.",
    r"$540k\{45000\*12\}": "$540k",
    "$540k{$45k × 12 months}, 19 months{cash/burn}": "$540k, 19 months",
    "4.140 ${41400*0,1} і 5 тис. грн{~}": "4.140 $ і 5 тис. грн",
    "4 Mio. ${2*2}": "4 Mio. $",
    "$4,200{4200}, 33%{1/3}{~} and $299{~ a guess}": "$4,200, 33% and $299",
    "| 5.4%{5/92} | _49%_{45/92} |": "| 5.4% | _49%_ |",
    "It was cut off at $540k{45000*": "It was cut off at $540k",
}


@pytest.mark.parametrize(("written", "read"), WORKED.items())
def test_a_working_is_taken_out(written, read):
    assert without_workings(written) == read


@pytest.mark.parametrize(
    "text",
    [
        'Write “Hi {name}, you owe $120 {currency}”, and send {"seats": 12}.',
        r"Match \d{3}, [0-9]{4} or a{2,3}, in 2 files{a,b}.",
        "Use `49%{45/92}` or\n```\nx = 5{1+2}\n```",
        r"It is $\frac{840+5}{45*2}$, 10^{3+1}, x_{1+2}, \sqrt{4+5} and 2{,}000.",
        "Bill 3 seats at ${price*12}, or {{ 7 * 7 }}, from the set {1, 2, 3} or {}.",
        "GET /v1/{user-id}/orders, on 2 hosts {eu-west}, or /v2/{org/team}",
        "An open brace ends this {",
    ],
)
def test_other_braces_and_code_stay(text):
    assert without_workings(text) == text


@given(st.sampled_from(list(WORKED)), st.integers(0, 60))
def test_no_preview_shows_part_of_a_working(written, length):
    assert "{" not in without_workings(written[:length], unfinished=True)


def test_a_structured_answer_loses_the_workings_of_its_strings():
    stripped, words = separate_json(json.dumps({"findings": [{"text": "Ціна $540k{45000*12}"}], "n": 3}))
    assert json.loads(stripped) == {"findings": [{"text": "Ціна $540k"}], "n": 3} and words == "Ціна $540k{45000*12}"
