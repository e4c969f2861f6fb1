"""Sends one chat's messages in order, and previews when there is room for them."""

import asyncio
import time
from contextlib import suppress

import structlog
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from bot.core.language import _, speaking
from bot.core.posts import File, literal, paragraphs
from bot.core.previews import Previews
from bot.runs import blocked_chats
from bot.runs.heartbeat import Heartbeat
from bot.store import chats, outbox, supergroups, workers
from bot.store.database import Database
from bot.store.outbox import OutboxEntry
from bot.telegram import wide_tables
from bot.telegram.errors import TOPIC_GONE, Stuck, says, shuts_out
from bot.telegram.pacing import Bucket, Limits
from bot.telegram.previewer import Previewer
from bot.telegram.writer import MessageWriter

log = structlog.get_logger()

ASIDE_SECONDS = 60  # for which a stuck message lets the others by
ASIDE_TIMES = 30


class _Lapsed(Exception):
    """Raised when this process's heartbeat has lapsed for so long that another may have taken over the chat."""


class ChatSender:
    """Delivers one chat's outbox entries and previews, within the chat's rate limit.

    It holds the chat until the allowance has refilled, so that the next worker can start with a full one.
    """

    def __init__(
        self,
        chat_id: int,
        bot: Bot,
        db: Database,
        heartbeat: Heartbeat,
        previews: Previews,
        limits: Limits,
        overall: Bucket,
    ) -> None:
        pace = limits.of_chat(chat_id)
        self._chat_id, self._db, self._heartbeat = chat_id, db, heartbeat
        self._allowance, self._overall = pace.allowance, overall
        self._writer = MessageWriter(bot, self._turn, self._placed)
        self._previewer = Previewer(chat_id, self._writer, db, previews, pace, overall)
        self._woken, self._posted = asyncio.Event(), True
        self._taken_at = time.monotonic()
        self._current: int | None = None
        self._stuck: dict[int, list[float]] = {}  # when each entry was set aside

    def wake(self, *, posted: bool) -> None:
        self._posted |= posted
        if posted or time.monotonic() >= self._previewer.rests_until:
            self._woken.set()

    @property
    def behind(self) -> bool:
        return self._posted

    async def run(self) -> None:
        if not await self._db.transact(workers.take_lane, self._chat_id, self._heartbeat.id):
            self._posted = False
            return
        try:
            await self._serve()
            self._check()
        except _Lapsed:
            # A late request of ours may have landed on top of the new sender's.
            for entry_id in filter(None, {self._current, self._previewer.touched}):
                await self._db.transact(outbox.repaint, entry_id)
            self._posted = False
        finally:
            task = asyncio.current_task()
            if not task or not task.cancelling():
                await self._db.transact(workers.free_lane, self._chat_id, self._heartbeat.id)

    async def _serve(self) -> None:
        while True:
            self._woken.clear()
            if self._posted:
                while entry := await self._next():
                    await self._deliver(entry)
            pause = await self._previewer.refresh()
            self._check()
            if pause is None:
                pause = ASIDE_SECONDS if self._aside() else self._allowance.until(self._allowance.burst)
            if not pause and not self._woken.is_set():
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._woken.wait()

    async def _next(self) -> OutboxEntry | None:
        self._posted = False  # this look sees all that has been posted so far
        return await self._db.look(outbox.next_pending, self._chat_id, self._aside())

    def _aside(self) -> list[int]:
        return [entry_id for entry_id, times in self._stuck.items() if time.monotonic() - times[-1] < ASIDE_SECONDS]

    async def _deliver(self, entry: OutboxEntry) -> None:
        self._current = entry.id
        try:
            if not self._previewer.holds_back(entry):
                await self._writer.deliver(entry)
                await wide_tables.follow_with_pictures(self._db, entry)
        except ChatMigrated as moved:
            await self._db.transact(supergroups.move, self._chat_id, moved.new_chat_id)
            return
        except (BadRequest, Forbidden, Stuck) as error:
            log.warning("a message cannot be delivered", run_id=entry.run_id, chat=self._chat_id, cause=str(error))
            with speaking(await self._db.look(chats.language, self._chat_id)):
                if await self._tries_again(entry, error):
                    return
        self._check()
        await self._db.transact(outbox.delivered, entry)

    async def _tries_again(self, entry: OutboxEntry, error: TelegramError | Stuck) -> bool:
        post = entry.post
        if post and post.file and not entry.message_ids:
            text = paragraphs(post.text, _in_place_of(post.file, error))
            await self._db.transact(outbox.replace, entry, post.model_copy(update={"text": text, "file": None}))
            return True
        if isinstance(error, Stuck):
            times = self._stuck.setdefault(entry.id, [])
            times.append(time.monotonic())
            return len(times) < ASIDE_TIMES
        if post and (shuts_out(error) or says(error, *TOPIC_GONE)):
            await self._db.transact(blocked_chats.refused, entry, topic_only=not shuts_out(error))
        return False

    async def _turn(self) -> None:
        await self._allowance.take()
        await self._overall.take()
        self._check()

    def _check(self) -> None:
        if not self._heartbeat.unbroken_since(self._taken_at):
            raise _Lapsed

    async def _placed(self, entry: OutboxEntry, message_ids: list[int]) -> None:
        await self._db.transact(outbox.placed, entry, message_ids, self._heartbeat.id)


def _in_place_of(file: File, error: TelegramError | Stuck) -> str:
    name = literal(file.name)
    if says(error, "too large", "too big"):
        return _("{name} is too large for Telegram, which takes 50 MB. Ask for a smaller part.", name=name)
    if isinstance(error, Stuck) or not shuts_out(error):
        return _("Telegram would not take {name}. Ask for it again later.", name=name)
    if file.is_picture:
        return _("A chart goes with this, but I may not send pictures here.")
    return _("I may not send files here. Ask an admin to allow them, then ask for {name} again.", name=name)
