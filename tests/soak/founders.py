"""People who ask in every format, press what they are offered, and sometimes cancel."""

import asyncio
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from bot.store.runs import OPEN
from tests.fakes.telegram import ADA, GROUP
from tests.formats.review.script import EPIC
from tests.soak.model import case_of

USERS = range(ADA, ADA + 20)
COMMANDS = [
    "/council",
    "/council --parallel",
    "/finance",
    "/roundtable --preset=single",
    "/debate",
    "/review --no-confirm --agents @cso,@architect,@qa,@db-sage",
]
AT_ONCE = 30
PATIENCE = 300  # seconds, after which a request is left for the checks to find


@dataclass
class Case:
    number: int
    command: str
    user: int
    chat: int
    thread: int | None
    cancel_after: float | None

    @property
    def name(self):
        return f"case-{self.number}"


class Founders:
    def __init__(self, bot, seed):
        self.cases, self.counts = [], Counter()
        self.cancelled_in = set()  # chats
        self._bot, self._draw, self._whim = bot, random.Random(f"{seed} cases"), random.Random(f"{seed} presses")
        self._statuses, self._pressed = {}, set()

    async def ask(self, number, *, confirming):
        room = asyncio.Semaphore(AT_ONCE)
        async with asyncio.TaskGroup() as group:
            watching = group.create_task(self._keep_watching())
            await asyncio.gather(*[self._pursue(self._new_case(confirming), room) for _ in range(number)])
            watching.cancel()

    async def see_out(self):
        """Wait for the last runs and messages. What never ends is for the checks to name."""
        with suppress(AssertionError):
            await self._bot.settle(PATIENCE)

    def undownloaded(self, case):
        """Telegram withheld the file, and the asker was told to send it again."""
        return f"{case.name}.md could not be downloaded" in self._bot.screen(case.chat)

    def _new_case(self, confirming):
        draw = self._draw
        command, user = draw.choice(COMMANDS), draw.choice(USERS)
        command += " --all=openai/o" if draw.random() < 0.25 and "preset" not in command else ""
        command += " --confirm" if draw.random() < 0.1 and confirming and "confirm" not in command else ""
        # Few go to the group, where Telegram allows only twenty messages a minute.
        chat, thread = (GROUP, draw.choice([None, 7])) if draw.random() < 0.04 else (user, None)
        cancel_after = draw.uniform(0, 8) if draw.random() < 0.08 else None
        self.cases.append(case := Case(len(self.cases) + 1, command, user, chat, thread, cancel_after))
        return case

    async def _pursue(self, case, room):
        async with room:
            place = {"user": case.user, "chat": case.chat, "thread": case.thread}
            file = (f"{case.name}.md", EPIC[1]) if case.command.startswith("/review") else None
            await self._bot.send(f"{case.command} Should we go ahead with {case.name}?", file=file, **place)
            if case.cancel_after is not None:
                await asyncio.sleep(case.cancel_after)
                self.counts["/cancel"] += 1
                self.cancelled_in.add(case.chat)
                await self._bot.send("/cancel", **place)
            deadline = time.monotonic() + PATIENCE
            while time.monotonic() < deadline and not self._ended(case):  # noqa: ASYNC110
                await asyncio.sleep(0.3)

    def _ended(self, case):
        status = self._statuses.get(case.number)
        return status not in OPEN if status else self.undownloaded(case)

    async def _keep_watching(self):
        while True:
            self._statuses = {case_of(run.question): run.status for run in await self._bot.rows("runs")}
            for shown in self._bot.telegram.shown:
                for label in shown.buttons.keys() & {"Resume", "Yes"}:
                    self._press(shown, label)
            await asyncio.sleep(0.5)

    def _press(self, shown, label):
        if (data := shown.buttons[label]) not in self._pressed:
            self._pressed.add(data)
            self.counts[label] += 1
            for _ in range(self._whim.choice([1, 1, 2])):  # a double tap must change nothing
                self._bot.telegram.press(shown, data, shown.chat if shown.chat > 0 else ADA)
