"""Empties the outbox, with a lane for each chat that has something to say."""

import asyncio
import contextvars

import structlog
from telegram import Bot

from bot.core.posts import LOCAL_CHATS
from bot.core.previews import Previews
from bot.runs.heartbeat import Heartbeat
from bot.store import outbox
from bot.store.database import Database
from bot.store.outbox import Posted
from bot.telegram.chat_sender import ChatSender
from bot.telegram.pacing import Bucket, Limits

log = structlog.get_logger()

SCAN_SECONDS = 1  # for what other processes post; our own posts wake a lane at once


class Sender:
    """Starts a sender for each chat that needs one, and shares the overall limit among them."""

    def __init__(self, bot: Bot, db: Database, heartbeat: Heartbeat, previews: Previews, limits: Limits) -> None:
        self._bot, self._db, self._heartbeat, self._previews, self._limits = bot, db, heartbeat, previews, limits
        self._overall = Bucket(*limits.overall)
        self._lanes: dict[int, ChatSender] = {}
        self._resting: set[int] = set()  # lanes that just ended, which a preview does not reopen before the next scan
        self._group: asyncio.TaskGroup | None = None

    async def run(self) -> None:
        self._db.listen(Posted, lambda posted: self._wake(posted.chat_id, posted=True))
        self._previews.listener = lambda chat_id: self._wake(chat_id, posted=False)
        async with asyncio.TaskGroup() as self._group:
            try:
                while True:
                    # Telegram's overall limit is for the bot, so the workers divide it.
                    burst, rate = self._limits.overall
                    share = self._heartbeat.senders
                    self._overall.burst, self._overall.per_second = max(1, burst / share), rate / share
                    self._resting.clear()
                    for chat_id in await self._db.look(outbox.waiting_chats):
                        self._wake(chat_id, posted=True)
                    await asyncio.sleep(SCAN_SECONDS)
            finally:
                self._group = None

    async def flush(self) -> None:
        while self._lanes.keys() & set(await self._db.look(outbox.waiting_chats)):  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    def _wake(self, chat_id: int, *, posted: bool) -> None:
        if lane := self._lanes.get(chat_id):
            lane.wake(posted=posted)
        elif self._group and chat_id not in LOCAL_CHATS and (posted or chat_id not in self._resting):
            lane = ChatSender(
                chat_id, self._bot, self._db, self._heartbeat, self._previews, self._limits, self._overall
            )
            self._lanes[chat_id] = lane
            # A lane serves every run of its chat, so its log must not carry the id of the one that woke it.
            self._group.create_task(self._drive(chat_id, lane), context=contextvars.Context())

    async def _drive(self, chat_id: int, lane: ChatSender) -> None:
        try:
            await lane.run()
        except Exception:  # the next scan starts it again
            log.exception("a lane failed", chat=chat_id)
            await asyncio.sleep(10 * SCAN_SECONDS)
        finally:
            del self._lanes[chat_id]
            self._resting.add(chat_id)
        if lane.behind:
            self._wake(chat_id, posted=True)
