"""What Telegram's errors mean, and retrying a request. Most errors differ only in their words."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import TypeVar

import structlog
from telegram.error import Forbidden, RetryAfter, TelegramError

from bot.core.retries import retry

log = structlog.get_logger()
T = TypeVar("T")

MESSAGE_GONE = ("message to edit not found", "message can't be edited", "message_id_invalid", "no text in the message")
TOPIC_GONE = ("thread", "topic")
_SHUT_OUT = ("rights", "_forbidden", "chat_restricted", "chat not found", "peer_id_invalid", "deactivated")


class Stuck(Exception):
    """Raised when one request keeps failing, though Telegram answers others."""


def says(error: Exception, *phrases: str) -> bool:
    return any(phrase in str(error).lower() for phrase in phrases)


def shuts_out(error: TelegramError) -> bool:
    """Whether the error means that the bot may not write there: blocked or removed (403), or lacking a right (400)."""
    return isinstance(error, Forbidden) or says(error, *_SHUT_OUT)


async def persist(
    request: Callable[[], Awaitable[T]],
    *,
    tries: int | None = None,
    pause: float = 1,
    give_up: Callable[[TelegramError], bool] = lambda error: False,
    report: Callable[[TelegramError], None] | None = None,
) -> T:
    """Retry a request to Telegram. Being told to wait is no failure, and uses up none of the tries."""
    patient = partial(_within_flood_limits, request)
    return await retry(patient, TelegramError, tries=tries, pause=pause, give_up=give_up, report=report or _warn)


async def _within_flood_limits(request: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await request()
        except RetryAfter as flood:
            await wait_out(flood)


async def wait_out(flood: RetryAfter) -> None:
    wait = flood.retry_after
    seconds = wait.total_seconds() if isinstance(wait, timedelta) else wait
    log.warning("Telegram asked us to wait", seconds=seconds)
    await asyncio.sleep(seconds)


def _warn(error: TelegramError) -> None:
    log.warning("Telegram did not answer", cause=error.message)
