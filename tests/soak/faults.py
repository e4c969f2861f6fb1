"""Keeps the bot's processes running, as a supervisor would, and keeps breaking them and what they rely on."""

import asyncio
import itertools
import random
import signal
import sqlite3
import time
from collections import Counter
from contextlib import asynccontextmanager, closing
from functools import partial

from tests.fakes.telegram import Refusal

CANNOT_START = 2  # the exit status when the database or Telegram is away at start-up


class Faults:
    """The supervisor and the saboteur. `lines` are the relays that it may silence, by what is behind them."""

    def __init__(self, bot, postgres, lines, seed):
        self.counts = Counter()
        self.kills = []  # their times
        self.crashes = []  # the exit statuses of processes that nobody killed
        self._bot, self._postgres, self._lines = bot, postgres, lines
        self._draw, self._line = random.Random(f"{seed} strikes"), random.Random(f"{seed} telegram")
        self._roles = ["serve", "worker"] if postgres else ["serve"]
        self._processes, self._ready = {}, {role: asyncio.Event() for role in self._roles}
        self._telegram_down = False
        self._strikes = self._deal()
        bot.telegram.flood_control = True
        bot.telegram.fault, bot.telegram.loses_response = self._refuse, self._lose

    @asynccontextmanager
    async def running(self):
        async with asyncio.TaskGroup() as group:
            supervisors = [group.create_task(self._supervise(role)) for role in self._roles]
            await self._all_ready()
            yield
            for supervisor in supervisors:
                supervisor.cancel()
        await self._bot.kill()

    @asynccontextmanager
    async def striking(self):
        """The strike under way is finished before this ends, so nothing is left down."""
        over = asyncio.Event()

        async def keep_striking():
            while True:
                await self._all_ready()
                # Spaced by the work done, so that a slow machine meets as many as a fast one.
                due = len(self._bot.models.calls) + self._draw.randint(5, 120)
                while len(self._bot.models.calls) < due and not over.is_set():  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
                await asyncio.sleep(self._draw.random())
                if over.is_set():
                    return
                await next(self._strikes)()

        async with asyncio.TaskGroup() as group:
            group.create_task(keep_striking())
            yield
            over.set()

    def _deal(self):
        """Shuffled rather than drawn, so that a short soak meets every kind."""
        database = self._restart_postgres if self._postgres else self._lock_sqlite
        deck = [self._kill, self._kill, self._kill, database, database, self._cut_telegram]
        deck += [partial(self._silence, name) for name in self._lines]
        return itertools.chain.from_iterable(self._draw.sample(deck, len(deck)) for _ in itertools.count())

    async def _supervise(self, role):
        while True:
            self._ready[role].clear()
            process = self._processes[role] = await self._bot.spawn(role, stderr=asyncio.subprocess.PIPE)
            with (self._bot.home / "log").open("ab", buffering=0) as log:
                async for line in process.stderr:
                    log.write(f"{role} {process.pid}: ".encode() + line)
                    if line.endswith((b"is listening.\n", b"is working.\n")):
                        self._ready[role].set()
            status = await process.wait()
            if status != -signal.SIGKILL and (status != CANNOT_START or self._ready[role].is_set()):
                self.crashes.append(f"{role} {process.pid} exited with status {status}")

    async def _all_ready(self):
        async with asyncio.timeout(180):
            for ready in self._ready.values():
                await ready.wait()

    def _note(self, fault):
        self.counts[fault] += 1
        with (self._bot.home / "log").open("a") as log:
            print(f"soak: {time.strftime('%T', time.gmtime())} {fault}", file=log)

    async def _kill(self):
        for role in self._draw.sample(self._roles, self._draw.choice([1, 1, len(self._roles)])):
            if self._processes[role].returncode is None:
                self._note(f"kill -9 {role}")
                self.kills.append(time.monotonic())
                self._ready[role].clear()
                self._processes[role].kill()

    async def _restart_postgres(self):
        self._note(f"Postgres stop ({(mode := self._draw.choice(['fast', 'immediate']))})")
        await asyncio.to_thread(self._postgres.control, "stop", "--mode", mode)
        try:
            await self._outage(self._draw.choice([0, 3, 15]))  # the longest outlasts the worker timeout
        finally:
            await asyncio.to_thread(self._postgres.control, "start")

    async def _lock_sqlite(self):
        self._note(f"write lock on {(name := self._draw.choice(['council.db', 'council.db', 'council.engine.db']))}")
        with closing(sqlite3.connect(self._bot.home / name, timeout=60, check_same_thread=False)) as connection:
            await asyncio.to_thread(connection.execute, "BEGIN IMMEDIATE")
            await self._outage(self._draw.choice([3, 12, 33]))  # the longest outlasts SQLite's own wait

    async def _outage(self, seconds):
        await asyncio.sleep(seconds / 2)
        if self._draw.random() < 0.25:
            await self._kill()
        await asyncio.sleep(seconds / 2)

    async def _cut_telegram(self):
        self._note("Telegram outage")
        self._telegram_down = True
        await asyncio.sleep(self._draw.uniform(1, 6))
        self._telegram_down = False

    async def _silence(self, name):
        self._note(f"silent {name}")
        self._lines[name].go_silent()
        await asyncio.sleep(20)  # so that the bot must notice by itself, and no kill comes to its rescue at once

    def _refuse(self, method, parameters):
        if self._telegram_down or self._line.random() < 0.02:
            self.counts["Telegram 502"] += 1
            raise Refusal("Bad Gateway", 502)
        if self._line.random() < 0.02:
            self.counts["Telegram 429"] += 1
            raise Refusal("Too Many Requests", 429, retry_after=self._line.randint(1, 3))

    def _lose(self, method, parameters):
        lost = self._line.random() < 0.04
        self.counts["Telegram response lost"] += lost
        return lost
