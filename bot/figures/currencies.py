"""The signs and words for currencies, and whether two of them can mean the same money."""

import re
from functools import lru_cache

_SPELLINGS = {
    "USD": r"US\$|usd",
    "CAD": r"CA?\$|cad",
    "AUD": r"AU?\$|aud",
    "BRL": r"R\$|brl",
    "$": r"\$|dollars?|dólares|долар\w*",
    "EUR": r"€|eur|euros?|євро",
    "GBP": r"£|gbp",
    "JPY": r"円|jpy|yen",
    "CNY": r"元|cny|rmb|yuan",
    "¥": r"[¥￥]",
    "INR": r"₹|inr|rs\.?|rupees?",
    "UAH": r"₴|uah|грн|грив\w*",
    "CHF": r"chf",
    "PLN": r"pln|zł",
}
_SHARED_SIGNS = {"$": ("USD", "CAD", "AUD"), "¥": ("JPY", "CNY")}

CURRENCY = "|".join(_SPELLINGS.values())  # a pattern, to be matched in any letter case
_NAMED = re.compile(rf"(?<![^\W\d_])(?:{CURRENCY})(?![^\W\d_])", re.IGNORECASE)


@lru_cache(128)
def currency_of(spelling: str) -> str:
    """The code of the currency so spelled, or its sign if several currencies share that."""
    return next(code for code, pattern in _SPELLINGS.items() if re.fullmatch(pattern, spelling, re.IGNORECASE))


def currency_in(heading: str) -> str:
    """The one currency that a column's heading names, as in `Cost (€)` or `amount_usd`."""
    named = set(map(currency_of, _NAMED.findall(heading)))
    return named.pop() if len(named) == 1 else ""


def conflict(one: str, other: str) -> bool:
    """Whether two currencies are both stated and cannot be the same."""
    same = one == other or one in _SHARED_SIGNS.get(other, ()) or other in _SHARED_SIGNS.get(one, ())
    return bool(one and other) and not same
