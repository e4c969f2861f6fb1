"""The kinds of item, and the links from each item to what was made from it."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from typing import Any

import sqlalchemy as sa

from bot.core.items import Item
from bot.store import schema
from bot.store.database import Row, Tx
from bot.store.schema import links

# Each table has an `id` and a `chat_id`, and a `user_id` if its rows have an author. Links store these names.
KINDS: dict[str, sa.Table] = {
    "note": schema.notes,
    "decision": schema.decisions,
    "document": schema.documents,
    "upload": schema.uploads,
    "metric": schema.metrics,
    "reading": schema.metric_readings,
    "run": schema.runs,
    "reminder": schema.schedule,
    "message": schema.outbox,
    "draft": schema.drafts,
    "approval": schema.approvals,
}
_CONTENTS = {"document": ("text", "data"), "message": ("post",)}  # which may be megabytes
_AT_ONCE = 5_000


async def lock(tx: Tx, chat_id: int) -> None:
    """Keep the chat's items from being replaced or forgotten until this transaction ends."""
    await tx.lock(f"items/{chat_id}")


async def rows(tx: Tx, chat_id: int, items: Iterable[Item]) -> dict[Item, Row]:
    """The rows of those items that the chat still has, without their bulky contents."""
    found: dict[Item, Row] = {}
    for kind, ids in _by_kind(items):
        columns = [column for column in KINDS[kind].c if column.name not in _CONTENTS.get(kind, ())]
        found |= {Item(kind, row.id): row for row in await tx.all(_kept(kind, chat_id, ids, columns))}
    return found


async def forgotten(tx: Tx, chat_id: int, items: Collection[Item]) -> set[Item]:
    """Those of the items that the chat no longer has."""
    missing = set(items)
    for kind, ids in _by_kind(items):
        missing -= {Item(kind, row.id) for row in await tx.all(_kept(kind, chat_id, ids, [KINDS[kind].c.id]))}
    return missing


async def get(tx: Tx, chat_id: int, item: Item) -> Row | None:
    return (await rows(tx, chat_id, [item])).get(item)


async def all_kept(tx: Tx, chat_id: int, items: Collection[Item]) -> bool:
    return not await forgotten(tx, chat_id, items)


async def parts_of(tx: Tx, items: Iterable[Item]) -> set[Item]:
    """The items that the database deletes along with these, such as a metric's readings."""
    found: set[Item] = set()
    for kind, ids in _by_kind(items):
        for part, table in KINDS.items():
            for key in table.foreign_keys:
                if key.ondelete == "CASCADE" and key.references(KINDS[kind]):
                    query = sa.select(table.c.id).where(key.parent.in_(ids))
                    found.update(Item(part, row.id) for row in await tx.all(query))
    return found


def noted(kind: str, note_id: int, source_id: int | None) -> Item:
    """The item that a row of `notes` stands for. Only a founder's own note is an item itself."""
    return Item("run" if kind == "verdict" else kind, source_id or note_id)


async def delete(tx: Tx, item: Item) -> None:
    await tx.run(KINDS[item.kind].delete().filter_by(id=item.id))


async def link(tx: Tx, chat_id: int, made: Item, sources: Iterable[Item]) -> None:
    """Record that something holds words of these items, and must go when any of them is forgotten."""
    rows = [
        {"chat_id": chat_id, "source_kind": kind, "source_id": source_id, "made_kind": made.kind, "made_id": made.id}
        for kind, source_id in set(sources)
    ]
    if rows:
        await tx.run(tx.insert(links).on_conflict_do_nothing(), rows)


async def made_from(tx: Tx, chat_id: int, sources: Iterable[Item]) -> set[Item]:
    found: set[Item] = set()
    for kind, ids in _by_kind(sources):
        query = sa.select(links.c.made_kind, links.c.made_id).filter_by(chat_id=chat_id, source_kind=kind)
        found.update(Item(*row) for row in await tx.all(query.where(links.c.source_id.in_(ids))))
    return found


async def sources_of(tx: Tx, chat_id: int, made: Item) -> set[Item]:
    query = sa.select(links.c.source_kind, links.c.source_id).where(_to(chat_id, made))
    return {Item(*row) for row in await tx.all(query)}


async def unlink(tx: Tx, chat_id: int, made: Item, sources: Container[Item] | None = None) -> None:
    """Drop the links to something that no longer holds the words of these sources, or of any."""
    if sources is None:
        await tx.run(links.delete().where(_to(chat_id, made)))
        return
    for kind, ids in _by_kind(each for each in await sources_of(tx, chat_id, made) if each in sources):
        await tx.run(links.delete().where(_to(chat_id, made), links.c.source_kind == kind, links.c.source_id.in_(ids)))


async def unlink_all(tx: Tx, chat_id: int, items: Iterable[Item]) -> None:
    """Drop the links from and to items that have been forgotten."""
    for kind, ids in _by_kind(items):
        await tx.run(links.delete().filter_by(chat_id=chat_id, source_kind=kind).where(links.c.source_id.in_(ids)))
        await tx.run(links.delete().filter_by(chat_id=chat_id, made_kind=kind).where(links.c.made_id.in_(ids)))


def _to(chat_id: int, made: Item) -> sa.ColumnElement[bool]:
    return sa.and_(links.c.chat_id == chat_id, links.c.made_kind == made.kind, links.c.made_id == made.id)


def _kept(kind: str, chat_id: int, ids: Collection[int], columns: Iterable[sa.Column[Any]]) -> sa.Select[Any]:
    table = KINDS[kind]
    query = sa.select(*columns).where(table.c.chat_id + 0 == chat_id, table.c.id.in_(ids))  # + 0: by the id
    return query.where(table.c.question != "") if kind == "run" else query  # a forgotten run keeps its row


def _by_kind(items: Iterable[Item]) -> Iterator[tuple[str, list[int]]]:
    """Group the items' ids by kind, in batches small enough for one statement."""
    by_kind = defaultdict(list)
    for item in sorted(set(items)):
        by_kind[item.kind].append(item.id)
    for kind, ids in by_kind.items():
        for start in range(0, len(ids), _AT_ONCE):
            yield kind, ids[start : start + _AT_ONCE]
