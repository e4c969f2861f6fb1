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
_WAITING = inbox.c.payload.is_not(None)
_AMONG = inbox.c.update_id.in_(sa.bindparam("ids"))
_UNHANDLED = sa.select(inbox.c.payload).where(_WAITING).order_by(inbox.c.received_at, inbox.c.update_id)
_UNHANDLED_AMONG = _UNHANDLED.where(_AMONG)
_CLAIM = inbox.update().where(_AMONG, _WAITING)
_PRUNE = inbox.delete().where(inbox.c.received_at < sa.bindparam("before"), inbox.c.payload.is_(None))


async def add(tx: Tx, updates: Sequence[Update]) -> None:
    """Store new updates, and prune old ones. An update seen before is left as it is."""
    await prune(tx)
    values = [{"update_id": update["update_id"], "payload": update, "received_at": tx.now} for update in updates]
    await tx.run(tx.insert(inbox).on_conflict_do_nothing(), values)


async def unhandled(tx: Tx, among: Sequence[int] | None = None) -> list[Update]:
    return [row.payload for row in await tx.all(_UNHANDLED if among is None else _UNHANDLED_AMONG, ids=among)]


async def left_behind(tx: Tx, age: timedelta) -> list[Update]:
    return [row.payload for row in await tx.all(_UNHANDLED.where(inbox.c.received_at < tx.now - age))]


async def claim(tx: Tx, update_ids: Sequence[int]) -> bool:
    """Mark updates handled, in the transaction that handles them. False if that has happened before."""
    return await tx.run(_CLAIM, ids=update_ids, payload=None) > 0


async def prune(tx: Tx) -> None:
    await tx.run(_PRUNE, before=tx.now - REMEMBERED)
