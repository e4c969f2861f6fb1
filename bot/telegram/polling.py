"""Long polling that confirms an update only once it is stored. The library's own confirms first."""

import asyncio
from urllib.parse import urlsplit

import structlog
from telegram import Bot
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from bot.telegram.errors import says, wait_out
from bot.telegram.incoming import ALLOWED_UPDATES
from bot.telegram.receiver import Receiver

log = structlog.get_logger()

LONG_POLL = 25


async def poll(bot: Bot, receiver: Receiver) -> None:
    offset, failures, started = None, 0, False
    while True:
        try:
            if not started:
                await _take_over_from_webhook(bot)
                started = True
            request = {"offset": offset, "timeout": LONG_POLL, "allowed_updates": ALLOWED_UPDATES}
            updates = await bot.do_api_request("getUpdates", request, read_timeout=LONG_POLL + 10)
        except RetryAfter as flood:
            await wait_out(flood)
        except TelegramError as error:
            _explain(error)
            failures += 1
            await asyncio.sleep(min(0.25 * 2 ** min(failures, 10), 30))
        else:
            if updates:
                await receiver.accept(updates)
            # No offset is kept through a quiet spell: ids restart after an idle week, and it would skip them.
            offset = updates[-1]["update_id"] + 1 if updates else None
            failures = 0


async def _take_over_from_webhook(bot: Bot) -> None:
    """Only at the start, which is how an installation goes back to polling. One set later is someone's on purpose."""
    if url := (await bot.get_webhook_info()).url:
        log.warning(
            "removing this token's webhook, in order to poll: if another installation uses it, "
            "give this one a token of its own and restart that one",
            host=urlsplit(url).hostname,  # the rest of the address may be a secret
        )
        await bot.delete_webhook()


def _explain(error: TelegramError) -> None:
    if isinstance(error, Conflict) and says(error, "webhook"):
        log.error(
            "a webhook has been set for this TELEGRAM_BOT_TOKEN, and gets its updates: "
            "stop whatever set it and restart this bot, or give each a token of its own"
        )
    elif isinstance(error, Conflict):
        log.error("another process is polling with this TELEGRAM_BOT_TOKEN: stop one of them")
    elif isinstance(error, InvalidToken):
        log.error("Telegram no longer accepts TELEGRAM_BOT_TOKEN: copy it again from @BotFather, and restart")
    else:
        log.warning("polling failed", cause=error.message)
