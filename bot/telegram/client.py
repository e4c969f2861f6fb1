"""The connection to Telegram."""

import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
import structlog
from telegram import Bot
from telegram.error import BadRequest, InvalidToken, TelegramError
from telegram.request import HTTPXRequest
from telegram.warnings import PTBUserWarning

from bot.config.settings import Settings
from bot.core.errors import SettingsError, UserError
from bot.core.language import N_, _
from bot.routing.incoming import Attachment
from bot.telegram.errors import persist, says

log = structlog.get_logger()

TRIES = 3
DOWNLOAD_TRIES = 5


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Bot]:
    if not settings.telegram_bot_token:
        raise SettingsError(
            f"TELEGRAM_BOT_TOKEN is not set. Get one from @BotFather and put it in {settings.env_file}."
        )
    # We take updates raw, to store them before parsing, and accept both forms of a duration.
    warnings.filterwarnings("ignore", category=PTBUserWarning)
    root = settings.telegram_api_url
    try:
        request = HTTPXRequest(connection_pool_size=32, read_timeout=30, write_timeout=30, pool_timeout=None)
    except (ValueError, httpx.InvalidURL):  # whose words would show the proxy's password
        raise SettingsError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
            "Write it as socks5://host:port or http://host:port."
        ) from None
    bot = Bot(settings.telegram_bot_token.get_secret_value(), f"{root}/bot", f"{root}/file/bot", request)
    try:
        await _sign_in(bot, root)
        yield bot
    finally:
        await bot.shutdown()


async def _sign_in(bot: Bot, root: str) -> None:
    try:
        await persist(bot.initialize, tries=TRIES, give_up=lambda error: isinstance(error, InvalidToken))
    except InvalidToken:
        raise SettingsError("Telegram did not accept TELEGRAM_BOT_TOKEN. Copy it again from @BotFather.") from None
    except TelegramError as error:
        remedy = "Check the network and any proxy, TELEGRAM_API_URL and TELEGRAM_BOT_TOKEN"
        raise SettingsError(f"Cannot reach Telegram at {root}: {error.message}. {remedy}.") from None


@dataclass(frozen=True)
class TelegramDoor:
    """What a handler needs from Telegram."""

    bot: Bot

    def link(self, code: str) -> str:
        return f"https://t.me/{self.bot.username}?start={code}"

    async def fetch(self, attachment: Attachment) -> bytes:
        async def download() -> bytes:
            file = await self.bot.get_file(attachment.ref)
            return bytes(await file.download_as_bytearray())

        try:
            return await persist(download, tries=DOWNLOAD_TRIES, pause=0.5, give_up=_will_not_download)
        except TelegramError as error:
            log.warning("a download failed", cause=error.message)
            if says(error, "too big"):
                words = N_("{name} is over the 20 MB that Telegram hands to a bot. Send a smaller part of it.")
            else:
                words = N_("{name} could not be downloaded from Telegram. Send it again.")
            raise UserError(_(words, name=attachment.name)) from None


def _will_not_download(error: TelegramError) -> bool:
    return says(error, "too big") or (isinstance(error, BadRequest) and not says(error, "temporarily"))
