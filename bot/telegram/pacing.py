"""Staying under Telegram's flood limits. The rates are published; the bursts are a cautious guess."""

import asyncio
import time
from dataclasses import dataclass, field


@dataclass
class Bucket:
    burst: float
    per_second: float
    _used: float = 0
    _at: float = field(default_factory=time.monotonic)

    @property
    def spare(self) -> float:
        now = time.monotonic()
        self._used, self._at = max(0, self._used - (now - self._at) * self.per_second), now
        return self.burst - self._used

    def until(self, spare: float) -> float:
        """Seconds until that much is spare."""
        return max(0, (min(spare, self.burst) - self.spare) / self.per_second)

    async def take(self) -> None:
        """First come, first served."""
        wait = max(0, (1 - self.spare) / self.per_second)
        self._used += 1
        await asyncio.sleep(wait)


@dataclass(frozen=True)
class Limits:
    """Each a burst and a rate per second."""

    private: tuple[float, float] = (8, 1)
    group: tuple[float, float] = (17, 1 / 3)
    overall: tuple[float, float] = (30, 30)
    preview_gap: float = 1

    def of_chat(self, chat_id: int) -> Bucket:
        return Bucket(*(self.private if chat_id > 0 else self.group))
