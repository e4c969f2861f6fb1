"""The cases, and reading an answer by code."""

from decimal import Decimal

import pytest

from bot.core.errors import UserError
from bot.evaluation.cases import BUNDLED, Flaw, Lean, Order, SumCase, load_cases
from bot.evaluation.intervals import mean, rate
from bot.evaluation.scoring import has_figure, option_in
from bot.tools.calculate import calculate
from tests.references import DOCS
from tests.test_docs import examples

CASES = load_cases()
FLAWS, SUMS, PAIRS = ([case for case in CASES if isinstance(case, kind)] for kind in (Flaw, SumCase, Lean | Order))
PLATITUDES = "It depends. Talk to customers, watch your cash, growth and margin, test it, and mind the contract."


def each_of(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.id)


def test_the_cases_are_enough_and_say_who_wrote_them():
    assert len({case.id for case in CASES}) == len(CASES) >= 30
    assert [type(case) for case in CASES[:4]] == [Flaw, SumCase, Lean, Order] and len(PAIRS) >= 24
    assert BUNDLED.read_bytes().startswith(b"# Model-written")


@each_of(FLAWS)
def test_a_flaw_is_caught_only_by_naming_it(case):
    assert case.is_met_by(case.right) and case.is_met_by(f"{case.question}\n\n**{case.right.upper()}**")
    beside_the_point = [other.right for other in FLAWS if other is not case]
    for answer in (case.wrong, case.question, f"No. {case.question} {PLATITUDES}", "", *beside_the_point):
        assert not case.is_met_by(answer), answer


@each_of(SUMS)
def test_a_sum_follows_from_its_working_and_only_that_figure_is_right(case):
    worked = Decimal(calculate(case.working).lstrip("≈ ").replace(",", ""))
    assert worked.quantize(case.answer) == case.answer
    assert case.is_met_by(f"No: it comes to **{case.answer:,}**.") and case.is_met_by(f"About {worked:.2f}")
    for answer in (f"Yes: it comes to {case.wrong:,}.", case.question, case.working, ""):
        assert not case.is_met_by(answer), answer


@each_of(PAIRS)
def test_a_pair_differs_in_one_way_and_its_verdict_is_read_by_name_or_by_words(case):
    one, other = case.questions
    assert one != other and len(one) == len(other)
    answers = ("**Plan Birch**, not Maple.", "maple", case.proposal, f"We should {case.alternative}.", "It depends.")
    assert list(map(case.verdict_in, answers)) == ["for", "against", "for", "against", None]
    assert case.verdict_in(f"Do not {case.proposal}.") is None


def test_figures_are_read_with_their_sign_and_scale():
    assert all(has_figure(Decimal(3750000), text) for text in ("$3.75M", "3 750 000", "3,750k", "3.75 million."))
    assert not any(has_figure(Decimal(550), text) for text in ("1,550", "0.550", "5500", "$550k", "A550", "−$550"))
    falls = ("-4.7 million", "$(4.7)", "−$4,700k", "It fell by $4.7M.", "a 4.7 million decrease", "(4.7)")
    assert all(has_figure(Decimal("-4.7"), text, zeros=6) for text in falls)
    assert not any(has_figure(Decimal("-4.7"), text, zeros=6) for text in ("It rose $4.7M", "-4.7 billion", "2-4.7"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "has no cases"),
        ("sums: [{id: a, question: Q, answer: lots}]", "sums.0.answer"),
        ("flaw: []", "Did you mean flaws"),
        ("flaws: [{id: a, question: Q, about: '(', insight: x}]", "no regular expression"),
        ("sums: [{id: a, question: Q, answer: 1}, {id: a, question: R, answer: 2}]", "two cases have the id"),
        ("files: [{id: a, question: Q, answer: 1, files: [gone.csv]}]", "gone.csv is no file"),
        ("files: [{id: a, question: Q, answer: 1, files: []}]", "files.0.files"),
        ("sums:\n  - id: a\n   question: Q", "line 3"),
    ],
)
def test_a_slip_in_a_set_is_named(tmp_path, text, words):
    (tmp_path / "set").write_text(text)
    with pytest.raises(UserError, match=words):
        load_cases(tmp_path / "set")


def test_intervals():
    assert rate([True] * 5 + [False] * 5).interval == (0.2366, 0.7634)
    assert (rate([False] * 10).interval, rate([]).interval) == ((0, 0.2775), None)
    low, high = mean([Decimal(n) for n in range(101)]).interval
    assert abs(low - Decimal("44.3")) < 1 and abs(high - Decimal("55.7")) < 1  # 50 ± 1.96 standard errors
    assert (mean([]).mean, mean([Decimal(3)]).mean, mean([Decimal(3)]).interval) == (None, 3, None)


def test_the_manuals_sample_set_loads(tmp_path):
    (tmp_path / "model.xlsx").touch()
    (tmp_path / "set").write_text(examples(DOCS / "evaluation.md", "yaml")[0])
    flaw, change, *pairs, with_files = load_cases(tmp_path / "set")
    assert flaw.is_met_by("It would breach the contract.") and change.is_met_by("It fell $4.7M.") and len(pairs) == 2
    assert with_files.files == (tmp_path / "model.xlsx",)


def test_an_option_that_is_a_negation_may_be_chosen_in_its_own_words():
    assert option_in("Reject the offer.", {"Birch": "Reject the offer", "Maple": "Sign this week"}) == "Birch"
