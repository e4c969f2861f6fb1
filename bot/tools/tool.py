"""What a tool is."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from bot.core.evidence import Frozen
from bot.store.database import Database


class ToolError(Exception):
    """Told to the seat, whose turn goes on."""


@dataclass(frozen=True)
class Scope:
    """On whose behalf a tool runs. A tool sees this chat's data and no other's."""

    db: Database
    run_id: int
    chat_id: int
    user_id: int
    found: frozenset[str] = frozenset()  # the URLs that this run's searches have returned
    blind: bool = False  # the seat must not see the founder's earlier questions


@dataclass(frozen=True)
class Tool:
    """Something that a seat may call."""

    name: str
    description: str
    schema: dict[str, Any]  # JSON Schema of the arguments, which are checked against it before `run`
    run: Callable[[Scope, dict[str, Any]], Awaitable[str]]
    writes: bool = False  # then it runs only after an owner's press, never inside a turn


def strings(**described: str) -> dict[str, Any]:
    """The schema of required string arguments."""
    properties = {name: {"type": "string", "description": text} for name, text in described.items()}
    return {"type": "object", "properties": properties, "required": list(described)}


class Proposal(Frozen):
    """A write that a seat asked for. It is handed to its keeper when the turn has succeeded."""

    invocation_id: int
    seat_name: str
    tool: str
    arguments: dict[str, Any]
