"""What Telegram's errors mean. Most differ only in their words."""

import asyncio
from datetime import timedelta

import structlog
from telegram.error import Forbidden, RetryAfter, TelegramError

log = structlog.get_logger()

MESSAGE_GONE = ("message to edit not found", "message can't be edited", "message_id_invalid", "no text in the message")
TOPIC_GONE = ("thread", "topic")
_SHUT_OUT = ("rights", "_forbidden", "chat_restricted", "chat not found", "peer_id_invalid", "deactivated")


class Stuck(Exception):
    """One request keeps failing, though Telegram answers others."""


def says(error: Exception, *phrases: str) -> bool:
    return any(phrase in str(error).lower() for phrase in phrases)


def shuts_out(error: TelegramError) -> bool:
    """Blocked or removed is a 403, but a missing right is a 400."""
    return isinstance(error, Forbidden) or says(error, *_SHUT_OUT)


async def wait_out(flood: RetryAfter) -> None:
    wait = flood.retry_after
    seconds = wait.total_seconds() if isinstance(wait, timedelta) else wait
    log.warning("Telegram asked us to wait", seconds=seconds)
    await asyncio.sleep(seconds)
