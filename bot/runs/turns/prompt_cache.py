"""Lets a run's seats read one copy of its evidence from the provider's cache."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from bot.config.personas import Seat
from bot.models.calls import Call
from bot.runs.services import RunServices
from bot.runs.turns import planning
from bot.tools.tool import Tool

SETTLES = 0.2  # seconds from a reply's first byte until others can count on its cache


class SharedCache:
    """Arranges the calls of a run's seats so that they share the provider's prompt cache.

    A cache is by exact prefix, tools first, so the seats that share one are all shown the same tools.
    """

    def __init__(self, services: RunServices, cast: Sequence[Seat]) -> None:
        self._services, self._cast = services, cast
        self._written: dict[Hashable, asyncio.Event] = {}

    async def join(self, seat: Seat, call: Call) -> tuple[Call, Callable[[], None]]:
        """Adapt a call to the shared cache, and wait until the seat that writes the cache has begun.

        Returns the call, and a function to call when its reply has begun, or never will.
        """
        if not planning.worth_caching(call):
            return call, lambda: None
        group, own = await self._group(seat)
        groups = [await self._group(other) for other in self._cast]
        sharers = [tools for other, tools in groups if other == group]
        if len(sharers) < 2:  # writing a cache costs extra, and nobody would read this one
            return call, lambda: None

        listed = {tool.name: tool for tools in (*sharers, own) for tool in tools}
        call = replace(call, cache=True, tools=list(listed.values()))
        if others := sorted(listed.keys() - {tool.name for tool in own}):
            call = replace(call, task=f"{call.task}\n\nDo not call these tools of other seats: {', '.join(others)}.")

        # A cache can be read only once the reply that writes it has begun, so the first seat goes ahead.
        begun = asyncio.Event()
        first = self._written.setdefault((group, call.evidence), begun)
        if first is not begun and not first.is_set():
            await first.wait()
            await asyncio.sleep(SETTLES)
        return call, begun.set

    async def _group(self, seat: Seat) -> tuple[Hashable, list[Tool]]:
        """The key that seats must have in common to share a cache, and this seat's tools.

        Seats may differ in the bot's own tools, which the turn enforces. No seat sees another's MCP tools.
        """
        toolbox = self._services.tools
        tools = [tool for tool in await toolbox.allowed(seat.tools) if not tool.alone]
        served = frozenset(tool.name for tool in tools).difference(toolbox.own_names)
        searches = planning.searches(seat, self._services.models.get(seat.model))
        return (seat.model, bool(tools), served, searches), tools
