"""The health check behind /healthz."""

import math
import time
from collections.abc import Callable, Sequence

from bot.store import workers
from bot.store.database import Database
from bot.store.outages import DiskFull

Check = Callable[[], str | None]  # says what is wrong, if anything is
REMEMBERED = 10  # seconds: a full disk may take a small write between two that it refuses


class Health:
    """The answer to /healthz."""

    def __init__(self, db: Database, checks: Sequence[Check]) -> None:
        self._db, self._checks = db, [self._disk, *checks]
        self._full_at = -math.inf
        db.listen(DiskFull, self._note_full)

    async def troubles(self) -> list[str]:
        """List what is wrong, which is nothing when healthy. Waits for as long as the database does not answer."""
        troubles = [trouble for check in self._checks if (trouble := check())]
        if not troubles:
            await self._db.look(workers.alive)
        return troubles

    def _note_full(self, error: DiskFull) -> None:
        self._full_at = time.monotonic()

    def _disk(self) -> str | None:
        return "The database's disk is full." if time.monotonic() - self._full_at < REMEMBERED else None
