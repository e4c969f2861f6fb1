"""Which chats get a daily digest, and when each is next due."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from bot.core.posts import Place
from bot.store.database import Row, Tx
from bot.store.schema import digests


@dataclass(frozen=True)
class Digest:
    """Where a chat's digest goes, who asked for it, and when it comes."""

    place: Place
    user_id: int
    at: time
    due_at: datetime

    @classmethod
    def of(cls, row: Row) -> "Digest":
        place = Place(chat=row.chat_id, thread=row.thread_id)
        return cls(place, row.user_id, time(*divmod(row.minute, 60)), row.due_at)

    def last_due(self, now: datetime) -> datetime:
        return next_time(self.at, now) - timedelta(days=1)


def next_time(at: time, now: datetime) -> datetime:
    """By the wall clock of `now`'s zone, so that an hour which summer time repeats comes only once."""
    today = datetime.combine(now.date(), at, now.tzinfo)
    return today if today.timestamp() > now.timestamp() else today + timedelta(days=1)


async def put(tx: Tx, place: Place, user_id: int, at: time) -> None:
    where = {"chat_id": place.chat, "thread_id": place.thread, "user_id": user_id}
    await tx.put(digests, **where, minute=at.hour * 60 + at.minute, due_at=next_time(at, tx.now))


async def get(tx: Tx, chat_id: int) -> Digest | None:
    row = await tx.first(digests.select().where(digests.c.chat_id == chat_id))
    return Digest.of(row) if row else None


async def remove(tx: Tx, chat_id: int) -> None:
    await tx.run(digests.delete().where(digests.c.chat_id == chat_id))


async def due(tx: Tx) -> list[Digest]:
    return [Digest.of(row) for row in await tx.all(digests.select().where(digests.c.due_at <= tx.now))]


async def claim(tx: Tx, digest: Digest) -> bool:
    """Move it on to its next day. True for only one of those who try."""
    unclaimed = digests.update().where(digests.c.chat_id == digest.place.chat, digests.c.due_at == digest.due_at)
    return await tx.run(unclaimed.values(due_at=next_time(digest.at, tx.now))) > 0
