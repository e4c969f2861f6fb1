"""Lets a stopping process finish the turns under way without starting more."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Drain:
    """Counts the rounds under way, and holds back new ones once it is closed."""

    def __init__(self) -> None:
        self._closed, self._speakers = False, 0
        self._silent = asyncio.Event()
        self._silent.set()

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        if self._closed:
            await asyncio.Future()  # the next process goes on from here
        self._speakers += 1
        self._silent.clear()
        try:
            yield
        finally:
            self._speakers -= 1
            if not self._speakers:
                self._silent.set()

    async def close(self) -> None:
        self._closed = True
        await self._silent.wait()
