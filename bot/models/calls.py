"""One call to a model, in terms that every provider shares."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from bot.core.evidence import Frozen, Image
from bot.models.prices import Price, Usage

IMAGE_TOKENS = 3_300  # 1568 pixels square
SEARCH_TOKENS = 8_000  # an allowance for the results of one search


@dataclass(frozen=True)
class Provider:
    name: str
    base_url: str
    key_variable: str | None = None
    key: str | None = field(default=None, repr=False)
    free: bool = False
    sees: bool = False

    @property
    def ready(self) -> bool:
        return bool(self.key or not self.key_variable)


@dataclass(frozen=True)
class Model:
    provider: Provider
    id: str
    price: Price
    context: int | None = None

    @property
    def name(self) -> str:
        return f"{self.provider.name}/{self.id}"

    @property
    def searches(self) -> bool:
        return self.provider.name == "anthropic"

    @property
    def local(self) -> bool:
        return self.provider.name == "local"


class ToolSpec(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def schema(self) -> dict[str, Any]: ...


class Source(Frozen):
    url: str
    title: str = ""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Reply:
    text: str
    stop: Literal["done", "tools", "paused", "length", "refusal"]
    tool_calls: Sequence[ToolCall] = ()
    searches: Sequence[ToolResult] = ()  # run by the provider
    found: Sequence[Source] = ()
    cited: Sequence[Source] = ()
    native: Any = None  # the provider's own form, to be sent back unchanged


@dataclass(frozen=True)
class Exchange:
    """An earlier reply in this turn, and what it is answered with."""

    reply: Reply
    results: Sequence[ToolResult] = ()
    remark: str = ""


@dataclass(frozen=True)
class Call:
    """Rules, images and evidence are the same for every seat and come first, so that a cache can serve them."""

    model: Model
    rules: str
    task: str
    evidence: str = ""
    images: Sequence[Image] = ()
    cache: bool = False
    tools: Sequence[ToolSpec] = ()
    searches: int = 0
    shape: type[BaseModel] | None = None
    max_tokens: int = 6_000  # thinking counts against it
    history: Sequence[Exchange] = ()
    last: bool = False  # it must answer, without tools

    @property
    def size(self) -> int:
        """The prompt's tokens, erring high."""
        specs = [[tool.name, tool.description, tool.schema] for tool in self.tools]
        past = [[each.reply.native, each.remark, [result.text for result in each.results]] for each in self.history]
        rest = json.dumps([specs, past, self.shape and self.shape.model_json_schema()], ensure_ascii=False)
        return most_tokens(self.rules + self.evidence + self.task + rest) + IMAGE_TOKENS * len(self.images) + 500

    @property
    def worst_cost(self) -> Decimal:
        searches = 0 if self.last else self.searches
        prompt = self.size + searches * SEARCH_TOKENS
        plain, cached = Usage(prompt, self.max_tokens), Usage(0, self.max_tokens, cache_write=prompt)
        return max(self.model.price.of(usage + Usage(searches=searches)) for usage in (plain, cached))

    def guess(self, written: str = "") -> Usage:
        """What a call probably used, when the provider never said."""
        return Usage(input=self.size * 5 // 8, output=most_tokens(written) * 5 // 8)


def most_tokens(text: str) -> int:
    """English takes about four bytes a token; figures and other scripts take fewer."""
    return len(text.encode(errors="replace")) * 2 // 5


@dataclass
class Meter:
    """A call's progress, which outlives the call if that breaks or is cancelled."""

    on_text: Callable[[str], None] = lambda text: None
    on_begin: Callable[[], None] = lambda: None
    text: str = ""
    begun: bool = False  # from here on the provider bills
    usage: Usage | None = None
    final: bool = False  # the usage is complete
    billed: Decimal | None = None  # where the provider names the sum itself

    def begin(self) -> None:
        if not self.begun:
            self.begun = True
            self.on_begin()

    def write(self, piece: str) -> None:
        self.text += piece
        self.on_text(self.text)


class Backend(Protocol):
    async def stream(self, call: Call, meter: Meter) -> Reply:
        """Raises ModelError, and never retries."""

    async def close(self) -> None: ...
