"""Every run, by when it ended."""

from typing import Any

from bot.formats.outcome import Outcome
from bot.runs.answers import outcomes_of
from bot.store import listings
from bot.store.database import Row, Tx
from bot.store.paging import Listing
from bot.web.dashboard.visit import Visit

SHOWN = 25
KINDS = ("verdicts", "answers")


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    kind = visit.text("show") if visit.text("show") in KINDS else ""
    return {"kind": kind, "runs": await with_outcomes(tx, visit, kind, SHOWN, visit.number("upto"))}


async def with_outcomes(
    tx: Tx, visit: Visit, kind: str, size: int, upto: int | None = None
) -> Listing[tuple[Row, Outcome | None]]:
    found = await listings.ended(tx, visit.chat_id, size, upto, multi_seat=kind == "verdicts" if kind else None)
    outcomes = await outcomes_of(tx, [run.id for run in found.rows])
    return found.of([(run, outcomes.get(run.id)) for run in found.rows])
