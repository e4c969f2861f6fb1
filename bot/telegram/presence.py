"""Asking Telegram whether someone is in a group."""

import asyncio

from telegram import Bot
from telegram.error import Forbidden, TelegramError

from bot.telegram.errors import says
from bot.telegram.incoming import is_present

SECONDS = 3


async def is_in_group(bot: Bot, chat_id: int, user_id: int) -> bool | None:
    """Whether a user is in a group, or None if Telegram does not say. False if the bot itself has been removed."""
    try:
        async with asyncio.timeout(SECONDS):
            return is_present(await bot.get_chat_member(chat_id, user_id))
    except Forbidden:
        return False
    except TelegramError as error:
        return False if says(error, "member not found") else None
    except TimeoutError:
        return None
