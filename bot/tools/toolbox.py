"""Which tools a seat may use, and running one safely."""

import asyncio
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

import structlog

from bot.core.errors import UserError, unknown
from bot.tools.servers import NoAnswer, Server
from bot.tools.tool import Scope, Tool, ToolError

log = structlog.get_logger()

WEB_SEARCH = "web_search"  # the provider runs this one
LONGEST_RESULT = 12_000
MOST_TOOLS = 120  # a seat; OpenAI takes 128
MOST_DESCRIBED = 60_000  # characters of a seat's tools: each call pays for them, and must fit the call cap
FIND_SECONDS = 10  # Telegram soon stops waiting for the answer to a press
_COMES_WITH = {  # whoever has one of these tools has that one too
    "read": ("recall_memory",),
    "remind": ("recall_memory",),
    "run_python": ("query_tables",),
    "write_document": ("query_tables", "run_python"),
}


def allows(patterns: Sequence[str], name: str) -> bool:
    names = (name, *_COMES_WITH.get(name, ()))
    return any(fnmatchcase(each, pattern) for each in names for pattern in patterns)


class Toolbox:
    """The built-in tools and the MCP servers', by name."""

    def __init__(self, built_in: Sequence[Tool], servers: Sequence[Server] = ()) -> None:
        self._built_in, self._servers = built_in, servers
        self._left_out: set[str] = set()

    @property
    def own_names(self) -> list[str]:
        """The tools that reach no MCP server."""
        return [*(tool.name for tool in self._built_in), WEB_SEARCH]

    def check_names(self, patterns: Sequence[str]) -> None:
        """Raise UserError for a pattern that matches no built-in tool and names no MCP server, which may be absent."""
        for pattern in patterns:
            if "__" not in pattern and not any(allows([pattern], name) for name in self.own_names):
                raise UserError(f"{unknown('tool', pattern, self.own_names)} For an MCP server, write server__*.")

    def start(self) -> None:
        """Start every server now. Otherwise each starts when a seat first could use it."""
        for server in self._servers:
            server.start()

    async def allowed(self, patterns: Sequence[str]) -> list[Tool]:
        """The tools offered to a seat, once its servers have had time to start."""
        await asyncio.gather(*(server.summon() for server in self._serving(patterns)))
        left_out = self.crowded_out(patterns)
        if news := left_out - self._left_out:
            log.warning("a seat has too many tools: narrow the list in its persona's file", left_out=sorted(news))
            self._left_out |= news
        return self.offered(patterns)

    def offered(self, patterns: Sequence[str]) -> list[Tool]:
        """The matching tools that are at hand now, as many as a call can carry."""
        left_out = self.crowded_out(patterns)
        return [tool for name, tool in self._at_hand().items() if allows(patterns, name) and name not in left_out]

    def crowded_out(self, patterns: Sequence[str]) -> set[str]:
        """The names of the matching tools for which a call has no room.

        Servers share the room evenly, and one that needs less leaves the rest to the others.
        """
        line = [(0, tool) for tool in self._built_in if allows(patterns, tool.name)]
        for server in self._servers:
            taken = 0
            for tool in sorted(server.tools, key=lambda tool: tool.writes):  # a seat needs its reads most
                if allows(patterns, tool.name):
                    taken += _size(tool)
                    line.append((taken, tool))
        room, left_out = MOST_DESCRIBED, set()
        for _, tool in sorted(line, key=lambda place: place[0]):
            if _size(tool) <= room:
                room -= _size(tool)
            else:
                left_out.add(tool.name)
        return left_out

    async def find(self, name: str) -> Tool | None:
        """Look up a tool, checking its server first, so that an approved write is not spent on a dead connection."""
        try:
            async with asyncio.timeout(FIND_SECONDS):
                await asyncio.gather(*(server.check() for server in self._serving([name])))
        except TimeoutError:
            return None
        return self._at_hand().get(name)

    async def probe(self) -> dict[str, list[Tool] | str]:
        """For each MCP server its tools, or why it cannot be reached and what to do."""
        await asyncio.gather(*(server.check() for server in self._servers))
        return {server.name: server.failure or server.tools for server in self._servers}

    async def close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._servers))

    def _serving(self, patterns: Sequence[str]) -> list[Server]:
        return [server for server in self._servers if any(map(server.may_match, patterns))]

    def _at_hand(self) -> dict[str, Tool]:
        served = (tool for server in self._servers for tool in server.tools)
        return {tool.name: tool for tool in (*self._built_in, *served)}


def _size(tool: Tool) -> int:
    """The room that a tool takes in a call: at least an even share, which keeps their number within bounds too."""
    return max(len(tool.as_json), MOST_DESCRIBED // MOST_TOOLS)


async def use(tool: Tool, scope: Scope, arguments: dict[str, Any], seconds: float) -> str:
    """Run a tool within `seconds`, and cut a long result. Any failure is raised as a ToolError."""
    try:
        async with asyncio.timeout(seconds):
            result = await tool.run(scope, arguments)
    except TimeoutError:
        raise NoAnswer(f"{tool.name} did not answer within {seconds:.0f} seconds.") from None
    except ToolError:
        raise
    except Exception:
        log.exception("tool failed", tool=tool.name)
        raise NoAnswer(f"{tool.name} failed unexpectedly.") from None
    if len(result) > LONGEST_RESULT:
        return f"{result[:LONGEST_RESULT]}\n[{len(result) - LONGEST_RESULT:,} more characters: ask for less]"
    return result or "(nothing)"
