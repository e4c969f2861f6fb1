"""The timeline of decisions, and how good the forecasts were."""

from typing import Any

from bot.decisions import scores
from bot.store import forecasts, listings
from bot.store.database import Tx
from bot.web.dashboard.visit import Visit

SHOWN = 25


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    found = await listings.timeline(tx, visit.chat_id, visit.number("upto"), SHOWN + 1)
    shown, resolved = found[:SHOWN], await forecasts.resolved(tx, visit.chat_id)
    return {
        "today": tx.today,
        "decisions": shown,
        "older": found[SHOWN].id if len(found) > SHOWN else None,
        "odds": await listings.odds(tx, shown),
        "kin": await listings.kin(tx, visit.chat_id, shown),
        "standings": scores.standings(resolved),
        "settled": scores.settled(resolved),
        "enough": scores.ENOUGH,
        "advisers": scores.calibration((each.percent, each.outcome) for each in resolved if not each.human),
        "founders": scores.calibration((each.percent, each.outcome) for each in resolved if each.human),
    }
