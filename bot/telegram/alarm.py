"""Warns the owners that the database's disk is full. It bypasses the outbox, since nothing can be stored."""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from telegram import Bot
from telegram.error import TelegramError

from bot.core.language import N_, _, speaking
from bot.store import chats, members
from bot.store.database import Database
from bot.store.outages import DiskFull

QUIET = 6 * 3600  # seconds between two alarms
FULL = N_(
    "⚠️ My database's disk is full, so I have paused. Nothing is lost. "
    "Free some space on the server, and I will go on by myself."
)


async def warn_of_full_disk(bot: Bot, db: Database, named_owners: Collection[int]) -> None:
    full = asyncio.Event()
    db.listen(DiskFull, lambda error: full.set())
    while await full.wait():
        invited = {member.user_id for member in await db.look(members.everyone) if member.owner}
        for owner in invited.union(named_owners):
            language = await db.look(chats.language, owner)
            with speaking(language), suppress(TelegramError):  # they may never have opened a chat with the bot
                await bot.send_message(owner, _(FULL))
        await asyncio.sleep(QUIET)
        full.clear()
