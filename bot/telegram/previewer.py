"""Shows a chat what is still being written, when that delays no real message."""

import math
import time

import structlog
from telegram.error import RetryAfter, TelegramError

from bot.core.previews import Previews
from bot.store import outbox
from bot.store.database import Database
from bot.store.outbox import OutboxEntry
from bot.telegram.errors import Stuck, wait_out
from bot.telegram.pacing import Bucket, Pace
from bot.telegram.render import render
from bot.telegram.writer import MessageWriter

log = structlog.get_logger()

TYPING_LASTS = 4.5  # seconds
WORTH_RINGING = 60  # characters of an answer


class Previewer:
    """Edits drafts as their words come. A draft that rings shows only as "typing" until it has some."""

    def __init__(
        self, chat_id: int, writer: MessageWriter, db: Database, previews: Previews, pace: Pace, overall: Bucket
    ) -> None:
        self._chat_id, self._writer, self._db, self._previews = chat_id, writer, db, previews
        self._pace, self._overall = pace, overall
        self._shown: dict[int, tuple[float, str]] = {}  # each preview's time and text
        self._held: dict[int, OutboxEntry] = {}
        self._typed_at = -math.inf
        self.touched: int | None = None  # the entry of the latest request
        self.rests_until = -math.inf  # new words change nothing before then

    def holds_back(self, entry: OutboxEntry) -> bool:
        """Hold back an unsent draft that rings, until it has words, and return whether the entry is held.

        A phone's notification shows what a message says as it is sent, and an edit makes no sound.
        """
        self._held.pop(entry.id, None)
        if entry.post and entry.post.draft and entry.post.ring and not entry.message_ids:
            self._held[entry.id] = entry
        return entry.id in self._held

    async def refresh(self) -> float | None:
        """Update one preview, and "typing". Returns the seconds until the next look, or None if nothing is written."""
        try:
            if self._held:
                await self._show_typing()
            if self._previews.of(self._chat_id):
                return await self._refresh_stalest()
        except RetryAfter as flood:
            await wait_out(flood)
        except (TelegramError, Stuck) as error:
            log.debug("a preview was dropped", cause=str(error))
        return TYPING_LASTS if self._held or self._previews.of(self._chat_id) else None

    async def _show_typing(self) -> None:
        if time.monotonic() - self._typed_at < TYPING_LASTS:
            return
        self._typed_at = time.monotonic()
        entry_id = next(iter(self._held))
        if entry := await self._draft(entry_id):
            await self._writer.show_typing(entry)
        else:
            del self._held[entry_id]

    async def _refresh_stalest(self) -> float:
        previews, gap = dict(self._previews.of(self._chat_id)), self._pace.preview_gap
        reserve = max(self._pace.reserve, len(previews) + 1) if self._shown else 1
        next_at = max((at for at, text in self._shown.values()), default=-math.inf) + gap
        room = self._pace.allowance.until(reserve), self._overall.until(self._overall.burst / 2)
        wait = min(max(*room, next_at - time.monotonic(), gap if self._db.crowded else 0), TYPING_LASTS)
        if wait > 0:
            self.rests_until = time.monotonic() + wait
            return wait
        for entry_id in sorted(previews, key=lambda each: self._shown.get(each, (0, ""))[0]):
            if await self._show(entry_id, previews[entry_id]()):
                break
        return min(gap, TYPING_LASTS)

    async def _show(self, entry_id: int, markdown: str) -> bool:
        """Show a draft's latest text. Returns False if there was nothing new to show."""
        held = self._held.get(entry_id)
        if held and held.post and len(markdown) < len(held.post.text) + WORTH_RINGING:
            return False
        part = render(markdown)[0]
        if part == self._shown.get(entry_id, (0, ""))[1]:
            return False
        self._shown[entry_id] = time.monotonic(), part
        entry = await self._draft(entry_id)
        if entry and not entry.pending:
            self.touched = entry_id
            if entry.message_ids:
                await self._writer.preview(entry, part)
            elif self._held.pop(entry_id, None):
                await self._writer.begin(entry, markdown)
        return True

    async def _draft(self, entry_id: int) -> OutboxEntry | None:
        """The entry, if it is still a draft of this chat."""
        entry = await self._db.look(outbox.get, entry_id)
        return entry if entry and entry.post and entry.post.draft and entry.place.chat == self._chat_id else None
