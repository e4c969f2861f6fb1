"""Taking a chat's words out of the database. What they cost stays, since the budget and the audit rest on it."""

from collections.abc import Sequence

import sqlalchemy as sa

from bot.store import inbox, schema
from bot.store.database import Database, Row, Tx
from bot.store.schema import approvals, checkpoints, datasets, invocations, outbox, reports, runs

LOG = "log"  # the checkpoint whose value is the path of a run's log, from the home
_KEPT = (runs, invocations, outbox, schema.sent, schema.lanes)  # blanked instead, or wordless; all others are emptied
_WORDLESS_METADATA = ("seat", "council", "councilStep", "estimated", "searches")


async def logs(tx: Tx, chat_id: int, run_id: int | None = None) -> list[str]:
    query = sa.select(checkpoints.c.value).where(checkpoints.c.name == LOG)
    found = await tx.all(query.where(checkpoints.c.run_id.in_(_ids(chat_id, run_id))))
    return [path for (saved,) in found if (path := saved.get("value"))]


async def forget_chat(tx: Tx, chat_id: int, before_update: int) -> None:
    """Its open runs must have been cancelled. A table that is added later is covered, if it has a `chat_id`."""
    await forget_runs(tx, chat_id)
    for table in reversed(schema.metadata.sorted_tables):
        if "chat_id" in table.c and table not in _KEPT:
            await tx.run(table.delete().where(table.c.chat_id == chat_id))
    await _drop_messages(tx, outbox.c.chat_id == chat_id)
    waiting = [update["update_id"] for update in await inbox.unhandled(tx) if _chat_of(update) == chat_id]
    await inbox.claim(tx, [update_id for update_id in waiting if update_id < before_update])


async def forget_runs(tx: Tx, chat_id: int, run_id: int | None = None) -> None:
    """One run, or all of the chat's. With no `pause` left, a failed one cannot be resumed."""
    ids = _ids(chat_id, run_id)
    await tx.run(runs.update().where(runs.c.id.in_(ids)).values(question="", conclusion=None, pause=None))
    for table in (checkpoints, approvals, reports):
        await tx.run(table.delete().where(table.c.run_id.in_(ids)))
    await _drop_messages(tx, outbox.c.run_id.in_(ids))
    turns = await tx.all(sa.select(invocations.c.id, invocations.c.metadata).where(invocations.c.run_id.in_(ids)))
    if blanks := [{"turn": turn.id, "metadata": _wordless(turn)} for turn in turns]:
        blank = invocations.update().values(user_message="", assistant_response=None, tool_calls=[], error_message=None)
        await tx.run(blank.where(invocations.c.id == sa.bindparam("turn")), blanks)


async def tables(tx: Tx, chat_id: int) -> Sequence[Row]:
    """Newest first."""
    query = sa.select(datasets.c.name, datasets.c.stored_at).where(datasets.c.chat_id == chat_id)
    return await tx.all(query.order_by(datasets.c.stored_at.desc(), datasets.c.name))


async def forget_table(tx: Tx, chat_id: int, name: str) -> None:
    await tx.run(datasets.delete().filter_by(chat_id=chat_id, name=name))


async def flush(db: Database) -> None:
    """SQLite overwrites what is deleted, but its write-ahead log keeps the old pages until it is emptied."""
    if not db.postgres:
        async with db.read() as tx:
            await tx.all(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))


def _ids(chat_id: int, run_id: int | None) -> sa.Select[int]:
    query = sa.select(runs.c.id).where(runs.c.chat_id == chat_id).correlate(None)
    return query if run_id is None else query.where(runs.c.id == run_id)


async def _drop_messages(tx: Tx, which: sa.ColumnElement[bool]) -> None:
    """A row with no post has no words, and may yet have to take a cancelled run's notice down."""
    await tx.run(outbox.delete().where(which, outbox.c.post.is_not(None)))


def _wordless(turn: Row) -> dict[str, object]:
    return {key: value for key, value in turn.metadata.items() if key in _WORDLESS_METADATA}


def _chat_of(update: inbox.Update) -> int | None:
    event = next((value for value in update.values() if isinstance(value, dict)), {})
    chat_id: int | None = (event.get("message") or event).get("chat", {}).get("id")
    return chat_id
