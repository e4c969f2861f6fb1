"""Whether someone is still in a Telegram group. Whoever has left has no way into it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.store import groups
from bot.store.database import Tx


async def _nobody_to_ask(chat_id: int, user_id: int) -> bool | None:
    return None


@dataclass
class Presence:
    """Checks membership of a group by asking Telegram, which does not announce every departure.

    When Telegram gives no answer, the departures that it has announced count.
    """

    ask: Callable[[int, int], Awaitable[bool | None]] = _nobody_to_ask  # set once the bot has connected

    async def has(self, tx: Tx, chat_id: int, user_id: int) -> bool:
        """Whether the user is in the chat; always true of a private one. It may take seconds, so pass a read `tx`."""
        if chat_id >= 0:
            return True
        present = await self.ask(chat_id, user_id)
        return not await groups.has_left(tx, chat_id, user_id) if present is None else present
