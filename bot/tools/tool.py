"""What a tool is."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from bot.core.evidence import Frozen
from bot.core.items import Item
from bot.core.posts import AttachedFile, File, file_name
from bot.figures.check import Checked, check_figures
from bot.models.calls import ToolSpec
from bot.store.database import Database

MOST_FILES = 10  # a turn
MOST_BYTES = 45 * 10**6  # in all of them; Telegram takes 50 MB


class ToolError(Exception):
    """A tool's failure. The seat is told the message, and its turn goes on."""


async def _against_no_source(text: str) -> Checked:
    return check_figures(text, ())


@dataclass(frozen=True)
class Scope:
    """The run, chat and user on whose behalf a tool runs. A tool sees this chat's data and no other's."""

    db: Database
    run_id: int
    chat_id: int
    user_id: int
    found: frozenset[str] = frozenset()  # the URLs that this run's searches have returned
    blind: bool = False  # the seat must not see the founder's earlier questions
    attached: dict[str, AttachedFile] = field(default_factory=dict)  # in this turn so far, by name
    versions: tuple[int, ...] = ()  # the earlier uploads that this run reads in place of the current ones
    sources: set[Item] = field(default_factory=set)
    check_figures: Callable[[str], Awaitable[Checked]] = _against_no_source  # in a turn, against the run's

    def read(self, items: Iterable[Item]) -> None:
        """Note that the call has read these, so that what it returned and attached is forgotten with them."""
        self.sources.update(items)

    def attach(self, attached: AttachedFile) -> None:
        """Send a file with the seat's answer, in place of any that the turn has attached under that name."""
        name = file_name(attached.file.name)
        others = [each.file for known, each in self.attached.items() if known != name]
        if len(others) >= MOST_FILES:
            raise ToolError(f"An answer carries at most {MOST_FILES} charts and files. Keep those that matter most.")
        if sum(len(file.data) for file in (*others, attached.file)) > MOST_BYTES:
            raise ToolError(f"An answer's files may come to {MOST_BYTES // 10**6} MB in all. Send a smaller part.")
        self.attached[name] = attached.model_copy(update={"file": File(name=name, data=attached.file.data)})


@dataclass(frozen=True)
class Tool(ToolSpec):
    """Something that a seat may call. The arguments are checked against its schema before `run`."""

    run: Callable[[Scope, dict[str, Any]], Awaitable[str]]
    writes: bool = False  # then it runs only after an owner's press, never inside a turn
    vet: Callable[[Scope, dict[str, Any]], Awaitable[None]] | None = None  # refuses a write while the seat can mend it
    alone: bool = False  # only for an adviser who answers alone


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
