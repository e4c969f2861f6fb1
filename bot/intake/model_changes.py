"""What a new version of a financial model changed."""

from collections.abc import Sequence
from dataclasses import replace

from bot.files import Reading
from bot.files.model_receipts import changes_between
from bot.library import versions
from bot.routing.event import Event
from bot.store import uploads
from bot.store.datasets import Dataset


async def with_changes(event: Event, reading: Reading) -> Reading:
    """Add to each financial model what it changes in the one it would replace or follow. Call outside a transaction."""
    changes = {}
    for digest in {table.digest for table in reading.datasets if table.outline}:
        changes[digest] = await _changes(event, [table for table in reading.datasets if table.digest == digest])
    tables = (replace(table, changes=changes.get(table.digest, "")) for table in reading.datasets)
    return replace(reading, datasets=tuple(tables))


async def _changes(event: Event, tables: Sequence[Dataset]) -> str:
    async with event.services.db.read() as tx:
        before = await versions.predecessor(tx, event.chat_id, event.rights, tables)
        old_id = before.id if before else await versions.followed(tx, event.chat_id, tables)
        old, new = await uploads.workbook(tx, old_id) if old_id else None, tables[0].workbook
    if not old or not new or old == new:
        return ""
    return await changes_between(old, new)
