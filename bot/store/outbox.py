"""The outbox. A row says how one message should look, and a sender makes it so."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import sqlalchemy as sa

from bot.core.posts import LOCAL_CHATS, Place, Post
from bot.store.database import Row, Tx, insert_into
from bot.store.schema import lanes, outbox, sent


@dataclass(frozen=True)
class Posted:
    """The signal that a chat has something to send."""

    chat_id: int


@dataclass(frozen=True)
class OutboxEntry:
    """A row of the outbox."""

    id: int
    place: Place
    name: str | None
    run_id: int | None
    post: Post | None
    message_ids: list[int]
    version: int
    pending: bool

    @classmethod
    def of(cls, row: Row) -> "OutboxEntry":
        place, post = Place(chat=row.chat_id, thread=row.thread_id), row.post and Post.model_validate(row.post)
        return cls(row.id, place, row.name, row.run_id, post, row.message_ids, row.version, row.pending)


async def put(tx: Tx, place: Place, post: Post, name: str | None = None, run_id: int | None = None) -> int:
    """Add a message, or change the chat's message of that name."""
    look = {"post": post.model_dump(mode="json"), "pending": True, "changed_at": tx.now, "wordless": None}
    where = {"chat_id": place.chat, "thread_id": place.thread, "name": name, "run_id": run_id}
    tx.signal(Posted(place.chat))
    return int(await tx.value(_upsert(tx.postgres, tuple(look)), **where, **look))


@cache
def _upsert(postgres: bool, columns: tuple[str, ...]) -> sa.Executable:
    insert = insert_into(outbox, postgres)
    changes = {name: insert.excluded[name] for name in columns} | {"version": outbox.c.version + 1}
    return insert.on_conflict_do_update(index_elements=["chat_id", "name"], set_=changes).returning(outbox.c.id)


async def has(tx: Tx, chat_id: int, name: str) -> bool:
    return bool(await tx.first(sa.select(outbox.c.id).where(outbox.c.chat_id == chat_id, outbox.c.name == name)))


async def change(tx: Tx, place: Place, message_id: int, post: Post) -> None:
    """Change a message that Telegram already shows."""
    origin = await origin_of(tx, place.chat, message_id)
    if not (
        origin and await _rewrite(tx, outbox.c.id == origin.outbox_id, post=post.model_dump(mode="json"), wordless=None)
    ):
        await tx.run(outbox.update().where(outbox.c.id == await put(tx, place, post)).values(message_ids=[message_id]))


async def disarm(tx: Tx, chat_id: int, name: str, remark: str = "") -> None:
    """Take the buttons off a message, so that it no longer looks open."""
    row = await tx.first(outbox.select().where(outbox.c.chat_id == chat_id, outbox.c.name == name))
    if row and (post := OutboxEntry.of(row).post) and post.buttons:
        closed = post.model_copy(update={"buttons": (), "text": f"{post.text}\n\n{remark}".strip()})
        await _change_buttons(tx, row, closed)


async def remove_button(tx: Tx, chat_id: int, message_id: int, action: str | None) -> bool:
    """Take one button off a message. False if the message no longer has it."""
    origin = await origin_of(tx, chat_id, message_id)
    row = origin and await tx.first(outbox.select().where(outbox.c.id == origin.outbox_id).with_for_update())
    if not row or not (post := OutboxEntry.of(row).post):
        return False
    kept = [[key for key in keys if key.action != action] for keys in post.buttons]
    if sum(map(len, kept)) == sum(map(len, post.buttons)):
        return False
    changed = post.model_copy(update={"buttons": [keys for keys in kept if keys]})
    await _change_buttons(tx, row, changed)
    return True


async def _change_buttons(tx: Tx, row: Row, post: Post) -> None:
    """Store a message's new buttons, and redraw it.

    A message whose words have been dropped cannot be drawn again, so Telegram goes on showing its spent buttons.
    """
    if row.wordless:
        await tx.run(outbox.update().filter_by(id=row.id).values(post=post.model_dump(mode="json")))
    else:
        await _rewrite(tx, outbox.c.id == row.id, post=post.model_dump(mode="json"))


async def take_down(tx: Tx, chat_id: int, name: str) -> None:
    """Remove a message and free its name."""
    await _rewrite(tx, (outbox.c.chat_id == chat_id) & (outbox.c.name == name), post=None, name=None)


async def take_down_drafts(tx: Tx, run_id: int) -> None:
    await _rewrite(tx, (outbox.c.run_id == run_id) & outbox.c.post["draft"].as_boolean(), post=None, name=None)


async def repaint(tx: Tx, entry_id: int) -> None:
    await _rewrite(tx, outbox.c.id == entry_id)


async def repaint_named(tx: Tx, chat_id: int, name: str) -> None:
    await _rewrite(tx, (outbox.c.chat_id == chat_id) & (outbox.c.name == name))


async def leave_behind(tx: Tx, old: int, new: int) -> None:
    """Clear the Telegram ids of a chat's messages before its rows move to a new chat, where they cannot be edited."""
    await tx.run(outbox.update().where(outbox.c.chat_id == old).values(message_ids=[], version=outbox.c.version + 1))
    tx.signal(Posted(new))


async def _rewrite(tx: Tx, which: sa.ColumnElement[bool], **values: object) -> bool:
    update = (
        outbox.update().where(which).values(pending=True, changed_at=tx.now, version=outbox.c.version + 1, **values)
    )
    changed = await tx.all(update.returning(outbox.c.chat_id))
    for row in changed:
        tx.signal(Posted(row.chat_id))
    return bool(changed)


async def origin_of(tx: Tx, chat_id: int, message_id: int) -> Row | None:
    """The outbox id, run and name behind one of the bot's messages."""
    return await tx.first(sent.select().where(sent.c.chat_id == chat_id, sent.c.message_id == message_id))


# For whoever delivers.

_PENDING = outbox.select().where(outbox.c.pending == sa.true(), outbox.c.chat_id == sa.bindparam("chat"))
_NEXT = _PENDING.order_by(outbox.c.id).limit(1)
_THIS = outbox.c.id == sa.bindparam("entry")
_GET = outbox.select().where(_THIS)
_OURS = sa.exists().where(lanes.c.chat_id == sa.bindparam("chat"), lanes.c.worker == sa.bindparam("sender"))
_UPDATE_IF_OURS = outbox.update().where(_THIS, _OURS, outbox.c.chat_id == sa.bindparam("chat"))
_UPDATE_IF_UNCHANGED = outbox.update().where(_THIS, outbox.c.version == sa.bindparam("seen"))


async def waiting_chats(tx: Tx) -> list[int]:
    query = sa.select(outbox.c.chat_id).where(outbox.c.pending == sa.true(), outbox.c.chat_id.not_in(LOCAL_CHATS))
    return [row.chat_id for row in await tx.all(query.distinct())]


async def next_pending(tx: Tx, chat_id: int, besides: Sequence[int] = ()) -> OutboxEntry | None:
    row = await tx.first(_NEXT.where(outbox.c.id.not_in(besides)) if besides else _NEXT, chat=chat_id)
    return OutboxEntry.of(row) if row else None


async def get(tx: Tx, entry_id: int) -> OutboxEntry | None:
    row = await tx.first(_GET, entry=entry_id)
    return OutboxEntry.of(row) if row else None


async def pending_in(tx: Tx, place: Place) -> list[OutboxEntry]:
    query = _PENDING.where(outbox.c.thread_id == place.thread).order_by(outbox.c.id)
    return [OutboxEntry.of(row) for row in await tx.all(query, chat=place.chat)]


async def placed(tx: Tx, entry: OutboxEntry, message_ids: Sequence[int], worker: str) -> None:
    """Note the ids that Telegram gave, unless another worker has taken over the chat."""
    await tx.run(_UPDATE_IF_OURS, entry=entry.id, chat=entry.place.chat, sender=worker, message_ids=list(message_ids))
    origin = {"outbox_id": entry.id, "run_id": entry.run_id, "name": entry.name}
    for message_id in message_ids[-1:]:
        await tx.put(sent, chat_id=entry.place.chat, message_id=message_id, **origin)


async def replace(tx: Tx, entry: OutboxEntry, post: Post) -> None:
    """Put something that can be sent in the place of what cannot."""
    await tx.run(_UPDATE_IF_UNCHANGED, entry=entry.id, seen=entry.version, post=post.model_dump(mode="json"))


async def delivered(tx: Tx, entry: OutboxEntry) -> None:
    """Mark an entry as delivered. A row that changed meanwhile stays pending."""
    await tx.run(_UPDATE_IF_UNCHANGED, entry=entry.id, seen=entry.version, pending=False, delivered_at=tx.now)
