"""Retries for what is not billed. A model call is retried by its turn, which pays for each attempt."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

T = TypeVar("T")
E = TypeVar("E", bound=Exception)


async def retry(
    work: Callable[[], Awaitable[T]],
    on: type[E],
    *,
    tries: int | None = None,
    pause: float = 1,
    longest_pause: float = 30,
    give_up: Callable[[E], bool] = lambda error: False,
    report: Callable[[E], None] = lambda error: None,
) -> T:
    """Call `work` until it succeeds, doubling the pause each time. Raises its last error on giving up.

    `report` hears of a failure only if it differs from the one before, so a long outage is one line in the log.
    """
    attempt, reported = 0, None
    while True:
        attempt += 1
        try:
            return await work()
        except on as error:
            if attempt == tries or give_up(error):
                raise
            if str(error) != reported:
                reported = str(error)
                report(error)
        await asyncio.sleep(pause)
        pause = min(pause * 2, longest_pause)
