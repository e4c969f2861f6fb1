"""What is waiting just now. Every query reads live or recent rows only, so none grows with history."""

from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sa

from bot.core.posts import LOCAL_CHATS
from bot.store import workers
from bot.store.database import Tx
from bot.store.runs import OPEN
from bot.store.schema import inbox, outbox, runs

RECENT = timedelta(minutes=5)


@dataclass(frozen=True)
class Backlog:
    """The work that is waiting, for /metrics."""

    runs: dict[str, int]  # by status
    updates: int
    messages: int
    longest_wait: float  # seconds, as are the delays
    delays: list[float]  # of recent messages
    workers: int


async def measure(tx: Tx) -> Backlog:
    count, to_telegram = sa.func.count(), outbox.c.chat_id.not_in(LOCAL_CHATS)
    by_status = await tx.all(sa.select(runs.c.status, count).where(runs.c.status.in_(OPEN)).group_by(runs.c.status))
    unsent = sa.select(count, sa.func.min(outbox.c.changed_at)).where(outbox.c.pending == sa.true(), to_telegram)
    messages, oldest = await tx.one(unsent)
    recent = sa.select(outbox.c.changed_at, outbox.c.delivered_at).where(outbox.c.changed_at > tx.now - RECENT)
    delivered = await tx.all(recent.where(outbox.c.delivered_at >= outbox.c.changed_at, to_telegram))
    return Backlog(
        runs={status: next((n for each, n in by_status if each == status), 0) for status in OPEN},
        updates=await tx.value(sa.select(count).where(inbox.c.payload.is_not(None))),
        messages=messages,
        longest_wait=(tx.now - (oldest or tx.now)).total_seconds(),
        delays=[(shown - posted).total_seconds() for posted, shown in delivered],
        workers=await workers.senders(tx),
    )
