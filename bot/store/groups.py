"""Who has used the bot in which group, since Telegram does not tell a bot what groups a person is in."""

from collections.abc import Sequence

from bot.store import schedule
from bot.store.database import Row, Tx
from bot.store.schema import group_members, sign_ins


async def note(tx: Tx, chat_id: int, user_id: int, title: str) -> None:
    await tx.put(group_members, chat_id=chat_id, user_id=user_id, title=title, gone=False)


async def of(tx: Tx, user_id: int) -> Sequence[Row]:
    return await tx.all(group_members.select().filter_by(user_id=user_id, gone=False).order_by(group_members.c.title))


async def leave(tx: Tx, chat_id: int, user_id: int) -> None:
    """Record that a person left a group, and end their sign-ins and personal schedule there. What they kept stays."""
    await tx.put(group_members, chat_id=chat_id, user_id=user_id, title="", gone=True)
    await tx.run(sign_ins.delete().filter_by(chat_id=chat_id, user_id=user_id))
    await schedule.end_those_of(tx, user_id, chat_id)


async def has_left(tx: Tx, chat_id: int, user_id: int) -> bool:
    return bool(await tx.first(group_members.select().filter_by(chat_id=chat_id, user_id=user_id, gone=True)))


async def people_in(tx: Tx, chat_id: int) -> list[int]:
    return [row.user_id for row in await tx.all(group_members.select().filter_by(chat_id=chat_id, gone=False))]
