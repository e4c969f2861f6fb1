from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.decisions.tripwires import is_tripped
from bot.core.days import day_named, time_named
from bot.core.errors import UserError
from bot.decisions.scores import brier, calibration, settled, standings
from bot.store.forecasts import Resolved
from bot.tables.query import QueryResult

percents = st.integers(0, 100)
bets = st.lists(st.tuples(percents, st.booleans()), min_size=1)
TODAY = date(2026, 7, 10)


def test_known_brier_scores():
    assert [brier([(percent, True)]) for percent in (100, 70, 50, 0)] == [0, 0.09, 0.25, 1]


@given(bets)
def test_a_score_is_bounded_and_the_same_for_the_opposite_claim(bets):
    assert 0 <= brier(bets) <= 1
    assert brier(bets) == brier([(100 - percent, not happened) for percent, happened in reversed(bets)])


@given(percents, percents)
def test_honesty_scores_best(truth, said):
    def over_a_hundred(percent):
        return brier([(percent, case < truth) for case in range(100)])

    assert said == truth or over_a_hundred(truth) < over_a_hundred(said)


@given(bets)
def test_calibration_loses_no_forecast(bets):
    bands = calibration(bets)
    assert sum(band.forecasts for band in bands) == len(bets)
    assert sum(band.said * band.forecasts for band in bands) == pytest.approx(sum(percent for percent, _ in bets))
    assert sum(band.happened * band.forecasts for band in bands) == pytest.approx(100 * sum(won for _, won in bets))
    assert len(bands) <= 5 and [band.said for band in bands] == sorted({band.said for band in bands})


@given(st.dictionaries(st.sampled_from("abcd"), bets, min_size=1))
def test_each_forecaster_is_ranked_on_their_own_forecasts(books):
    resolved = [
        Resolved(forecaster=who, name=who, human=False, percent=percent, decision_id=number, outcome=happened)
        for who, own in books.items()
        for number, (percent, happened) in enumerate(own)
    ]
    ranked = standings(resolved)
    assert {each.name: (each.brier, each.forecasts) for each in ranked} == {
        who: (brier(own), len(own)) for who, own in books.items()
    }
    assert [each.brier for each in ranked] == sorted(map(brier, books.values()))
    assert settled(resolved) == max(map(len, books.values()))


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026-09-01", date(2026, 9, 1)),
        ("1.9.2026", date(2026, 9, 1)),
        ("1st Sept", date(2026, 9, 1)),
        ("June 1", date(2027, 6, 1)),
        ("Feb 29, 2028", date(2028, 2, 29)),
        ("In 2  weeks.", date(2026, 7, 24)),
        ("a month", date(2026, 8, 10)),
        ("10 July", TODAY),
        ("2026/9/10", date(2026, 9, 10)),
        ("1 червня", date(2027, 6, 1)),
        ("in 6 Wochen", date(2026, 8, 21)),
        ("1 de septiembre", date(2026, 9, 1)),
        ("tomorrow", date(2026, 7, 11)),
    ],
)
def test_days_as_people_type_them(text, day):
    assert day_named(text, TODAY) == day


@pytest.mark.parametrize(
    "text",
    [
        "03/04/2027",
        "by 03/04/2027",
        "1.9",
        "2026-13-01",
        "31 June",
        "2020-01-01",
        "yesterday",
        "1 Smarch",
        "soon",
        "",
        "no",
        "so",
        "5",
        "Q1 2027",
        "June",
        "2027",
        "10:30",
        "in 99999 years",
    ],
)
def test_a_day_that_is_unclear_or_past_is_refused(text):
    with pytest.raises(UserError):
        day_named(text, TODAY)


def test_times_as_people_type_them():
    typed = ("8", "08.30", "12am", "12:15 PM", "24:00", "9:60", "on")
    assert list(map(time_named, typed)) == [time(8), time(8, 30), time(0), time(12, 15), None, None, None]


@pytest.mark.parametrize(
    ("rows", "tripped"), [((), False), (((False,),), False), (((None,),), False), (((0,),), True), (((True,),), True)]
)
def test_what_trips_a_wire(rows, tripped):
    assert is_tripped(QueryResult(("x",), rows, more=False)) is tripped
