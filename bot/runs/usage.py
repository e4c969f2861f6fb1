"""All that one turn has been billed for."""

import time
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from bot.core.money import ZERO, exact
from bot.core.posts import AttachedFile
from bot.formats.chamber import Ask, ToolUse
from bot.models.calls import Call, Meter
from bot.models.prices import Usage
from bot.tools.tool import Proposal


@dataclass
class TurnUsage:
    """A turn's audit row, as it grows."""

    ask: Ask
    invocation_id: int = 0
    usage: Usage = field(default_factory=Usage)
    cost: Decimal = ZERO
    last_cost: Decimal = ZERO
    calls: int = 0
    estimated: bool = False
    cut_off: bool = False
    fallback: str | None = None  # the model that took over
    fallback_cause: str | None = None  # in English, like the next
    error: str | None = None
    before_fallback: dict[str, Any] = field(default_factory=dict)  # the `sums` of the seat's own model
    notes: list[str] = field(default_factory=list)  # plain text, for the chat
    tool_uses: list[ToolUse] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    attached: dict[str, AttachedFile] = field(default_factory=dict)
    findings: dict[str, Any] = field(default_factory=dict)  # what code read in the answer
    started: float = field(default_factory=time.monotonic)

    def charge(self, call: Call, meter: Meter) -> None:
        usage = meter.usage or Usage()
        if meter.begun and not meter.final:  # a broken stream reports no output, and sometimes no input
            guess = call.guess(meter.text)
            usage, self.estimated = replace(meter.usage or guess, output=guess.output), True
        self.last_cost = call.model.price.of(usage) if meter.billed is None else exact(meter.billed)
        self.usage, self.cost, self.calls = self.usage + usage, self.cost + self.last_cost, self.calls + 1
        if not self.fallback:
            self.before_fallback = self.sums

    @property
    def metadata(self) -> dict[str, Any]:
        extras: dict[str, Any] = {"estimated": self.estimated, "cutOff": self.cut_off, "searches": self.usage.searches}
        if self.fallback:
            extras |= {"fallback": True, "fallbackFrom": self.ask.seat.model, "fallbackCause": self.fallback_cause}
        extras = {key: value for key, value in extras.items() if value}
        return {"seat": self.ask.seat.name, **self.ask.audit, **extras, **self.findings}

    @property
    def sums(self) -> dict[str, Any]:
        return {
            "input_tokens": self.usage.input,
            "output_tokens": self.usage.output,
            "cache_read_tokens": self.usage.cache_read,
            "cache_write_tokens": self.usage.cache_write,
            "cost_usd": self.cost,
        }

    @property
    def columns(self) -> dict[str, Any]:
        return {
            "model": self.fallback or self.ask.seat.model,
            **self.sums,
            "iterations": self.calls,
            "duration_ms": round((time.monotonic() - self.started) * 1000),
            "tool_calls": [use.model_dump(mode="json") for use in self.tool_uses],
            "metadata": self.metadata,
        }
