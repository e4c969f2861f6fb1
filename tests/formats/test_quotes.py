import pytest

from bot.formats.quotes import occurs

TERMS = "| Liquidation Preference | Two times (2x) the price |\n| Closing | 9:30 on 1 March |"


@pytest.mark.parametrize(
    ("quote", "is_there"),
    [
        ("Liquidation Preference: Two times (2x) the price", True),
        ("Liquidation Preference Two times", True),
        ("Closing | 9:30 on 1 March", True),
        ("Liquidation Preference: One time", False),
        ("Closing: 9:35 on 1 March", False),
    ],
)
def test_a_row_of_a_table_may_be_quoted_without_its_bars(quote, is_there):
    assert occurs(quote, TERMS) == is_there
