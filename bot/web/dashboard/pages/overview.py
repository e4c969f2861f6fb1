"""The first page: what needs attention, the latest verdicts, and the search."""

from datetime import timedelta
from typing import Any

from bot.formats.outcome import Outcome
from bot.library import search
from bot.runs.answers import outcomes_of
from bot.store import ledger, listings, runs
from bot.store.database import Row, Tx
from bot.web.dashboard.visit import Visit

VERDICTS = 8
ANSWERS = 5
HITS = 12
NOTICE = timedelta(days=7)  # that a review gets


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    chat_id, query = visit.chat_id, visit.text("q")
    if query:
        return {"query": query, "hits": await search.find(tx, chat_id, query, HITS, length=400)}
    return {
        "query": "",
        "today": tx.today,
        "verdicts": await _concluded(tx, chat_id, VERDICTS, multi_seat=True),
        "answers": await _concluded(tx, chat_id, ANSWERS, multi_seat=False),
        "under_way": await runs.having(tx, runs.OPEN, chat_id),
        "due": await listings.reviews_due(tx, chat_id, tx.today + NOTICE),
        "tripped": await listings.tripped(tx, chat_id),
        "balance": await ledger.balance(tx, visit.services.settings.council_daily_budget_usd),
    }


async def _concluded(tx: Tx, chat_id: int, most: int, *, multi_seat: bool) -> list[tuple[Row, Outcome]]:
    found = await listings.concluded(tx, chat_id, most, multi_seat=multi_seat)
    outcomes = await outcomes_of(tx, [run.id for run in found])
    return [(run, outcomes[run.id]) for run in found if run.id in outcomes]
