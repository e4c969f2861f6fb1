"""Who has used the bot in which group, since Telegram does not tell a bot what groups a person is in."""

from collections.abc import Sequence

from bot.store.database import Row, Tx
from bot.store.schema import group_members


async def note(tx: Tx, chat_id: int, user_id: int, title: str) -> None:
    await tx.put(group_members, chat_id=chat_id, user_id=user_id, title=title)


async def of(tx: Tx, user_id: int) -> Sequence[Row]:
    return await tx.all(group_members.select().filter_by(user_id=user_id).order_by(group_members.c.title))
