"""Long polling that confirms an update only once it is stored. The library's own confirms first."""

import asyncio

import structlog
from telegram import Bot
from telegram.error import Conflict, RetryAfter, TelegramError

from bot.telegram.incoming import ALLOWED_UPDATES
from bot.telegram.receiver import Receiver
from bot.telegram.writer import wait_out

log = structlog.get_logger()

LONG_POLL = 25


async def poll(bot: Bot, receiver: Receiver) -> None:
    offset, failures, hooked = None, 0, True
    while True:
        try:
            if hooked:
                hooked = not await bot.delete_webhook()
            request = {"offset": offset, "timeout": LONG_POLL, "allowed_updates": ALLOWED_UPDATES}
            updates = await bot.do_api_request("getUpdates", request, read_timeout=LONG_POLL + 10)
        except RetryAfter as flood:
            await wait_out(flood)
        except TelegramError as error:
            if isinstance(error, Conflict):
                log.error("another process is polling with this TELEGRAM_BOT_TOKEN: stop one of them")
            else:
                log.warning("polling failed", cause=error.message)
            failures += 1
            await asyncio.sleep(min(0.25 * 2 ** min(failures, 10), 30))
        else:
            if updates:
                await receiver.accept(updates)
            # No offset is kept through a quiet spell: ids restart after an idle week, and it would skip them.
            offset, failures = updates[-1]["update_id"] + 1 if updates else None, 0
