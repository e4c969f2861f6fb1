"""Keeping the tables that came with a message."""

import zlib
from collections.abc import Sequence

from bot.core.language import _
from bot.core.posts import TERMINAL, Post, button, literal, paragraphs
from bot.core.text import shorten
from bot.routing.event import Event
from bot.store import datasets, decisions
from bot.store.database import Tx
from bot.store.datasets import Dataset, Listed
from bot.tables.exports import FIGURES, same_series


async def keep_tables(tx: Tx, event: Event, tables: Sequence[Dataset]) -> None:
    for source in dict.fromkeys(table.source for table in tables):
        others = {table.name for table in tables if table.source != source}  # sent together, so neither is the next
        before = [table for table in await datasets.listed(tx, event.chat_id) if table.name not in others]
        await _keep_file(tx, event, [table for table in tables if table.source == source], before)


def key_of(source: str) -> str:
    """A file's name, short enough for a button."""
    return f"{zlib.crc32(source.encode()):x}"


async def _keep_file(tx: Tx, event: Event, tables: list[Dataset], before: list[Listed]) -> None:
    names, source = {table.name for table in tables}, tables[0].source
    replaced = {old.name: old for old in before if old.name in names}
    earlier = [old for old in before if old.name not in names]
    series = {new.name: [old for old in earlier if same_series(old, new)] for new in tables}
    is_next = event.chat_id != TERMINAL and any(found for name, found in series.items() if not name.endswith(FIGURES))

    offered = []
    watching = False
    for table in tables:
        follows = None
        if table.name in replaced:
            follows = replaced[table.name].follows
        elif is_next and series[table.name]:
            follows = min(series[table.name], key=lambda old: bool(old.follows)).name  # the newest that is settled
            offered.append(follows)
        await datasets.put(tx, event.chat_id, table, follows)
        await decisions.table_replaced(tx, event.chat_id, table.name)
        for old in series[table.name] if follows else ():
            watching |= await decisions.table_replaced(tx, event.chat_id, old.name)
    for old in earlier:  # the figures of the file's last version, if this one needs no such table
        if old.name.endswith(FIGURES) and old.source == source and old.name.removesuffix(FIGURES) in replaced:
            await datasets.remove(tx, event.chat_id, old.name)
    if offered:
        await event.say(tx, _offer(source, offered, watching))


def _offer(source: str, olds: list[str], watching: bool) -> Post:
    text = paragraphs(
        _(
            "📊 {file} looks like the next export of {tables}. Both are kept until you choose.",
            file=literal(source),
            tables=literal(shorten(", ".join(olds), 200)),
        ),
        _("I am checking your tripwires on the new one.") if watching else None,
    )
    labels = {"replace": _("Replace"), "append": _("Append"), "both": _("Keep both")}
    keys = [button(label, "next-export", choice, key_of(source)) for choice, label in labels.items()]
    return Post(text=text, buttons=[keys])
