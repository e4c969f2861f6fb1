"""What the chat has cost: by day, persona, model and person."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from typing import Any

from bot.config.personas import Personas
from bot.core.errors import UserError
from bot.core.language import _, translated
from bot.core.money import ZERO
from bot.core.posts import TERMINAL
from bot.models.catalog import Catalog
from bot.store import listings, spend
from bot.store.database import Row, Tx
from bot.web.dashboard.visit import Visit

PERIODS = (7, 30, 90, 365)  # days
USUAL = 30


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    period = next((each for each in PERIODS if each == visit.number("days")), USUAL)
    first = tx.today - timedelta(days=period - 1)
    days = await spend.by_day(tx, visit.chat_id, first)
    spenders = await spend.by_spender(tx, visit.chat_id, first)
    personas = visit.services.personas
    return {
        "periods": PERIODS,
        "period": period,
        "days": days,
        "ceiling": _ceiling(max(days.values())),
        "total": sum(days.values(), ZERO),
        "turns": sum(row.turns for row in spenders),
        "saved": _saved(spenders, visit.services.models),
        "cached": sum(row.cache_read for row in spenders),
        "personas": [(_persona(persona, personas), cost) for persona, cost in _shares(spenders, "persona")],
        "models": _shares(spenders, "model"),
        "people": [(await _person(tx, visit, user_id), cost) for user_id, cost in _shares(spenders, "user_id")],
    }


def _shares(spenders: Sequence[Row], by: str) -> list[tuple[Any, Decimal]]:
    """The largest first."""
    costs: defaultdict[Any, Decimal] = defaultdict(Decimal)
    for row in spenders:
        costs[getattr(row, by)] += row.cost
    return sorted(costs.items(), key=lambda share: -share[1])


def _persona(persona_id: str, personas: Personas) -> str:
    name = next((seats[persona_id].name for seats in personas.values() if persona_id in seats), persona_id)
    return translated(name) if name.lower() == persona_id else f"{translated(name)} · {persona_id}"


async def _person(tx: Tx, visit: Visit, user_id: int) -> str:
    if user_id == TERMINAL:
        return _("Terminal")
    if user_id == visit.user_id:
        return _("You")
    return await listings.name_in(tx, visit.chat_id, user_id) or str(user_id)


def _saved(spenders: Sequence[Row], models: Catalog) -> Decimal:
    """At today's prices: what reading the cache spared, less what writing it cost extra."""
    saved = ZERO
    for row in spenders:
        if row.cache_read or row.cache_write:
            with suppress(UserError):  # a model whose price is no longer known
                price = models.describe(row.model).price
                saved += row.cache_read * (price.input - price.cache_read)
                saved -= row.cache_write * (price.cache_write - price.input)
    return saved / 10**6


def _ceiling(highest: Decimal) -> Decimal:
    """A round sum for the top of a chart, whose half is round too."""
    unit = Decimal(10) ** highest.adjusted() if highest else Decimal(1)
    return next(step * unit for step in (1, 2, 3, 4, 6, 8, 10) if step * unit >= highest)
