"""Dropping the words of delivered messages, which may show something that has been forgotten.

The outbox keeps a delivered message only to change it. Without its words, its buttons still work once each.
"""

import sqlalchemy as sa

from bot.core.posts import Button, Post
from bot.store.database import Tx
from bot.store.runs import OPEN
from bot.store.schema import outbox, runs


async def expire(tx: Tx, **which: int | None) -> None:
    """Mark the messages whose columns have these values, so that `drop_expired` drops their words."""
    worded = outbox.update().where(outbox.c.wordless.is_(None), outbox.c.post.is_not(None))
    await tx.run(worded.filter_by(**which).values(wordless=False))


async def drop_expired(tx: Tx) -> None:
    """Drop the words of the messages that `expire` marked.

    A message that waits to be sent, or whose run may yet draw it again, keeps its words until a later call.
    """
    is_open = sa.exists().where(runs.c.id == outbox.c.run_id, runs.c.status.in_(OPEN))
    due = sa.select(outbox.c.id, outbox.c.name, outbox.c.post["buttons"].label("buttons"))
    found = await tx.all(due.where(outbox.c.wordless == sa.false(), ~outbox.c.pending, ~is_open).with_for_update())
    this = outbox.c.id == sa.bindparam("entry")
    if useless := [{"entry": row.id} for row in found if not (row.name or row.buttons)]:
        await tx.run(outbox.delete().where(this), useless)
    if others := [{"entry": row.id, "post": _bare(row.buttons or [])} for row in found if row.name or row.buttons]:
        await tx.run(outbox.update().where(this).values(wordless=True), others)


async def drop_message(tx: Tx, entry_id: int) -> None:
    """Delete a message's row, sent or not. One with no post stays, as it may yet have to take its message down."""
    await tx.run(outbox.delete().where(outbox.c.id == entry_id, outbox.c.post.is_not(None)))


def _bare(buttons: list[list[dict[str, str]]]) -> dict[str, object]:
    keys = [[Button(label="", action=key["action"]) for key in row] for row in buttons]
    return Post(text="", buttons=keys).model_dump(mode="json")
