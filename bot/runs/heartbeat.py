"""This process's heartbeat, which also removes the workers whose own has stopped."""

import asyncio
import secrets
import socket
import time

import structlog

from bot.store import workers
from bot.store.database import Database
from bot.store.outages import DatabaseDown, until_available

log = structlog.get_logger()


class Heartbeat:
    """Tells the other processes that this one is alive, and notices when it could not."""

    def __init__(self, db: Database, timeout: float, *, sends: bool) -> None:
        self.id = f"{socket.gethostname()}-{secrets.token_hex(4)}"
        self.senders = 1
        self.interval = timeout / 6
        self._db, self._timeout, self._sends = db, timeout, sends
        self._last_beat = self._unbroken_from = self._calm_from = 0.0

    def unbroken_since(self, moment: float) -> bool:
        """Whether nobody can have taken this process for dead since that monotonic time."""
        return self._unbroken_from <= moment and not self._lapsed()

    def trouble(self) -> str | None:
        return "The database is taking no writes." if self._lapsed() else None

    def _lapsed(self) -> bool:
        return time.monotonic() - self._last_beat > self._timeout - self.interval

    @until_available
    async def arrive(self, *, alone: bool = False) -> None:
        """Send the first heartbeat. With `alone`, a lock proves every earlier sender dead, so remove them first."""
        if alone:
            async with self._db.write() as tx:
                await workers.bury_senders(tx)
        await self.beat()

    async def keep_beating(self) -> None:
        while True:
            await asyncio.sleep(self.interval)
            try:
                await self.beat()
            except DatabaseDown as error:
                log.warning("missed a heartbeat", cause=str(error))
                # The others could not beat either: give them time before judging their silence.
                self._calm_from = time.monotonic() + self._timeout

    async def leave(self) -> None:
        async with self._db.write() as tx:
            await workers.leave(tx, self.id)

    async def beat(self) -> None:
        started = time.monotonic()
        async with self._db.write() as tx:
            buried = not await workers.is_alive(tx, self.id)  # our own clock stands still while a laptop sleeps
            await workers.beat(tx, self.id, sends=self._sends)
            if started >= self._calm_from:
                await workers.bury_silent(tx, self._timeout)
            senders = await workers.senders(tx)
        if buried or self._lapsed():
            self._unbroken_from = time.monotonic()
        self._last_beat, self.senders = started, max(1, senders)
