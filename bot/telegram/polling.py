"""Long polling that confirms an update only once it is stored. The library's own confirms first."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit

import structlog
from telegram import Bot
from telegram.error import Conflict, InvalidToken, TelegramError

from bot.telegram.errors import persist, says
from bot.telegram.incoming import ALLOWED_UPDATES
from bot.telegram.receiver import Receiver

log = structlog.get_logger()

LONG_POLL = 25
WEBHOOK_SET = (
    "a webhook has been set for this TELEGRAM_BOT_TOKEN, and gets its updates: "
    "stop whatever set it and restart this bot, or give each a token of its own"
)
TOKEN_REVOKED = "Telegram no longer accepts TELEGRAM_BOT_TOKEN: copy it again from @BotFather, and restart"


class Poller:
    """Fetches updates for the receiver, and knows why when it cannot."""

    def __init__(self, bot: Bot, receiver: Receiver) -> None:
        self._bot, self._receiver = bot, receiver
        self._trouble: str | None = None

    def trouble(self) -> str | None:
        """Why polling fails, if only the operator can mend it. A second poller does not count: deploys may overlap."""
        return self._trouble

    async def run(self) -> None:
        await persist(self._take_over_from_webhook, pause=0.5, report=self._explain)
        offset = None
        while True:
            updates = await persist(partial(self._poll, offset), pause=0.5, report=self._explain)
            self._trouble = None
            if updates:
                await self._receiver.accept(updates)
            # No offset is kept through a quiet spell: ids restart after an idle week, and it would skip them.
            offset = updates[-1]["update_id"] + 1 if updates else None

    async def _poll(self, offset: int | None) -> Any:
        seconds = 0 if self._trouble else LONG_POLL  # so as to know at once that the trouble is over
        request = {"offset": offset, "timeout": seconds, "allowed_updates": ALLOWED_UPDATES}
        return await self._bot.do_api_request("getUpdates", request, read_timeout=LONG_POLL + 10)

    async def _take_over_from_webhook(self) -> None:
        """Remove the token's webhook, if it has one, so that an installation can go back to polling.

        This is done only at the start, since a webhook that is set later is set on purpose.
        """
        if url := (await self._bot.get_webhook_info()).url:
            log.warning(
                "removing this token's webhook, in order to poll: if another installation uses it, "
                "give this one a token of its own and restart that one",
                host=urlsplit(url).hostname,  # the rest of the address may be a secret
            )
            await self._bot.delete_webhook()

    def _explain(self, error: TelegramError) -> None:
        if isinstance(error, Conflict) and not says(error, "webhook"):
            log.error("another process is polling with this TELEGRAM_BOT_TOKEN: stop one of them")
        elif isinstance(error, Conflict | InvalidToken):
            self._trouble = WEBHOOK_SET if isinstance(error, Conflict) else TOKEN_REVOKED
            log.error(self._trouble)
        else:
            log.warning("polling failed", cause=error.message)
