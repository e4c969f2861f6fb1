"""Telegram's updates, stored before they are confirmed so that none is lost."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from bot.store.database import Tx
from bot.store.schema import inbox

Update = dict[str, Any]

# Longer than the day for which Telegram redelivers, shorter than the idle week after which its ids restart.
REMEMBERED = timedelta(days=3)


async def add(tx: Tx, updates: Sequence[Update]) -> None:
    """An update seen before is left as it is."""
    await prune(tx)
    values = [{"update_id": update["update_id"], "payload": update, "received_at": tx.now} for update in updates]
    await tx.run(tx.insert(inbox).on_conflict_do_nothing(), values)


async def unhandled(tx: Tx, among: Sequence[int] | None = None) -> list[Update]:
    query = sa.select(inbox.c.payload).where(inbox.c.payload.is_not(None))
    query = query if among is None else query.where(inbox.c.update_id.in_(among))
    return [row.payload for row in await tx.all(query.order_by(inbox.c.received_at, inbox.c.update_id))]


async def left_behind(tx: Tx, age: timedelta) -> list[Update]:
    query = sa.select(inbox.c.payload).where(inbox.c.payload.is_not(None), inbox.c.received_at < tx.now - age)
    return [row.payload for row in await tx.all(query.order_by(inbox.c.received_at, inbox.c.update_id))]


async def claim(tx: Tx, update_ids: Sequence[int]) -> bool:
    """Mark updates handled, in the transaction that handles them. False if that has happened before."""
    waiting = inbox.update().where(inbox.c.update_id.in_(update_ids), inbox.c.payload.is_not(None))
    return await tx.run(waiting.values(payload=None)) > 0


async def prune(tx: Tx) -> None:
    await tx.run(inbox.delete().where(inbox.c.received_at < tx.now - REMEMBERED, inbox.c.payload.is_(None)))
