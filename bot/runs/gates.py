"""The rate limit and the headroom. Each raises Refused."""

import math
from datetime import timedelta

from bot.errors import Refused
from bot.money import dollars
from bot.settings import Settings
from bot.store import ledger, runs
from bot.store.database import Tx
from bot.store.runs import Run
from bot.text import duration

SINGLE_TURNS = 10


async def pass_rate_limit(tx: Tx, run: Run, settings: Settings) -> None:
    window = timedelta(seconds=settings.council_rate_limit_seconds)
    if not window:
        return
    await tx.lock(f"person {run.user_id}")
    allowed = 1 if run.multi_seat else SINGLE_TURNS
    earlier = await runs.admitted_since(tx, run.user_id, tx.now - window, multi_seat=run.multi_seat)
    if len(earlier) >= allowed:
        wait = duration(math.ceil((earlier[-allowed] + window - tx.now).total_seconds()))
        what = "one deliberation" if run.multi_seat else f"{SINGLE_TURNS} single questions"
        raise Refused(
            f"The rate limit is {what} every {duration(window.total_seconds())}. Wait {wait}, then ask again."
        )


async def hold_headroom(tx: Tx, run: Run, settings: Settings) -> None:
    try:
        await ledger.hold(tx, run.id, run.headroom_usd, settings.council_daily_budget_usd)
    except ledger.Short as short:
        raise Refused(
            f"This needs {dollars(short.needed)} of today's budget free, and {dollars(short.left)} is. "
            "Ask one persona, such as /cofounder, or try again tomorrow."
        ) from None
