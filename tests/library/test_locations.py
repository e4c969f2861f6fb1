import random

import pytest

from bot.library.locations import passage, places


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("[Page 1]\n1. Price\n\n[Page 2]\n2. Term", ["page 1", "page 2"]),
        ("[Slide 1]\nHello\n\n[Slide 2, hidden]\nBackup", ["slide 1", "slide 2"]),
        ("Terms\n\n# 1. Price\n\n1.1 It is fixed.\n\n(a) for a year", ["lines 1-2", "clause 1", "clause 1.1"]),
        ("# Plan\n\n1. Hire\n2. Sell\n\n## Risks\n\n1. Cash\n2. Churn\n", ["Plan", "Risks"]),
        ("# why\nx = 1\n2026 was good\n", ["lines 1-3"]),
        ("", []),
    ],
)
def test_a_text_is_cut_where_a_person_would_cite_it(text, labels):
    assert [place.label for place in places(text)] == labels


def test_long_stretches_are_cut_between_lines():
    assert [place.label for place in places("123456789\n" * 5, most=25)] == ["lines 1-2", "lines 3-4", "lines 5-5"]
    assert [place.label for place in places("[Page 7]\n" + "word " * 8, most=25)] == ["page 7", "page 7"]


def test_the_places_are_the_whole_text():
    dice = random.Random(1)
    bits = ["[Page 1]", "\n", "\n\n", "# Title", "2.1 Term", "word ", "x" * 50, "語"]
    for _ in range(300):
        text = "".join(dice.choices(bits, k=dice.randrange(40)))
        found = places(text, most=30)
        assert "".join(place.text for place in found) == text
        assert all(0 < len(place.text) <= 30 and text.startswith(place.text, place.start) for place in found)


PAGES = "[Page 1]\n1. Price\n1.1 Fixed.\n[Page 2]\n1.10 Late.\n2. Term\n[Page 12]\nSigned by\nAda"
PLAN = "# Plan\n\nSell.\n\n## Risks\n\nCash.\n\n### Later\n\nChurn.\n\n## Team\n\nTwo."


@pytest.mark.parametrize(
    ("text", "wanted", "found"),
    [
        (PAGES, "Page 1", "[Page 1]\n1. Price\n1.1 Fixed.\n"),
        (PAGES, "pages 2–99", PAGES[PAGES.index("[Page 2]") :]),
        (PAGES, "page 3", ""),
        (PAGES, "§1.1", "1.1 Fixed.\n[Page 2]\n"),
        (PAGES, "clause 1", "1. Price\n1.1 Fixed.\n[Page 2]\n1.10 Late.\n"),
        (PAGES, "lines 2-3", "1. Price\n1.1 Fixed."),
        (PLAN, "risks", "## Risks\n\nCash.\n\n### Later\n\nChurn.\n\n"),
        (PLAN, "hiring", ""),
    ],
)
def test_a_place_is_found_as_a_person_would_name_it(text, wanted, found):
    assert passage(text, wanted) == found
