"""What the chat has cost, beside all chats: by day, persona, model and person."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from bot.core.errors import UserError
from bot.core.money import ZERO
from bot.models.catalog import Catalog
from bot.store import ledger, spend
from bot.store.database import Row, Tx
from bot.web.dashboard import people, periods
from bot.web.dashboard.visit import Visit


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    period = periods.asked_for(visit, tx.today)
    days = await spend.by_day(tx, visit.chat_id, period.first, period.last)
    spenders = await spend.by_spender(tx, visit.chat_id, period.first, period.last)
    of_all_chats = await ledger.since(tx, period.first)
    personas = visit.services.personas
    askers = _shares(spenders, lambda row: row.user_id)
    return {
        "lengths": periods.LENGTHS,
        "period": period,
        "days": days,
        "ceiling": _ceiling(max(days.values())),
        "total": sum(days.values(), ZERO),
        "all_chats": sum((cost for day, cost in of_all_chats.items() if day <= period.last), ZERO),
        "turns": sum(row.turns for row in spenders),
        "saved": _saved(spenders, visit.services.models),
        "cached": sum(row.cache_read for row in spenders),
        "personas": _shares(spenders, lambda row: people.adviser(row.persona, personas)),
        "models": _shares(spenders, lambda row: row.model),
        "people": [(await people.person(tx, visit, user_id), cost) for user_id, cost in askers],
    }


def _shares(spenders: Sequence[Row], by: Callable[[Row], Any]) -> list[tuple[Any, Decimal]]:
    """The total cost for each key that `by` gives, the largest first."""
    costs: defaultdict[Any, Decimal] = defaultdict(Decimal)
    for row in spenders:
        costs[by(row)] += row.cost
    return sorted(costs.items(), key=lambda share: -share[1])


def _saved(spenders: Sequence[Row], models: Catalog) -> Decimal:
    """The dollars that caching saved, at today's prices: what reading it spared, less what writing it cost extra."""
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
