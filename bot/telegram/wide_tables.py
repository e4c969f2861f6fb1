"""Sends a table that is too wide for a phone as a picture, after its message."""

from zlib import crc32

from bot import documents
from bot.core.grids import Grid
from bot.core.markup import wide_tables
from bot.core.posts import File, Post
from bot.core.spans import text_of
from bot.store import attachments, outbox
from bot.store.database import Database, Tx
from bot.store.outbox import OutboxEntry

MOST_TABLES = 4  # of one message


async def follow_with_pictures(db: Database, entry: OutboxEntry) -> None:
    """Put pictures of a message's wide tables in the outbox.

    Each picture is named after its table, so a message that is delivered again sends none twice.
    """
    if not entry.post or entry.post.draft:
        return
    for grid in wide_tables(entry.post.text)[:MOST_TABLES]:
        owner = entry.name if entry.run_id and entry.name else f"table/{entry.id}"
        name = f"{owner}{attachments.MARK}table-{crc32(_words(grid).encode())}"
        if not await db.look(outbox.has, entry.place.chat, f"{name}-0"):
            await db.transact(_put, entry.id, name, await documents.table_pictures(grid))


def _words(grid: Grid) -> str:
    return "|".join(text_of(cell) for row in grid.rows for cell in row)


async def _put(tx: Tx, entry_id: int, name: str, pictures: list[bytes]) -> None:
    entry = await outbox.get(tx, entry_id)
    if not (entry and entry.post and entry.message_ids):  # it was forgotten or taken down meanwhile
        return
    for number, picture in enumerate(pictures):
        post = Post(text="", file=File(name="table.png", data=picture), reply_to=entry.message_ids[-1])
        await outbox.put(tx, entry.place, post, f"{name}-{number}", entry.run_id)
