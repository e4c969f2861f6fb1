"""Taking a chat's words out of the database. What they cost stays, since the budget and the audit rest on it."""

from collections.abc import Collection, Sequence
from contextlib import suppress

import sqlalchemy as sa

from bot.core.retries import retry
from bot.store import inbox, schema
from bot.store.database import Database, Row, Tx
from bot.store.outages import DatabaseDown
from bot.store.schema import approvals, checkpoints, invocations, notes, outbox, reports, runs

LOG = "log"  # the checkpoint whose value is the path of a run's log, from the home
FLUSH_TRIES = 5
RUNS_AT_ONCE = 10
ROWS_AT_ONCE = 100
# Rows that are tiny, or megabytes.
_AT_ONCE = {
    schema.note_terms: 8_000,
    schema.links: 2_000,
    schema.datasets: 1,
    schema.workbooks: 1,
    schema.documents: 2,
    schema.attachments: 2,
}
_KEPT = (runs, invocations, outbox, schema.sent, schema.lanes)  # blanked instead, or wordless; all others are emptied
_WORDLESS_METADATA = ("seat", "council", "councilStep", "estimated", "searches")


async def remembered_runs(tx: Tx, chat_id: int) -> list[int]:
    """The ids of the chat's runs that are not forgotten, oldest first."""
    query = sa.select(runs.c.id).where(runs.c.chat_id == chat_id, runs.c.question != "").order_by(runs.c.id)
    return [row.id for row in await tx.all(query)]


def batches(run_ids: Sequence[int]) -> list[Sequence[int]]:
    return [run_ids[start : start + RUNS_AT_ONCE] for start in range(0, len(run_ids), RUNS_AT_ONCE)]


async def logs(tx: Tx, run_ids: Collection[int]) -> list[str]:
    saved = await tx.all(sa.select(checkpoints.c.value).filter_by(name=LOG).where(checkpoints.c.run_id.in_(run_ids)))
    return [row.value["value"] for row in saved if row.value.get("value")]


async def forget_runs(tx: Tx, chat_id: int, run_ids: Collection[int]) -> None:
    """Delete or blank all the words of these ended runs. With no `pause` left, a failed one cannot be resumed."""
    await tx.run(runs.update().where(runs.c.id.in_(run_ids)).values(question="", conclusion=None, pause=None))
    for table in (checkpoints, approvals, reports, schema.attachments):
        await tx.run(table.delete().where(table.c.run_id.in_(run_ids)))
    await tx.run(notes.delete().filter_by(chat_id=chat_id, kind="verdict").where(notes.c.source_id.in_(run_ids)))
    await _drop_messages(tx, outbox.c.run_id.in_(run_ids))
    turns = await tx.all(sa.select(invocations.c.id, invocations.c.metadata).where(invocations.c.run_id.in_(run_ids)))
    if blanks := [{"turn": turn.id, "metadata": _wordless(turn)} for turn in turns]:
        blank = invocations.update().values(user_message="", assistant_response=None, tool_calls=[], error_message=None)
        await tx.run(blank.where(invocations.c.id == sa.bindparam("turn")), blanks)


def emptied_tables() -> list[sa.Table]:
    """The tables that a wipe empties of a chat's rows, children first: all with a `chat_id`, except `_KEPT`."""
    return [table for table in reversed(schema.metadata.sorted_tables) if "chat_id" in table.c and table not in _KEPT]


async def delete_some(tx: Tx, table: sa.Table, chat_id: int) -> bool:
    """Delete a batch of the chat's rows, small enough that other chats do not notice. False once none is left."""
    # With `chat_id` inside the tuple, SQLite would go through all of the chat's rows for each batch.
    key = [column for column in table.primary_key if column.name != "chat_id"] or [table.c.chat_id]
    some = sa.select(*key).filter_by(chat_id=chat_id).limit(_AT_ONCE.get(table, ROWS_AT_ONCE))
    return await tx.run(table.delete().filter_by(chat_id=chat_id).where(sa.tuple_(*key).in_(some))) > 0


async def finish_chat(tx: Tx, chat_id: int, before_update: int) -> None:
    """Delete what the batches left of a chat and what has come meanwhile, and drop its older unhandled updates."""
    for table in emptied_tables():
        await tx.run(table.delete().where(table.c.chat_id == chat_id))
    await _drop_messages(tx, outbox.c.chat_id == chat_id)
    waiting = [update["update_id"] for update in await inbox.unhandled(tx) if _chat_of(update) == chat_id]
    await inbox.claim(tx, [update_id for update_id in waiting if update_id < before_update])


async def flush(db: Database) -> None:
    """Empty SQLite's write-ahead log, which keeps the old pages of what was deleted."""

    async def empty_the_log() -> None:
        async with db.read() as tx:
            if await tx.value(sa.text("PRAGMA wal_checkpoint(TRUNCATE)")):
                raise DatabaseDown("another checkpoint is under way")

    if not db.postgres:
        with suppress(DatabaseDown):
            await retry(empty_the_log, DatabaseDown, tries=FLUSH_TRIES, pause=0.2, longest_pause=0.2)


async def _drop_messages(tx: Tx, which: sa.ColumnElement[bool]) -> None:
    """Delete the matching outbox rows that have a post.

    A row with no post has no words, and may yet have to take a cancelled run's notice down.
    """
    await tx.run(outbox.delete().where(which, outbox.c.post.is_not(None)))


def _wordless(turn: Row) -> dict[str, object]:
    return {key: value for key, value in turn.metadata.items() if key in _WORDLESS_METADATA}


def _chat_of(update: inbox.Update) -> int | None:
    event = next((value for value in update.values() if isinstance(value, dict)), {})
    chat_id: int | None = (event.get("message") or event).get("chat", {}).get("id")
    return chat_id
