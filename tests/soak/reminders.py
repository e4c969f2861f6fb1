"""Reminders that are set while the faults strike, each of which must ring once."""

import asyncio
import itertools
import random
import time

from tests.soak.founders import PATIENCE

EVERY = 4  # seconds, on average
USERS = range(9001, 9005)  # with chats of their own, where no /cancel overtakes a message


class Reminders:
    """Sets them, and waits for the last to ring."""

    def __init__(self, bot, seed):
        self.set = {}  # each one's words, and its chat
        self._bot, self._draw, self._numbers = bot, random.Random(f"{seed} reminders"), itertools.count(1)

    async def keep_setting(self):
        for user in itertools.cycle(USERS):
            # The mark is past the first words, which a notification may repeat.
            words = f"Call the bank about the loan, as reminder-{next(self._numbers)}-mark"
            self.set[words] = user
            await self._bot.send(f"/remind in {self._draw.randint(1, 2)} minutes {words}", user=user)
            await asyncio.sleep(self._draw.uniform(0, 2 * EVERY))

    def rings(self, words):
        return [shown for shown in self._bot.messages(self.set[words]) if f"⏰ Reminder\n{words}" in shown.text]

    async def see_out(self):
        """What never rings is for the checks to name."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not all(map(self.rings, self.set)):  # noqa: ASYNC110
            await asyncio.sleep(1)
