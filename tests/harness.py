"""The real bot, wired as in production, between a fake Telegram and a scripted model."""

import asyncio
import inspect
import json
import os
import re
import sys
import time
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest
import sqlalchemy as sa

from bot import app, server
from bot.commands.manage import upkeep
from bot.config.file import Config
from bot.config.settings import Settings
from bot.models.catalog import PROVIDERS
from bot.store import schema
from bot.store.connections import database_url
from bot.store.database import Database
from bot.store.outages import DatabaseDown
from bot.telegram.pacing import Limits
from tests.fakes.models import PRICE
from tests.fakes.telegram import ADA, BEN, TOKEN

KEY = "sk-ant-a-key-for-tests-and-nothing-else"
UNPACED = Limits((1000, 1000), (1000, 0.01), (1000, 1000), 0.02, 0.02, lull=0.01, upgrade_lag=0.3)
BUSY = """SELECT (SELECT count(*) FROM inbox WHERE payload IS NOT NULL)
    + (SELECT count(*) FROM runs WHERE status IN ('queued', 'running') AND chat_id != 0)
    + (SELECT count(*) FROM outbox WHERE pending AND chat_id != 0) AS busy"""

on_both = pytest.mark.parametrize("database", ["sqlite", "postgres"], indirect=True)
on_postgres = pytest.mark.parametrize("database", ["postgres"], indirect=True)


@dataclass
class Finished:
    status: int
    out: str
    err: str


async def launch_afresh(*arguments, **options):
    return await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", "bot", *arguments, **options)


class Bot:
    """Starts in this process on first use. Set `env` and `config` before that, or `restart` after."""

    patience = 90  # seconds, for whatever is waited for
    first_start = None  # a quicker way to what it leaves, used once
    launch = staticmethod(launch_afresh)

    def __init__(self, home, telegram, models, database=None):
        self.home, self.telegram, self.models = home, telegram, models
        self.config = {"prices": dict.fromkeys(("anthropic/a", "anthropic/b", "anthropic/c", "openai/o"), PRICE)}
        self.env = {f"{name.upper()}_BASE_URL": f"{models.url}/v1" for name in PROVIDERS} | {
            "COUNCIL_HOME": str(home),
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "TELEGRAM_API_URL": telegram.url,
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": models.url,
            "COUNCIL_MODEL": "anthropic/a",
            "COUNCIL_ALLOWED_USERS": f"{ADA},{BEN}",
            "COUNCIL_DAILY_BUDGET_USD": "100",
            "COUNCIL_RATE_LIMIT_SECONDS": "0",
            "DATABASE_URL": database or "",
        }
        self.limits = UNPACED
        self.poll = 0.04  # seconds between looks, when waiting
        self.ahead = timedelta()  # how far the bot's clock has been moved
        telegram.clock = lambda: self.now().timestamp()
        self.announced, self.processes = [], []
        self.services = self._stack = self._db = None

    # In this process.

    def settings(self):
        with patch.dict(os.environ, self.env, clear=True):
            return Settings.load()

    async def start(self):
        if self.services or self.processes:
            return
        self._skip_first_start()
        self._stack, self._stop = AsyncExitStack(), asyncio.Event()
        opening = app.open_services(self.settings(), Config.model_validate(self.config), self.now)
        self.services = await self._stack.enter_async_context(opening)
        self.announced.clear()
        serving = server.serve(self.services, self._stop, self.announced.append, receive=True, limits=self.limits)
        self._serving = asyncio.create_task(serving)
        await self.until(lambda: any("listening" in line for line in self.announced))

    def _skip_first_start(self):
        copy, self.first_start = self.first_start, None
        if copy and not self._db:
            copy()

    async def stop(self):
        if self.services:
            self._stop.set()
            self.services = None
            async with self._stack:
                await self._serving

    async def restart(self):
        await self.stop()
        await self.start()

    def now(self):
        return datetime.now(UTC) + self.ahead

    async def pass_time(self, **how_long):
        """Move the clock, then do what the scheduler does each minute."""
        self.ahead += timedelta(**how_long)
        await upkeep.tick(self.services)
        await self.settle()

    # As processes of its own.

    async def spawn(self, *arguments, **streams):
        (self.home / "config.json").write_text(json.dumps(self.config))
        inherited = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "SSL_CERT_DIR") if name in os.environ}
        if arguments[:1] != ("import",):  # which fills an empty database
            self._skip_first_start()
        with (self.home / "log").open("ab") as log:
            streams = {"stdin": asyncio.subprocess.DEVNULL, "stdout": log, "stderr": log} | streams
            process = await self.launch(*map(str, arguments), env=self.env | inherited, cwd=self.home, **streams)
        self.processes.append(process)
        return process

    async def serve(self):
        self.telegram.polled.clear()
        process = await self.spawn("serve")
        await self.until(self.telegram.polled.is_set)
        return process

    async def terminal(self, *arguments, typed=""):
        process = await self.spawn(*arguments, **dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE))
        out, err = await process.communicate(typed.encode())
        self.processes.remove(process)
        return Finished(process.returncode, out.decode(), err.decode())

    async def kill(self):
        for process in self.processes:
            if process.returncode is None:
                process.kill()
            await process.wait()

    @property
    def log(self):
        return (self.home / "log").read_text() if (self.home / "log").exists() else ""

    async def aclose(self):
        await self.kill()
        await self.stop()
        if self._db:
            await self._db.close()

    # What people do. `say` and `press` return once the bot has finished, with the model calls that were made.

    async def send(self, text="", **how):
        await self.start()
        return self.telegram.push(message=self.telegram.message(text, **how))["message"]

    async def say(self, text="", **how):
        before = len(self.models.calls)
        await self.send(text, **how)
        await self.settle()
        return self.models.calls[before:]

    async def press(self, label, *, chat=ADA, user=ADA):
        """The newest button whose label matches. Afterwards, `toast` is what the presser was told."""
        return await self.press_again(self.button(label, chat), user=user)

    async def press_again(self, button, *, user=ADA):
        await self.start()
        before, press = len(self.models.calls), self.telegram.press(*button, user)
        await self.until(lambda: press in self.telegram.toasts)
        self.toast = self.telegram.toasts[press]
        await self.settle()
        return self.models.calls[before:]

    # What people see.

    def messages(self, chat=ADA):
        return [shown for shown in self.telegram.shown if shown.chat == chat]

    def screen(self, chat=ADA):
        return "\n\n".join(shown.text for shown in self.messages(chat))

    def last(self, chat=ADA):
        return self.messages(chat)[-1]

    def find(self, text, chat=ADA):
        """The one message that has the text."""
        found = [shown for shown in self.messages(chat) if text in shown.text]
        assert len(found) == 1, f"{len(found)} messages have {text!r}:\n{self.screen(chat)}"
        return found[0]

    def button(self, label, chat=ADA):
        for shown in reversed(self.messages(chat)):
            for text, data in shown.buttons.items():
                if re.search(label, text):
                    return shown, data
        raise AssertionError(f"no button {label!r} in:\n{self.screen(chat)}")

    # The database.

    @property
    def db(self):
        if not self._db:
            self._db = Database(
                self.services.db.url if self.services else database_url(self.settings()), clock=self.now
            )
        return self._db

    async def rows(self, table, **equal):
        table = schema.metadata.tables[table]
        return await self.db.look(lambda tx: tx.all(table.select().filter_by(**equal).order_by(*table.primary_key)))

    async def sql(self, query):
        async with self.db.read() as tx:
            return await tx.all(sa.text(query))

    async def statuses(self):
        return [run.status for run in await self.rows("runs")]

    async def turns(self):
        return [(turn.step, turn.status) for turn in await self.rows("invocations")]

    # Waiting.

    async def until(self, condition, seconds=None):
        deadline = time.monotonic() + (seconds or self.patience)
        while True:
            result = condition()
            if result := await result if inspect.isawaitable(result) else result:
                return result
            if self.services and self._serving.done():
                await self.stop()  # raises what stopped it
            assert time.monotonic() < deadline, f"gave up waiting\n{self.screen()[-1500:]}\n{self.log[-3000:]}"
            await asyncio.sleep(self.poll)

    async def settle(self, seconds=None):
        async def idle():
            if self.services and self.services.db._writing:  # which saves asking the database
                return False
            try:
                return not self.telegram.unconfirmed and not (await self.sql(BUSY))[0].busy
            except DatabaseDown:
                return False

        await self.until(idle, seconds)
