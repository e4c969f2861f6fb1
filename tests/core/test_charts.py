from datetime import date
from decimal import Decimal
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from bot.core.axis_labels import amount
from bot.core.charts import Chart, ChartError
from bot.core.language import speaking
from bot.core.posts import file_name

MONTHS = [date(2027 + month // 12, month % 12 + 1, 1) for month in range(24)]
CASH = [840_000 - 45_000 * month for month in range(24)]


@pytest.fixture
def drawn(monkeypatch):
    """Draws a chart, and returns the words in the picture with their boxes."""
    figures, save = [], Figure.savefig

    def keep(figure, *arguments, **options):
        figures.append(figure)
        save(figure, *arguments, **options)

    def draw(chart):
        assert chart.draw().startswith(b"\x89PNG")
        figure = figures.pop()
        (axes,) = figure.axes
        texts = [*figure.texts, *axes.texts, *axes.get_xticklabels(), *axes.get_yticklabels()]
        texts += [text for legend in figure.legends for text in legend.texts]
        boxes = [(text.get_text().strip(), text.get_window_extent()) for text in texts]
        for (first, box), (second, other) in combinations(boxes, 2):
            assert not box.overlaps(other), f"{first!r} covers {second!r}"
        assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for _, box in boxes)
        return {" ".join(words.split()) for words, _ in boxes}

    monkeypatch.setattr(Figure, "savefig", keep)
    return draw


def test_a_line_has_months_units_and_its_last_value_and_dollars_are_no_formula(drawn):
    chart = Chart.of(r"From $5 to $9 \frac", MONTHS, {"_base": CASH, "Plan": [5e5] * 24}, unit="USD", dashed="Plan")
    assert {"Jan 2027", "Jan 2028", "$0", "−$195K", "$500K", "_base", r"From $5 to $9 \frac"} <= drawn(chart)


def test_a_range_speaks_the_chats_language_whatever_the_order_of_its_series(drawn):
    series = {"P90": [each + 2e5 for each in CASH], "Медіана": CASH, "P10": [each - 2e5 for each in CASH]}
    with speaking("uk"):
        words = drawn(Chart.of("Залишок коштів за тисячею сценаріїв на два роки", MONTHS, series, "range", "$"))
    assert {"січ. 2027", "P10 – P90", "Медіана", "−195 тис. $"} <= words


def test_bars_keep_every_name_and_a_stack_shows_its_total(drawn):
    holders = ["Founders", "Option pool", "Angels (SAFE)", "Kestrel Ventures", "Advisers", "Others"]
    assert {*holders, "61.5%"} <= drawn(Chart.of("Shares", holders, [61.5, 12, 6.9, 18, 1.6, 0], "bar", "%"))
    plans = {"Starter": [45, "52"], "Pro": [Decimal(47), None]}
    assert {"92", "52"} <= drawn(Chart.of("Customers", [2026, 2027], plans, "stacked bars"))


@pytest.mark.parametrize(
    ("language", "value", "unit", "written"),
    [
        ("en", 1_254_000, "$", "$1.25M"),
        ("en", 999_999, "€", "€1M"),
        ("en", -4321, "USD", "−$4,321"),
        ("en", 0.025, "%", "0.025%"),
        ("de", 41_901, "€", "41.901 €"),
        ("de", 1_254_000, "€", "1,25 Mio. €"),
        ("es", 18.66, "meses", "18,7"),
    ],
)
def test_amounts(language, value, unit, written):
    with speaking(language):
        assert amount(value, unit).replace("\N{NO-BREAK SPACE}", " ") == written


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((["a", "b"], {"Cash": [1]}), "'Cash' has 1 values and x has 2"),
        ((["a"], {"Cash": ["$5"]}), r"'Cash' holds '\$5'"),
        ((["a"], {"Cash": [10**400]}), "too large"),
        ((["a"], {"Cash": [float("inf")]}), "too large"),
        ((["a"], {"Cash": 5}), "must be a list"),
        ((["a"], {"Cash": [None]}), "nothing to draw"),
        (([], {"Cash": []}), "x is empty"),
        ((["a"], dict.fromkeys("abcdefg", (1,))), "1 to 6 series"),
        ((["a"], [1], "pie"), "Choose from: line, bar, stacked, range"),
        ((["a"], [1], "range"), "low and high"),
        ((range(61), [1] * 61, "bar"), "61 bars"),
        ((range(1001), [1] * 1001), "takes 1,000"),
    ],
)
def test_bad_data_is_explained(arguments, complaint):
    with pytest.raises(ChartError, match=complaint):
        Chart.of("Cash", *arguments)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.data(), st.sampled_from(["line", "bar", "stacked", "range"]))
def test_whatever_is_accepted_can_be_stored_and_drawn(data, kind):
    place = data.draw(st.sampled_from([st.integers(-9, 9), st.dates(), st.text("a $_\\", max_size=30)]))
    x = data.draw(st.lists(place, min_size=1, max_size=5))
    values = st.lists(st.none() | st.floats(-1e15, 1e15), min_size=len(x), max_size=len(x))
    chart = Chart.of("Cash", x, {"a": data.draw(values), "b": [0] * len(x)}, kind)
    assert Chart.model_validate_json(chart.model_dump_json()) == chart and chart.draw().startswith(b"\x89PNG")


@given(st.text())
def test_a_files_name_is_safe_to_save(wanted):
    name = file_name(f"{wanted}.PDF")
    assert not set(name) & set('/\\:*?"<>|\n\0') and not name.startswith((".", "-")) and len(name) < 70
