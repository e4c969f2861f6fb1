"""One call to a model, in terms that every provider shares."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from bot.core.evidence import Frozen, Image
from bot.models import tokens
from bot.models.prices import Price, Usage

FRAMING_TOKENS = 500  # what a provider puts round the messages and tools
IMAGE_TOKENS = 3_300  # 1568 pixels square
SEARCH_TOKENS = 12_000  # an allowance for the results of one search

# What a server may turn out not to have. A call can do without each.
Feature = Literal["tools", "search", "schema", "effort", "responses"]


@dataclass(frozen=True)
class Provider:
    """A server of models, and the key to it."""

    name: str
    base_url: str
    key_variable: str | None = None
    key: str | None = field(default=None, repr=False)
    free: bool = False
    sees: bool = False
    own: bool = False  # the founder's own server, which is trusted with what a hosted one is not

    @property
    def ready(self) -> bool:
        return bool(self.key or not self.key_variable)


@dataclass(frozen=True)
class Model:
    """A priced model on a provider."""

    provider: Provider
    id: str
    price: Price
    context: int | None = None

    @property
    def name(self) -> str:
        return f"{self.provider.name}/{self.id}"

    @property
    def searches(self) -> bool:
        if self.price.free:  # a search never is
            return False
        return self.provider.name in ("anthropic", "openrouter") or self.on_responses

    @property
    def on_responses(self) -> bool:
        """Whether it is called through OpenAI's Responses API.

        From GPT-5.6 on, Chat Completions refuses tools beside reasoning.
        """
        version = re.match(r"gpt-(\d(?:\.\d+)?)(?!\w)", self.id)
        return (
            self.provider.name == "openai" and version is not None and tuple(map(int, version[1].split("."))) >= (5, 6)
        )

    @property
    def local(self) -> bool:
        return self.provider.name == "local"

    def likely_tokens(self, text: str) -> int:
        return tokens.likely(text, claude=self.provider.name == "anthropic" or "claude" in self.id)


@dataclass(frozen=True)
class ToolSpec:
    """What a model is told of a tool."""

    name: str
    description: str
    schema: dict[str, Any]  # JSON Schema of the arguments

    @cached_property
    def as_json(self) -> str:
        """The tool as JSON, for measuring the room that it takes."""
        return json.dumps([self.name, self.description, self.schema], ensure_ascii=False)


class Source(Frozen):
    """A page that a search returned."""

    url: str
    title: str = ""
    quote: str = ""  # the words that were cited, where the provider gives them


@dataclass(frozen=True)
class ToolCall:
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: Any


@dataclass(frozen=True)
class ToolResult:
    """The result of a tool call."""

    call: ToolCall
    text: str
    failed: bool = False


@dataclass(frozen=True)
class Reply:
    """What a model said in one call, and why it stopped."""

    text: str
    stop: Literal["done", "tools", "paused", "length", "refusal", "malformed", "stray_call"]
    tool_calls: Sequence[ToolCall] = ()
    searches: Sequence[ToolResult] = ()  # run by the provider
    found: Sequence[Source] = ()
    cited: Sequence[Source] = ()
    tokens: int = 0  # what it adds to a later prompt, its thinking and searches included
    native: Any = None  # the backend's own form, to be sent back unchanged


@dataclass(frozen=True)
class Exchange:
    """An earlier reply in this turn, and what it is answered with."""

    reply: Reply
    results: Sequence[ToolResult] = ()
    remark: str = ""


@dataclass(frozen=True)
class Call:
    """One request to a model.

    Rules, images and evidence are the same for every seat and come first, so that a cache can serve them.
    """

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
    low_effort: bool = False  # it should think little
    lacks: frozenset[Feature] = frozenset()
    # Copies of a call share this memory, so that trying its thriftier forms counts a long document once.
    _at_most: Callable[[str], int] = field(default_factory=lambda: lru_cache(tokens.at_most), repr=False, compare=False)

    def uses(self, feature: Feature) -> bool:
        asked = {"tools": self.tools or self.searches, "search": self.searches, "schema": self.shape}
        return feature not in self.lacks and bool((asked | {"effort": self.low_effort}).get(feature, True))

    def without(self, lacks: Collection[Feature]) -> "Call":
        if not lacks:
            return self
        tools = () if "tools" in lacks else self.tools
        searches = 0 if {"tools", "search", "responses"}.intersection(lacks) else self.searches
        return replace(self, tools=tools, searches=searches, lacks=frozenset(lacks))

    @property
    def form(self) -> str:
        """An instruction that spells out the answer's schema.

        Many servers only constrain the output by a schema, and the model never sees its fields.
        """
        return f"Answer with JSON that fits this schema: {json.dumps(schema_of(self.shape))}" if self.shape else ""

    @cached_property
    def size(self) -> int:
        """The most tokens that the prompt can take."""
        return self._count(self._at_most)

    @cached_property
    def worst_cost(self) -> Decimal:
        """The most that the call can cost.

        After each search the model reads everything again, and only Anthropic promises that from its cache.
        """
        searches = 0 if self.last else self.searches
        passes = [self.size + done * SEARCH_TOKENS for done in range(searches + 1)]
        price, rest = self.model.price, Usage(output=self.max_tokens, searches=searches)
        if self.model.provider.name != "anthropic":  # others may write a cache unasked
            return max(price.of(rest + Usage(input=sum(passes))), price.of(rest + Usage(cache_write=sum(passes))))
        if not searches and not self.cache:
            return price.of(rest + Usage(input=self.size))
        first = 0 if self.cache else self.size
        return price.of(rest + Usage(input=first, cache_write=passes[-1], cache_read=sum(passes[:-1])))

    def guess(self, written: str = "") -> Usage:
        """What the call probably uses: for an estimate, or when the provider never said."""
        return Usage(input=self._count(self.model.likely_tokens), output=self.model.likely_tokens(written))

    def _count(self, tokens_in: Callable[[str], int]) -> int:
        specs = ", ".join(tool.as_json for tool in self.tools)
        texts = [self.rules, self.evidence, self.task, specs, self.form]
        for exchange in self.history:
            texts += [exchange.remark, *(result.text for result in exchange.results)]
        replies = sum(exchange.reply.tokens for exchange in self.history)
        return sum(map(tokens_in, texts)) + replies + IMAGE_TOKENS * len(self.images) + FRAMING_TOKENS


@lru_cache(maxsize=64)
def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema()


@dataclass
class Meter:
    """A call's progress, which outlives the call if that breaks or is cancelled."""

    on_text: Callable[[str], None] = lambda text: None
    on_begin: Callable[[], None] = lambda: None
    shown: Callable[[str], str] = lambda text: text  # the part of the text that is the answer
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
        self.on_text(self.shown(self.text))


class Backend(Protocol):
    """A way to call one provider's models."""

    async def stream(self, call: Call, meter: Meter) -> Reply:
        """Make the call, reporting its progress to `meter`. Raises ModelError, and never retries."""

    async def close(self) -> None: ...
