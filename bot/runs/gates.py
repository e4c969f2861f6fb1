"""The rate limit, the headroom and the members' share. A gate raises Refused, which rolls its transaction back."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from decimal import Decimal
from typing import Any

from bot.config.settings import Settings
from bot.core.errors import Refused
from bot.core.language import _
from bot.core.money import dollars
from bot.core.posts import Post, literal
from bot.core.text import duration
from bot.runs import lifecycle
from bot.store import ledger, members, runs
from bot.store.database import Tx
from bot.store.runs import Run

SINGLE_TURNS = 10


class TurnedAway(Refused):
    """The refusal of a new run, which gets its row in a transaction of its own."""

    def __init__(self, cause: str, columns: dict[str, Any]) -> None:
        super().__init__(cause)
        self._columns = columns

    async def record(self, tx: Tx) -> None:
        run = await runs.create(tx, **self._columns, status="refused")
        await lifecycle.tell(tx, run, Post(text=f"⚠️ {literal(str(self))}", ring=True))
        await lifecycle.end(tx, run, "refused")


@asynccontextmanager
async def entering(tx: Tx, settings: Settings, **columns: Any) -> AsyncIterator[Run]:
    """Create a run and check the rate limit; the block applies the other gates. Raises TurnedAway on a refusal."""
    run = await runs.create(tx, **columns, status="refused")  # for now, so that it does not count against itself
    try:
        await _pass_rate_limit(tx, run, settings)
        yield run
    except Refused as refusal:
        raise TurnedAway(str(refusal), columns) from None


async def _pass_rate_limit(tx: Tx, run: Run, settings: Settings) -> None:
    window = timedelta(seconds=settings.council_rate_limit_seconds)
    if not window:
        return
    await tx.lock(f"person {run.user_id}")
    allowed = 1 if run.multi_seat else SINGLE_TURNS
    asked_at = run.asked_at or tx.now
    earlier = await runs.asked_between(tx, run.user_id, asked_at - window, asked_at + window, multi_seat=run.multi_seat)
    if len(earlier) >= allowed:
        wait = duration(max(1, math.ceil((earlier[-allowed] + window - tx.now).total_seconds())))
        sums = {"window": duration(window.total_seconds()), "wait": wait, "most": SINGLE_TURNS}
        if run.multi_seat:
            raise Refused(_("The rate limit is one deliberation every {window}. Wait {wait}, then ask again.", **sums))
        raise Refused(
            _("The rate limit is {most} single questions every {window}. Wait {wait}, then ask again.", **sums)
        )


async def hold_headroom(tx: Tx, run: Run, settings: Settings) -> None:
    share = await share_for(tx, run, settings)
    try:
        await ledger.hold(tx, run.id, run.headroom_usd, settings.council_daily_budget_usd, share)
    except ledger.OverBudget as short:
        if short.of_members:
            raise Refused(over_share(short.needed, short.left)) from None
        raise Refused(
            _(
                "This needs {needed} of today's budget free, and {left} is. "
                "Ask one persona, such as /cofounder, or try again tomorrow.",
                needed=dollars(short.needed),
                left=dollars(short.left),
            )
        ) from None


async def share_for(tx: Tx, run: Run, settings: Settings) -> Decimal | None:
    """The sum that members may spend together, if this run is one of theirs."""
    if run.user_id in settings.council_allowed_users:
        return None
    member = await members.get(tx, run.user_id)
    return settings.member_budget_usd if member and not member.owner else None


def over_share(needed: Decimal, left: Decimal) -> str:
    return _(
        "This needs {needed} free, and those who are not owners have {left} of today's budget left. "
        "Ask for less, try tomorrow, or ask an owner to raise COUNCIL_MEMBER_SHARE.",
        needed=dollars(needed),
        left=dollars(left),
    )
