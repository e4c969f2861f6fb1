"""The command menu, in each language, and the private chats' button that opens either it or the dashboard."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import structlog
from telegram import Bot, BotCommandScopeChat, MenuButton, MenuButtonDefault, MenuButtonWebApp, WebAppInfo
from telegram.error import TelegramError

from bot.core.language import ENGLISH, LANGUAGES, _, first_known, known, speaking
from bot.core.text import shorten
from bot.routing.event import Services
from bot.store import chats
from bot.store.chats import LanguageChosen
from bot.store.outages import DatabaseDown
from bot.telegram.errors import persist

log = structlog.get_logger()

TRIES = 3
MENU = ("council", "decide", "finance", "review", "company", "numbers", "board", "decisions", "help")


async def keep_menus(bot: Bot, services: Services) -> None:
    """Set the command menu for each language, then update a chat's own menu whenever it chooses a language.

    Telegram shows a person the menu of their app's language, unless their chat has one of its own.
    """
    chosen: asyncio.Queue[LanguageChosen] = asyncio.Queue()
    services.db.listen(LanguageChosen, chosen.put_nowait)
    default = services.config.defaults.language
    for code in LANGUAGES:
        menu = _menu(services, first_known(default, code))
        await _try(partial(bot.set_my_commands, menu, language_code=None if code == ENGLISH else code))
    with speaking(first_known(default)):
        await set_menu_button(bot, services.settings.mini_app_url)
    with suppress(DatabaseDown):  # a chat's own menu may be an earlier release's
        for choice in await services.db.look(chats.languages_chosen):
            chosen.put_nowait(choice)

    while choice := await chosen.get():
        scope = BotCommandScopeChat(choice.chat_id)
        if language := known(choice.language):
            await _try(partial(bot.set_my_commands, _menu(services, language), scope))
        else:
            await _try(partial(bot.delete_my_commands, scope))


async def set_menu_button(bot: Bot, mini_app_url: str | None) -> None:
    key: MenuButton = MenuButtonDefault()
    if mini_app_url:
        key = MenuButtonWebApp(_("Dashboard"), WebAppInfo(mini_app_url))
    await _try(partial(bot.set_chat_menu_button, menu_button=key))


def _menu(services: Services, language: str) -> list[tuple[str, str]]:
    """The few commands that a founder needs at hand. /help lists them all."""
    with speaking(language):
        return [(name, shorten(services.routes.commands[name].about, 256)) for name in MENU]


async def _try(request: Callable[[], Awaitable[object]]) -> None:
    try:
        await persist(request, tries=TRIES)
    except TelegramError as error:
        log.warning("could not set the command menu", cause=error.message)
