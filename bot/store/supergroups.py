"""A group that becomes a supergroup gets a new id."""

from contextlib import suppress

import sqlalchemy as sa

from bot.store.database import Tx
from bot.store.schema import lanes, metadata, outbox, sent


async def move(tx: Tx, old: int, new: int) -> None:
    """A group that becomes a supergroup gets a new id, and its messages stay behind."""
    await tx.run(outbox.update().where(outbox.c.chat_id == old).values(message_ids=[]))
    for table in metadata.sorted_tables:
        if "chat_id" in table.c and table not in (lanes, sent):
            with suppress(sa.exc.IntegrityError):  # the new chat already has its own
                async with tx.connection.begin_nested():
                    await tx.run(table.update().where(table.c.chat_id == old).values(chat_id=new))
