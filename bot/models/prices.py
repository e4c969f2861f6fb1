"""What tokens cost."""

import operator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Self

from bot.config.file import PriceEntry
from bot.core.money import ZERO, exact

SEARCH = Decimal("0.01")

_PROVIDER_IDS = {"xai": "x-ai", "moonshot": "moonshotai"}
_RATES = ("input_mtok", "output_mtok", "cache_read_mtok", "cache_write_mtok")


@dataclass(frozen=True)
class Usage:
    """What a call is billed for."""

    input: int = 0  # without the cached tokens
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    searches: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*map(operator.add, vars(self).values(), vars(other).values()))

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read + self.cache_write


@dataclass(frozen=True)
class Price:
    """Dollars per million tokens. A prompt longer than a tier's start pays that tier's price throughout."""

    input: Decimal
    output: Decimal
    cache_read: Decimal
    cache_write: Decimal
    tiers: tuple[tuple[int, "Price"], ...] = ()

    @classmethod
    def configured(cls, entry: PriceEntry) -> Self:
        read = entry.input if entry.cache_read is None else entry.cache_read
        write = entry.input * Decimal("1.25") if entry.cache_write is None else entry.cache_write
        return cls(entry.input, entry.output, read, write)

    @property
    def free(self) -> bool:
        return not (self.input or self.output)

    def of(self, usage: Usage) -> Decimal:
        price = next((tier for start, tier in reversed(self.tiers) if usage.prompt > start), self)
        tokens = usage.input * price.input + usage.output * price.output
        cached = usage.cache_read * price.cache_read + usage.cache_write * price.cache_write
        return exact((tokens + cached) / 10**6 + usage.searches * SEARCH)


FREE = Price(ZERO, ZERO, ZERO, ZERO)


def published(provider: str, model: str) -> tuple[Price, int | None] | None:
    """A model's list price and context window, from genai-prices' bundled data."""
    import genai_prices

    try:
        found = genai_prices.calc_price(genai_prices.Usage(), model, provider_id=_PROVIDER_IDS.get(provider, provider))
    except LookupError:
        return None
    rates = [getattr(found.model_price, name, None) for name in _RATES]
    if rates[0] is None or rates[1] is None:
        return (FREE, found.model.context_window) if model.endswith(":free") else None
    rates = [rates[0] if rate is None else rate for rate in rates]
    starts = sorted({tier.start for rate in rates for tier in getattr(rate, "tiers", ())})
    tiers = tuple((start, Price(*_rates_from(rates, start))) for start in starts)
    return Price(*_rates_from(rates, -1), tiers), found.model.context_window


def _rates_from(rates: list[Any], start: int) -> tuple[Decimal, Decimal, Decimal, Decimal]:
    def at(rate: Any) -> Decimal:
        reached = [tier.price for tier in getattr(rate, "tiers", ()) if tier.start <= start]
        return Decimal(reached[-1] if reached else getattr(rate, "base", rate))

    return at(rates[0]), at(rates[1]), at(rates[2]), at(rates[3])
