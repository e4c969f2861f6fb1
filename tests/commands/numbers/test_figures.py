from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.commands.company.outdated_facts import sentence_outdated_by
from bot.commands.numbers import figure_lines
from bot.core.errors import UserError
from bot.core.language import LANGUAGES, speaking
from bot.core.metrics import Metric
from bot.library.metric_rows import by_month
from bot.tables.query import QueryError, QueryResult

TODAY = date(2027, 2, 10)
DECEMBER, JANUARY, FEBRUARY, MARCH = date(2026, 12, 1), *(date(2027, month, 1) for month in (1, 2, 3))


def metric(values, unit="", plan=None):
    return Metric(id=1, name="Cash", unit=unit, values=values, plan=plan or {})


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("cash 789k", ("cash", 789_000, "", FEBRUARY, False)),
        ("Cash in bank: $1.2m", ("Cash in bank", 1_200_000, "$", FEBRUARY, False)),
        ("cash = 789,000 usd last month", ("cash", 789_000, "USD", JANUARY, False)),
        ("day 30 retention 41.5% in December", ("day 30 retention", Decimal("0.415"), "%", DECEMBER, False)),
        ("net income jan -4 200,50 €", ("net income", Decimal("-4200.5"), "€", JANUARY, False)),
        ("MRR plan 50k March", ("MRR", 50_000, "", MARCH, True)),
        ("готівка 1,5 млн грн за грудень", ("готівка", 1_500_000, "грн", DECEMBER, False)),
        ("cash - 789k", ("cash", 789_000, "", FEBRUARY, False)),
        ("churn – 4% – December", ("churn", Decimal("0.04"), "%", DECEMBER, False)),
        ("profit: - 5k", ("profit", -5_000, "", FEBRUARY, False)),
        ("profit - -5k", ("profit", -5_000, "", FEBRUARY, False)),
        ("Revenue target 20k March", ("Revenue", 20_000, "", MARCH, True)),
        ("plan MRR 60k March", ("MRR", 60_000, "", MARCH, True)),
        ("- December MRR 42k", ("MRR", 42_000, "", DECEMBER, False)),
        ("last month MRR (net) (42k)", ("MRR (net)", -42_000, "", JANUARY, False)),
        ("MRR (Dec) 42k", ("MRR", 42_000, "", DECEMBER, False)),
        ("target MRR 50k March", ("MRR", 50_000, "", MARCH, True)),
        ("Plan upgrades 12", ("Plan upgrades", 12, "", FEBRUARY, False)),
        ("customers 2026 12/2026", ("customers", 2026, "", DECEMBER, False)),
    ],
)
def test_a_figure_is_read_as_people_type_it(line, entry):
    assert figure_lines.read(line, TODAY) == figure_lines.TypedFigure(*entry)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("cash", "cannot read"),
        ("789k", "cannot read"),
        ("cash about a million", "cannot read"),
        ("cash 1e99", "cannot read"),
        ("cash 1.200", "could be 1.2 or 1200"),
        ("cash 5 2027-03", "has not begun"),
        ("cash 5 2026-13", "cannot read"),
        ("Revenue Nov 26 12.5k", "cannot read"),
        ("cash 30 November 789k", "cannot read"),
        ("MRR Nov-26 42k", "cannot read"),
        ("cash 789k mrr 12k", "one figure"),
    ],
)
def test_a_line_in_doubt_records_nothing(line, reason):
    with pytest.raises(UserError, match=reason):
        figure_lines.read(line, TODAY)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.decimals(-(10**12), 10**12, places=2), st.sampled_from(["", "$", "€", "CHF"]), st.sampled_from(list(LANGUAGES))
)
def test_a_figure_as_it_is_shown_can_be_typed_again(value, unit, language):
    with speaking(language):
        entry = figure_lines.read(f"cash {metric({}, unit).written(value)}", TODAY)
    assert (entry.value, entry.unit) == (value, unit)


@pytest.mark.parametrize(
    ("before", "after", "unit", "change"),
    [
        ("200", "190", "", "−5%"),
        ("0.04", "0.0455", "%", "+0.55 pp"),
        ("-500", "-200", "$", "+$300"),
        ("0", "7", "", "+7"),
    ],
)
def test_a_change_is_a_percentage_only_where_that_means_something(before, after, unit, change):
    assert metric({JANUARY: before, FEBRUARY: after}, unit).change(FEBRUARY) == change


def test_a_missing_month_is_a_gap_and_no_base_for_a_change():
    cash = metric({DECEMBER: 5, FEBRUARY: 7}, plan={FEBRUARY: 8})
    assert not cash.change(FEBRUARY)
    assert [list(series.values) for series in cash.chart().series] == [[5, None, 7], [None, None, 8]]


def test_a_querys_rows_become_months():
    rows = ((date(2026, 12, 31), 0.1 + 0.2), ("Jan 2027", 5), ("2027-02", 0), (202703, 0), (None, 9))
    assert by_month(QueryResult(("a", "b"), rows, more=False), TODAY) == {
        DECEMBER: Decimal("0.3"),
        JANUARY: 5,
        FEBRUARY: 0,
    }


@pytest.mark.parametrize("row", [("Jan", 5), (2026, 5), ("2026-01", "5"), ("2026-01", float("inf")), ("2026-01", None)])
def test_rows_that_are_no_months_are_refused(row):
    with pytest.raises(QueryError):
        by_month(QueryResult(("period", "value"), (row,), more=False), TODAY)


@pytest.mark.parametrize(
    ("fact", "outdated"),
    [
        ("The company has $310,000 in the bank.", "We have $900,000 in the bank."),
        ("Pro plan costs $79.", ""),
        ("We have 3 engineers.", ""),
    ],
)
def test_a_fact_outdates_the_one_that_says_the_same_with_other_figures(fact, outdated):
    brief = ["We have 140 clinics. We have $900,000 in the bank.", "Basic plan costs $49."]
    assert sentence_outdated_by(fact, "", brief) == outdated


@pytest.mark.parametrize(("actual", "plan"), [("153", "163"), ("153.5", "162.71")])
def test_a_plan_is_written_no_finer_than_the_figures_beside_it(actual, plan):
    clinics = Metric(
        id=1, name="Clinics", unit="", values={JANUARY: Decimal(actual)}, plan={JANUARY: Decimal("162.71")}
    )
    assert clinics.comparisons(JANUARY)[0].endswith(f"a plan of {plan}")
