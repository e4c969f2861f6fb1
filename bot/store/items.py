"""The kinds of item, and the links from each item to what was made from it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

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
    "message": schema.outbox,
    "draft": schema.drafts,
    "approval": schema.approvals,
}


async def lock(tx: Tx, chat_id: int) -> None:
    """Keep the chat's items from being replaced or forgotten until this transaction ends."""
    await tx.lock(f"items/{chat_id}")


async def get(tx: Tx, chat_id: int, item: Item) -> Row | None:
    """Its row, unless it is forgotten or another chat's."""
    return await tx.first(_kept(item.kind, chat_id, [item.id])) if item.kind in KINDS else None


async def all_kept(tx: Tx, chat_id: int, items: Iterable[Item]) -> bool:
    """Whether none of them has been forgotten."""
    for kind, ids in _by_kind(items).items():
        if await tx.value(_kept(kind, chat_id, ids).with_only_columns(sa.func.count(KINDS[kind].c.id))) < len(ids):
            return False
    return True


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
    for kind, ids in _by_kind(sources).items():
        query = sa.select(links.c.made_kind, links.c.made_id).filter_by(chat_id=chat_id, source_kind=kind)
        found.update(Item(*row) for row in await tx.all(query.where(links.c.source_id.in_(ids))))
    return found


async def sources_of(tx: Tx, chat_id: int, made: Item) -> set[Item]:
    query = sa.select(links.c.source_kind, links.c.source_id).where(_to(chat_id, made))
    return {Item(*row) for row in await tx.all(query)}


async def unlink(tx: Tx, chat_id: int, made: Item) -> None:
    """Drop the links to something that no longer holds its sources' words."""
    await tx.run(links.delete().where(_to(chat_id, made)))


async def unlink_sources(tx: Tx, chat_id: int, sources: Iterable[Item]) -> None:
    """Drop the links from items that have been forgotten."""
    for kind, ids in _by_kind(sources).items():
        await tx.run(links.delete().filter_by(chat_id=chat_id, source_kind=kind).where(links.c.source_id.in_(ids)))


def _to(chat_id: int, made: Item) -> sa.ColumnElement[bool]:
    return sa.and_(links.c.chat_id == chat_id, links.c.made_kind == made.kind, links.c.made_id == made.id)


def _kept(kind: str, chat_id: int, ids: Collection[int]) -> sa.Select[*tuple[object, ...]]:
    table = KINDS[kind]
    query = table.select().where(table.c.chat_id == chat_id, table.c.id.in_(ids))
    return query.where(table.c.question != "") if kind == "run" else query  # a forgotten run keeps its row


def _by_kind(items: Iterable[Item]) -> dict[str, set[int]]:
    ids = defaultdict(set)
    for item in items:
        ids[item.kind].add(item.id)
    return ids
