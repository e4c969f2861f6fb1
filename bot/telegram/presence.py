"""Asking Telegram whether someone is in a group."""

import asyncio

from telegram import Bot
from telegram.error import Forbidden, TelegramError

from bot.telegram.errors import says
from bot.telegram.incoming import is_present

SECONDS = 3


async def is_in_group(bot: Bot, chat_id: int, user_id: int) -> bool | None:
    """None if Telegram does not say. A bot that has been removed itself can vouch for nobody."""
    try:
        async with asyncio.timeout(SECONDS):
            return is_present(await bot.get_chat_member(chat_id, user_id))
    except Forbidden:
        return False
    except TelegramError as error:
        return False if says(error, "member not found") else None
    except TimeoutError:
        return None
