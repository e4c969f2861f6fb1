"""Which tools a seat may use, and running one safely."""

import asyncio
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

import structlog

from bot.errors import UserError, unknown
from bot.tools.tool import Scope, Tool, ToolError

log = structlog.get_logger()

WEB_SEARCH = "web_search"  # the provider runs this one
LONGEST_RESULT = 12_000


class NoAnswer(ToolError):
    """The call went out and nothing came back, so a write may have happened all the same."""


def allows(patterns: Sequence[str], name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


class Toolbox:
    def __init__(self, built_in: Sequence[Tool]) -> None:
        self._built_in = built_in

    @property
    def own_names(self) -> list[str]:
        """The tools that reach no MCP server."""
        return [*(tool.name for tool in self._built_in), WEB_SEARCH]

    def check_names(self, patterns: Sequence[str]) -> None:
        """An MCP server may be absent, but a pattern that can match nothing is a slip."""
        for pattern in patterns:
            if "__" not in pattern and not any(allows([pattern], name) for name in self.own_names):
                raise UserError(f"{unknown('tool', pattern, self.own_names)} For an MCP server, write server__*.")

    async def allowed(self, patterns: Sequence[str]) -> list[Tool]:
        return [tool for tool in self._built_in if allows(patterns, tool.name)]

    async def find(self, name: str) -> Tool | None:
        return next(iter(await self.allowed([name])), None)

    async def probe(self) -> dict[str, list[str] | str]:
        """For each MCP server its tools' names, or why it cannot be reached and what to do."""
        return {}

    async def close(self) -> None:
        pass


def check(tool: Tool, arguments: Any) -> None:
    import jsonschema

    try:
        jsonschema.validate(arguments, tool.schema)
    except jsonschema.ValidationError as error:
        raise ToolError(f"Wrong arguments: {error.message}") from None


async def use(tool: Tool, scope: Scope, arguments: dict[str, Any], seconds: float) -> str:
    """Raises only ToolError."""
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
