"""People who ask in every format, press what they are offered, and sometimes cancel, upgrade or remove."""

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
    "/decide",
    "/roundtable --preset=single",
    "/debate",
    "/review --no-confirm --agents @cso,@architect,@qa,@db-sage",
]
FATES = {3: "removed", 8: "upgraded"}  # of the groups that these of every 16 cases are asked in
SCHEDULED = 12  # this one of every 16 is asked a minute later, by the schedule
OFFERED = {"Resume", "Yes", "Ask Serhii", "Leave it open"}
MOST_TICKETS = 6  # a run is resumed no further, since one that the budget stops would fail for ever
AT_ONCE = 30
PATIENCE = 300  # seconds, after which a request is left for the checks to find


@dataclass
class Case:
    """One request. With no command it is plain text, which goes on a conversation or gets the offer."""

    number: int
    command: str
    user: int
    chat: int
    thread: int | None
    cancel_after: float | None = None
    fate: str | None = None  # what befalls its group, which is its alone, while it runs
    message_id: int = 0
    removal_handled: float | None = None  # when

    @property
    def name(self):
        return f"case-{self.number}"

    @property
    def supergroup(self):
        return GROUP + self.chat


class Founders:
    """Sends the requests, and follows each to its end."""

    def __init__(self, bot, seed):
        self.cases, self.counts = [], Counter()
        self.cancelled_in = set()  # chats
        self._bot, self._draw, self._whim = bot, random.Random(f"{seed} cases"), random.Random(f"{seed} presses")
        self._statuses, self._handled, self._pressed, self._gave_up = {}, set(), set(), set()

    async def ask(self, number, *, confirming):
        room = asyncio.Semaphore(AT_ONCE)
        async with asyncio.TaskGroup() as group:
            watching = group.create_task(self._keep_watching())
            for _ in range(number):
                self.cases.append(self._new_case(confirming))
            await asyncio.gather(*[self._pursue(case, room) for case in self.cases[len(self.cases) - number :]])
            watching.cancel()

    async def see_out(self):
        """Wait for the last runs and messages. What never ends is for the checks to name."""
        with suppress(AssertionError):
            await self._bot.settle(PATIENCE)

    def undownloaded(self, case):
        """Telegram withheld the file, and the asker was told to send it again."""
        return f"{case.name}.md could not be downloaded" in self._bot.screen(case.chat)

    def withdrawals(self, case):
        """The ids of later messages that say a /cancel overtook a request in its chat."""
        later = (shown for shown in self._bot.messages(case.chat) if shown.id > case.message_id)
        return {shown.id for shown in later if "I stopped reading" in shown.text}

    def _new_case(self, confirming):
        draw = self._draw
        number, command, user = len(self.cases) + 1, draw.choice(COMMANDS), draw.choice(USERS)
        fate = FATES.get(number % 16)
        if number % 10 == 0 and not fate:
            return Case(number, "", user, user, None)
        if number % 16 == SCHEDULED:
            return Case(number, f"/remind in 1 minute {draw.choice(COMMANDS[:3])}", user, user, None)
        command += " --all=openai/o" if draw.random() < 0.25 and "preset" not in command else ""
        command += " --confirm" if draw.random() < 0.1 and confirming and "confirm" not in command else ""
        if fate:
            return Case(number, command, user, -number, None, fate=fate)
        # Few go to the group, where Telegram allows only twenty messages a minute.
        chat, thread = (GROUP, draw.choice([None, 7])) if draw.random() < 0.04 else (user, None)
        cancel_after = draw.uniform(0, 8) if draw.random() < 0.08 else None
        return Case(number, command, user, chat, thread, cancel_after)

    async def _pursue(self, case, room):
        async with room:
            place = {"user": case.user, "chat": case.chat, "thread": case.thread}
            file = (f"{case.name}.md", EPIC[1]) if case.command.startswith("/review") else None
            text = f"{case.command} Should we go ahead with {case.name}?".strip()
            case.message_id = (await self._bot.send(text, file=file, **place))["message_id"]
            if case.cancel_after is not None:
                await asyncio.sleep(case.cancel_after)
                self.counts["/cancel"] += 1
                self.cancelled_in.add(case.chat)
                await self._bot.send("/cancel", **place)
            if case.fate:
                await _patiently(lambda: case.number in self._statuses or self._ended(case))
                await asyncio.sleep(self._whim.uniform(0, 6))
                await (self._remove(case) if case.fate == "removed" else self._upgrade(case))
            await _patiently(lambda: self._ended(case))

    async def _remove(self, case):
        self._bot.telegram.set_status(case.chat, "kicked", user=case.user)
        removal = self._bot.telegram.unconfirmed[-1]["update_id"]
        if await _patiently(lambda: removal in self._handled):
            case.removal_handled = time.monotonic()

    async def _upgrade(self, case):
        telegram = self._bot.telegram
        telegram.upgraded[case.chat] = case.supergroup
        telegram.set_status(case.supergroup, "member", was="left", user=case.user)
        await self._bot.send(user=case.user, chat=case.chat, migrate_to_chat_id=case.supergroup)
        await self._bot.send(user=case.user, chat=case.supergroup, migrate_from_chat_id=case.chat)

    def _ended(self, case):
        status = self._statuses.get(case.number)
        return status not in OPEN if status else self.undownloaded(case) or self.withdrawals(case)

    async def _keep_watching(self):
        while True:
            self._statuses = {case_of(run.question): run.status for run in await self._bot.rows("runs")}
            self._handled = {row.update_id for row in await self._bot.rows("inbox") if row.payload is None}
            telegram = self._bot.telegram
            for shown in telegram.shown:
                if shown.chat not in telegram.removed_from and shown.chat not in telegram.upgraded:
                    for label in shown.buttons.keys() & OFFERED:
                        self._press(shown, label)
            await asyncio.sleep(0.5)

    def _press(self, shown, label):
        data, user = shown.buttons[label], shown.chat if shown.chat > 0 else ADA
        if label == "Resume" and int(data.rpartition(":")[2]) >= MOST_TICKETS:
            return
        if (shown.chat, data) not in self._pressed:
            self._pressed.add((shown.chat, data))
            self.counts[label] += 1
            for _ in range(self._whim.choice([1, 1, 2])):  # a double tap must change nothing
                self._bot.telegram.press(shown, data, user)
        elif data.startswith("pick:") and self._refused_since(shown) and data not in self._gave_up:
            self._gave_up.add(data)  # the question would wait a day for the budget
            self.cancelled_in.add(shown.chat)
            self._bot.telegram.press(shown, f"cancel:{data.split(':')[1]}", user)

    def _refused_since(self, shown):
        later = (each.text for each in self._bot.messages(shown.chat) if each.id > shown.id)
        return any("of today's budget free" in text for text in later)


async def _patiently(condition):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline and not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.3)
    return condition()
