"""A group that becomes a supergroup gets a new id, and all that it has follows it there."""

from collections.abc import Iterator

import sqlalchemy as sa

from bot.store import chats, datasets, outbox, runs
from bot.store.database import Tx
from bot.store.schema import lanes, metadata, sent

_STAY = (lanes, sent)  # who sends to the old chat, and the ids of its messages


async def move(tx: Tx, old: int, new: int) -> None:
    """Move a chat's rows to its new id, in every table with a `chat_id` but those in `_STAY`.

    Safe to repeat, and to do after the new chat has been used.
    """
    await tx.lock(f"chat {old}")
    for run in await runs.having(tx, runs.OPEN, old):
        await runs.get(tx, run.id, lock=True)  # so that it posts nothing more to the old chat
    await outbox.leave_behind(tx, old, new)
    if settings := await chats.settings(tx, old):
        await chats.configure(tx, new, **settings | await chats.settings(tx, new))
    await datasets.make_way(tx, old, new)
    waiting = await runs.having(tx, ["waiting"], old)
    for table in metadata.sorted_tables:
        if "chat_id" in table.c and table not in _STAY:
            await _drop_superseded(tx, table, old, new)
            await tx.run(table.update().where(table.c.chat_id == old).values(chat_id=new))
    for run in waiting:  # its question must be where it can be answered
        if run.pause:
            await outbox.repaint_named(tx, new, run.message(run.pause.message))


async def _drop_superseded(tx: Tx, table: sa.Table, old: int, new: int) -> None:
    """Delete the old chat's rows whose unique key the new chat has too, so that the newer row wins."""
    newer = table.alias()
    for names in _unique_within_a_chat(table):
        clash = sa.exists().where(newer.c.chat_id == new, *(newer.c[name] == table.c[name] for name in names))
        await tx.run(table.delete().where(table.c.chat_id == old, clash))


def _unique_within_a_chat(table: sa.Table) -> Iterator[set[str]]:
    kinds = (sa.PrimaryKeyConstraint, sa.UniqueConstraint)
    keys = [each.columns.keys() for each in table.constraints if isinstance(each, kinds)]
    keys += [index.columns.keys() for index in table.indexes if index.unique]
    return (set(key) - {"chat_id"} for key in keys if "chat_id" in key)
