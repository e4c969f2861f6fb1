"""Sends one chat's messages in order, and previews when there is room for them."""

import asyncio
import time
from contextlib import suppress

import structlog
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.core.previews import Previews
from bot.runs.heartbeat import Heartbeat
from bot.store import outbox, supergroups, workers
from bot.store.database import Database
from bot.store.outbox import Entry
from bot.telegram.pacing import Bucket, Limits
from bot.telegram.render import render
from bot.telegram.writer import MessageWriter, wait_out

log = structlog.get_logger()


class _Lapsed(Exception):
    """This process was silent for so long that another may have the chat."""


class ChatSender:
    """One worker has a chat until its bucket is full again, so the next can start with a full one."""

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
        self._chat_id, self._db, self._heartbeat, self._previews = chat_id, db, heartbeat, previews
        self._bucket, self._overall, self._gap = limits.of_chat(chat_id), overall, limits.preview_gap
        self._writer = MessageWriter(bot, self._turn, self._placed)
        self._woken, self._posted = asyncio.Event(), True
        self._taken_at = time.monotonic()
        self._shown: dict[int, tuple[float, str]] = {}  # each preview's time and text
        self._current: int | None = None

    def wake(self, *, posted: bool) -> None:
        self._posted |= posted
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
            if self._current:  # a late request of ours may have landed on top of the new sender's
                await self._db.transact(outbox.repaint, self._current)
            self._posted = False
        finally:
            if not (task := asyncio.current_task()) or not task.cancelling():
                await self._db.transact(workers.free_lane, self._chat_id, self._heartbeat.id)

    async def _serve(self) -> None:
        while True:
            self._woken.clear()
            if self._posted:
                self._posted = False
                while entry := await self._db.look(outbox.next_pending, self._chat_id):
                    await self._deliver(entry)
            pause = (
                await self._preview() if self._previews.of(self._chat_id) else self._bucket.until(self._bucket.burst)
            )
            if not pause and not self._woken.is_set():
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._woken.wait()

    async def _deliver(self, entry: Entry) -> None:
        self._current = entry.id
        try:
            await self._writer.deliver(entry)
        except ChatMigrated as moved:
            await self._db.transact(supergroups.move, self._chat_id, moved.new_chat_id)
            return
        except (BadRequest, Forbidden) as error:  # blocked or removed: the audit table still has every answer
            log.warning("a message cannot be delivered", run_id=entry.run_id, chat=self._chat_id, cause=error.message)
        self._check()
        await self._db.transact(outbox.delivered, entry)

    async def _preview(self) -> float:
        """Refresh the stalest preview, if that delays no real message. Returns when to look again."""
        previews = self._previews.of(self._chat_id)
        reserve = max(self._bucket.burst / 2, len(previews) + 1) if self._shown else 1
        next_at = max((at for at, _ in self._shown.values()), default=0) + self._gap
        waits = (self._bucket.until(reserve), self._overall.until(self._overall.burst / 2), next_at - time.monotonic())
        if (wait := max(waits)) > 0:
            return wait
        for entry_id in sorted(previews, key=lambda each: self._shown.get(each, (0, ""))[0]):
            part = render(previews[entry_id]())[0]
            if part != self._shown.get(entry_id, (0, ""))[1]:
                self._shown[entry_id] = time.monotonic(), part
                await self._show(entry_id, part)
                break
        return self._gap

    async def _show(self, entry_id: int, part: str) -> None:
        entry = await self._db.look(outbox.get, entry_id)
        if entry and entry.post and entry.post.draft and entry.message_ids and not entry.pending:
            self._current = entry_id
            try:
                await self._writer.preview(entry, part)
            except RetryAfter as flood:
                await wait_out(flood)
            except TelegramError as error:
                log.debug("a preview was dropped", cause=error.message)
            self._check()

    async def _turn(self) -> None:
        await self._bucket.take()
        await self._overall.take()
        self._check()

    def _check(self) -> None:
        if not self._heartbeat.unbroken_since(self._taken_at):
            raise _Lapsed

    async def _placed(self, entry: Entry, message_ids: list[int]) -> None:
        await self._db.transact(outbox.placed, entry, message_ids, self._heartbeat.id)
