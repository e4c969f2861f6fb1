"""An MCP server as seats see it: a list of tools that is empty while it is away."""

import asyncio
import contextvars
import hashlib
import importlib
import re
import time
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import TYPE_CHECKING, Any

import anyio
import structlog

from bot.config.file import McpServer
from bot.config.settings import Settings
from bot.tools.tool import Scope, Tool, ToolError
from bot.tools.variables import expanded, redacted

if TYPE_CHECKING:
    from bot.tools.mcp import Link, Offered

log = structlog.get_logger()

LONGEST_NAME = 64  # of a tool, at OpenAI
CHECK_EVERY = 60  # seconds, whether it is connected or not
FIRST_START = 20  # seconds that a turn waits for a server that has not been tried yet
PATIENCE = 5  # seconds that it waits for one that was away, and between two such tries


class NoAnswer(ToolError):
    """Raised when a call went out and nothing came back, so a write may have happened all the same."""


def tool_name(server: str, tool: str) -> str:
    """Name a tool `server__tool`. Where providers would refuse that, a digest keeps the altered name unique."""
    name = f"{_plain(server)}__{_plain(tool)}"
    if _plain(tool) == tool and len(name) <= LONGEST_NAME:
        return name
    digest = hashlib.sha256(f"{server}/{tool}".encode(errors="replace")).hexdigest()[:8]
    return f"{name[: LONGEST_NAME - 9]}_{digest}"


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


class Server:
    """Keeps one MCP server connected, and lists its tools.

    One task owns the connection, since the SDK must leave it in the task that entered it.
    """

    def __init__(self, name: str, entry: McpServer, settings: Settings) -> None:
        self.name, self._entry, self._settings = name, entry, settings
        self.tools: list[Tool] = []
        self.failure: str | None = None
        self._link: Link | None = None
        self._keeper: tuple[asyncio.Task[None], anyio.CancelScope] | None = None
        self._wake, self._checked = asyncio.Event(), asyncio.Event()
        self._hangs = False
        self._wait_until = -float("inf")

    def may_match(self, pattern: str) -> bool:
        """Whether any tool of this server could match the pattern, which is known without starting it."""
        prefix, (head, *wild) = f"{_plain(self.name)}__", re.split(r"[*?\[]", pattern)
        return head.startswith(prefix) or (bool(wild) and prefix.startswith(head))

    def start(self) -> None:
        """Connect in the background."""
        self._wait_until = time.monotonic() + (PATIENCE if self._keeper else FIRST_START)
        self._ask_for_check()

    async def summon(self) -> None:
        """Start a server that is not connected, and wait a moment for it, unless it is known to hang."""
        if self._link or self._hangs:
            return
        if time.monotonic() > self._wait_until + PATIENCE:
            self.start()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._checked.wait(), self._wait_until - time.monotonic())

    async def check(self) -> None:
        """Bring `tools` and `failure` up to date, reconnecting if need be."""
        self._ask_for_check()
        await self._checked.wait()

    async def close(self) -> None:
        if self._keeper:
            task, scope = self._keeper
            scope.cancel()  # unlike the task's own cancel, this lets the SDK finish ending the child process
            await task

    def _ask_for_check(self) -> None:
        if not self._keeper:
            scope = anyio.CancelScope()
            # In a context of its own, or it would log for ever under the run that first needed it.
            self._keeper = asyncio.create_task(self._keep(scope), context=contextvars.Context()), scope
        self._checked.clear()
        self._wake.set()

    async def _keep(self, scope: anyio.CancelScope) -> None:
        with scope:
            while True:
                try:
                    await self._stay_connected()
                except Exception as error:
                    was_connected, self._link = self._link, None
                    if not was_connected:  # else try again at once
                        self._note_failure(error)
                        await self._rest()

    async def _stay_connected(self) -> None:
        entry = expanded(self._entry, self._settings)
        sdk = await asyncio.to_thread(importlib.import_module, "bot.tools.mcp")
        async with sdk.connect(self.name, entry, self._settings.council_home) as link:
            try:
                while True:
                    with anyio.fail_after(entry.timeout):
                        self.tools = [self._tool(offered) for offered in await link.tools()]
                    self._link, self.failure, self._hangs = link, None, False
                    await self._rest()
            finally:
                self.tools = []

    async def _rest(self) -> None:
        self._wake.clear()
        self._checked.set()
        with anyio.move_on_after(CHECK_EVERY):
            await self._wake.wait()

    def _note_failure(self, error: Exception) -> None:
        self._hangs = isinstance(error, TimeoutError)
        slow = f"It did not answer within {self._entry.timeout:g} seconds. Restart it, or raise its timeout."
        failure = slow if self._hangs else redacted(str(error), self._entry, self._settings)
        if failure != self.failure:
            log.warning("an MCP server is away", server=self.name, cause=failure)
        self.failure = failure

    def _tool(self, offered: "Offered") -> Tool:
        name = tool_name(self.name, offered.name)
        reads = any(fnmatchcase(offered.name, listed) or listed == name for listed in self._entry.read_only)
        run = partial(self._read if reads else self._call, offered.name)
        return Tool(name, offered.description, offered.schema, run, writes=not reads)

    async def _read(self, tool: str, scope: Scope, arguments: dict[str, Any]) -> str:
        """Call a read-only tool, and once more if the connection was lost, as when the server restarted while idle."""
        try:
            return await self._call(tool, scope, arguments)
        except NoAnswer as error:
            if not isinstance(error.__cause__, ConnectionError):
                raise
        await self.check()
        return await self._call(tool, scope, arguments)

    async def _call(self, tool: str, scope: Scope, arguments: dict[str, Any]) -> str:
        if not self._link:
            raise ToolError(f"The {self.name} server is away, so nothing was sent to it.")
        try:
            async with asyncio.timeout(self._entry.timeout):
                return self._settings.redact(await self._link.call(tool, arguments))
        except (TimeoutError, ConnectionError) as error:
            self._ask_for_check()
            slow = f"did not answer within {self._entry.timeout:g} seconds"
            what = slow if isinstance(error, TimeoutError) else f"broke off. {error}".strip(". ")
            raise NoAnswer(f"The {self.name} server {what}.") from error
