"""One person's updates in one place, gathered into requests and taken in order."""

import asyncio
from collections import deque
from contextlib import suppress

from telegram import Update

from bot.telegram.parts import continues, seconds_to_wait


class UpdateQueue:
    """The updates of one speaker that wait for their turn."""

    def __init__(self, lull: float) -> None:
        self._lull = lull
        self._waiting: deque[Update] = deque()
        self._cancels: set[int] = set()
        self._arrived = asyncio.Event()

    def __bool__(self) -> bool:
        return bool(self._waiting)

    @property
    def cancelling(self) -> bool:
        """Whether a /cancel is waiting."""
        return bool(self._cancels)

    def add(self, update: Update, *, cancels: bool) -> None:
        self._waiting.append(update)
        if cancels:
            self._cancels.add(update.update_id)
        self._arrived.set()

    async def next_request(self) -> list[Update]:
        first = self._waiting.popleft()
        if first.update_id in self._cancels or not first.message:
            self._cancels.discard(first.update_id)
            return [first]
        updates, parts = [first], [first.message]
        while later := await self._peek(seconds_to_wait(parts[-1], self._lull)):
            if later.update_id in self._cancels or not later.message or not continues(parts, later.message):
                break
            updates.append(self._waiting.popleft())
            parts.append(later.message)
        return updates

    async def _peek(self, seconds: float) -> Update | None:
        if not self._waiting:
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), seconds)
        return self._waiting[0] if self._waiting else None
