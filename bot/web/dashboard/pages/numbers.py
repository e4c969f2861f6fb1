"""The company's numbers: each metric by month, against its plan, and what is scheduled."""

from decimal import Decimal
from typing import Any

from babel.numbers import format_compact_decimal, format_decimal

from bot.commands.schedule.wording import what, when
from bot.core.language import spoken
from bot.core.metrics import PERCENT, Metric, month_name
from bot.store import listings, metrics
from bot.store.database import Tx
from bot.web.dashboard.visit import Visit

MONTHS_LISTED = 36
ENTRIES = 20


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    known = await metrics.of_chat(tx, visit.chat_id)
    coming = await listings.scheduled(tx, visit.chat_id, ENTRIES, visit.number("upto"))
    return {
        "scheduled": coming.of([(when(entry), await what(tx, entry)) for entry in coming.rows]),
        "metrics": [(metric, _axis(metric)) for metric in known],
        "months_listed": MONTHS_LISTED,
        "month_name": month_name,
        "on_axis": _on_axis,
    }


def _axis(metric: Metric) -> tuple[Decimal, Decimal]:
    """Round bounds for the metric's chart, which take in zero."""
    months = metric.last_year()
    drawn = [known[month] for known in (metric.values, metric.plan) for month in months if month in known]
    low, high = -_round_up(-min([Decimal(0), *drawn])), _round_up(max([Decimal(0), *drawn]))
    return (low, high) if low < high else (low, Decimal(1))


def _on_axis(metric: Metric, level: Decimal) -> str:
    if metric.unit == PERCENT:
        return metric.written(Decimal(level))
    short = format_compact_decimal(level, locale=spoken(), fraction_digits=2)
    return format_decimal(level, locale=spoken()) if short.lstrip("-").isdigit() else short  # German has no 80K


def _round_up(value: Decimal) -> Decimal:
    unit = Decimal(10) ** value.adjusted()
    return next(step * unit for step in (0, 1, 2, 3, 4, 6, 8, 10) if step * unit >= value)
