"""Dollars, exact to a millionth."""

from decimal import ROUND_HALF_UP, Decimal

ZERO = Decimal(0)
MICRO = Decimal("0.000001")


def exact(amount: Decimal) -> Decimal:
    return amount.quantize(MICRO, ROUND_HALF_UP)


def dollars(amount: Decimal) -> str:
    """Format dollars to the cent, or to as many places as it takes for a small sum not to read as nothing."""
    places = 2 if not amount or abs(amount) >= Decimal("0.01") else min(6, 1 - amount.adjusted())
    return f"${amount.quantize(Decimal(10) ** -places, ROUND_HALF_UP):,f}"
