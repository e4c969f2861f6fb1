"""Receiving by webhook. An update is acknowledged only once it is stored."""

import json
import re
import secrets
from dataclasses import dataclass, field
from functools import partial
from typing import Self
from urllib.parse import unquote, urlsplit

import structlog
from telegram import Bot
from telegram.error import BadRequest

from bot.config.settings import Settings
from bot.core.errors import SettingsError
from bot.store.inbox import Update
from bot.telegram.errors import persist
from bot.telegram.incoming import ALLOWED_UPDATES

log = structlog.get_logger()


@dataclass(frozen=True)
class Webhook:
    """Where Telegram posts updates, and the secret that it proves itself with."""

    url: str
    secret: str = field(repr=False)

    @classmethod
    def of(cls, settings: Settings) -> Self | None:
        """The webhook that the settings describe, or None when the bot polls."""
        if not settings.council_webhook_url:
            return None
        secret = settings.council_webhook_secret.get_secret_value() if settings.council_webhook_secret else ""
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret):
            raise SettingsError(
                "A webhook needs COUNCIL_WEBHOOK_SECRET, or anyone could write to the bot as anyone. "
                "Set it to at most 256 letters, digits, - and _, such as the output of: openssl rand -hex 32"
            )
        return cls(settings.council_webhook_url, secret)

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    def admits(self, secret: str) -> bool:
        return secrets.compare_digest(secret.encode(), self.secret.encode())

    async def register(self, bot: Bot) -> None:
        # One connection keeps the parts of a long paste, or of an album, in order.
        request = partial(
            bot.set_webhook, self.url, secret_token=self.secret, allowed_updates=ALLOWED_UPDATES, max_connections=1
        )
        try:
            await persist(request, give_up=lambda error: isinstance(error, BadRequest))
        except BadRequest as error:
            remedy = "Give a public https:// address on port 443, 80, 88 or 8443."
            raise SettingsError(f"Telegram refused COUNCIL_WEBHOOK_URL: {error.message}. {remedy}") from None


def update_in(body: bytes) -> Update | None:
    """Parse a request's body as an update. Returns None for anything that the inbox could not store."""
    try:
        update = json.loads(body)
        json.dumps(update, allow_nan=False)
    except (ValueError, RecursionError):
        return None
    number = update.get("update_id") if isinstance(update, dict) else None
    return update if type(number) is int and 0 <= number < 2**63 and _shallow(update, 32) else None


def _shallow(value: object, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels > 0 and all(_shallow(each, levels - 1) for each in inner)
