"""Forgetting everything of a chat."""

from pathlib import Path

from bot.forget import deletion, erasure
from bot.store import backups, runs
from bot.store.database import Database, Tx


async def begin(db: Database, chat_id: int, home: Path) -> None:
    """Erase nearly all of a chat in small commits, between which other chats write. It is safe to repeat."""
    await erasure.remove_files(backups.of(db.url))
    await db.transact(erasure.erase, chat_id, [run.id for run in await db.look(runs.having, runs.OPEN, chat_id)], home)
    for table in deletion.emptied_tables():
        while await db.transact(deletion.delete_some, table, chat_id):
            pass
    for batch in deletion.batches(await db.look(deletion.remembered_runs, chat_id)):
        await db.transact(erasure.erase, chat_id, batch, home)


async def finish(tx: Tx, chat_id: int, home: Path, before_update: int) -> None:
    """Erase what is left, with whatever has come meanwhile."""
    await erasure.erase(tx, chat_id, await deletion.remembered_runs(tx, chat_id), home)
    await deletion.finish_chat(tx, chat_id, before_update)
