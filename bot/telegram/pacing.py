"""Staying under Telegram's flood limits. The rates are published; the bursts are a cautious guess."""

import asyncio
import math
import time
from collections import deque
from dataclasses import dataclass, field


@dataclass
class Bucket:
    """A rate limiter that allows a steady rate, with room for a burst."""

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
        """Use up one request, sleeping until the rate allows it. Callers are served in the order they came."""
        wait = max(0, (1 - self.spare) / self.per_second)
        self._used += 1
        await asyncio.sleep(wait)


class Window:
    """At most `burst` requests in any stretch of so many seconds. A bucket would let its refill through as well."""

    def __init__(self, burst: int, seconds: float) -> None:
        self.burst, self._seconds = burst, seconds
        self._times = deque([-math.inf] * burst, maxlen=burst)

    def until(self, spare: float) -> float:
        """Seconds until that much is spare."""
        last_to_lapse = self._times[min(math.ceil(spare), self.burst) - 1]
        return max(0, last_to_lapse + self._seconds - time.monotonic())

    async def take(self) -> None:
        await asyncio.sleep(self.until(1))
        self._times.append(time.monotonic())


@dataclass(frozen=True)
class Pace:
    """How fast one chat may be written to."""

    allowance: Bucket | Window
    reserve: float  # of the allowance, which previews leave to real messages
    preview_gap: float


@dataclass(frozen=True)
class Limits:
    """Telegram's rates and delays, which tests shorten."""

    private: tuple[float, float] = (8, 1)  # a burst, and a rate per second
    group: tuple[int, float] = (20, 61)  # requests, in so many seconds: one more than Telegram's, for the way there
    overall: tuple[float, float] = (30, 30)
    preview_gap: float = 1
    group_preview_gap: float = 8
    lull: float = 0.25  # seconds between a comment and the forwards that follow it
    head_start: float = 0.1  # seconds, at most, for which one request keeps the next waiting
    upgrade_lag: float = 2  # seconds between the updates that tell of a group's upgrade

    def of_chat(self, chat_id: int) -> Pace:
        if chat_id > 0:
            return Pace(Bucket(*self.private), self.private[0] / 2, self.preview_gap)
        # A whole council takes 14 requests.
        return Pace(Window(*self.group), self.group[0] * 3 / 4, self.group_preview_gap)
