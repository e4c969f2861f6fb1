"""The first page: what needs attention, and the latest verdicts."""

from typing import Any

from bot.core.money import ZERO
from bot.store import ledger, listings, runs, spend
from bot.store.database import Tx
from bot.web.dashboard.pages import search
from bot.web.dashboard.pages.runs import with_outcomes
from bot.web.dashboard.visit import Visit

VERDICTS = 8
FEW = 5


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    if visit.text("q"):
        return await search.page(tx, visit)
    chat_id = visit.chat_id
    return {
        "verdicts": await with_outcomes(tx, visit, "verdicts", VERDICTS),
        "answers": await with_outcomes(tx, visit, "answers", FEW),
        "under_way": await runs.having(tx, runs.OPEN, chat_id),
        "due": await listings.reviews_due(tx, chat_id, FEW),
        "tripped": await listings.tripped(tx, chat_id, FEW),
        "spent_here": sum((await spend.by_day(tx, chat_id, tx.today, tx.today)).values(), ZERO),
        "balance": await ledger.balance(tx, visit.services.settings.council_daily_budget_usd),
    }
