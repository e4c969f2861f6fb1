"""Keeping the tables that came with a message."""

from collections.abc import Sequence

from bot.core.language import ngettext
from bot.core.posts import literal
from bot.core.text import shorten
from bot.routing.event import Event
from bot.store import datasets, decisions
from bot.store.database import Tx
from bot.store.datasets import Dataset


async def keep_tables(tx: Tx, event: Event, tables: Sequence[Dataset]) -> None:
    for table in tables:
        await datasets.put(tx, event.chat_id, table)
        await decisions.table_replaced(tx, event.chat_id, table.name)


def kept(tables: Sequence[Dataset]) -> str:
    """One line of Markdown, however many tables there are."""
    if not tables:
        return ""
    return ngettext(
        "📊 Kept the table {names}. Every seat in this chat can query it.",
        "📊 Kept {n} tables: {names}. Every seat in this chat can query them.",
        len(tables),
        names=literal(shorten(", ".join(table.name for table in tables), 200)),
    )
