"""The timeline of decisions, and how good the forecasts were."""

from typing import Any

from bot.decisions import scores
from bot.store import forecasts, listings
from bot.store.database import Tx
from bot.web.dashboard.visit import Visit

SHOWN = 25
LISTS = {"": listings.timeline, "due": listings.reviews_due, "tripped": listings.tripped}


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    which = visit.text("show") if visit.text("show") in LISTS else ""
    found = await LISTS[which](tx, visit.chat_id, SHOWN, visit.number("upto"))
    shown, resolved = found.rows, await forecasts.resolved(tx, visit.chat_id)
    return {
        "which": which,
        "decisions": found,
        "odds": await listings.odds(tx, shown),
        "kin": await listings.kin(tx, visit.chat_id, shown),
        "standings": scores.standings(resolved),
        "settled": scores.settled(resolved),
        "enough": scores.ENOUGH,
        "advisers": scores.calibration((each.percent, each.outcome) for each in resolved if not each.human),
        "founders": scores.calibration((each.percent, each.outcome) for each in resolved if each.human),
    }
