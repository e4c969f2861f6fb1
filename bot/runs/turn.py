"""One seat's answer: its calls, their retries, and its tools."""

import asyncio
import itertools
import random
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

import structlog
from pydantic import ValidationError

from bot.core.errors import problems
from bot.core.money import dollars
from bot.core.text import duration, storable
from bot.formats.chamber import Answer, Failure, Outcome, ToolUse
from bot.formats.prompting import data
from bot.models.calls import Call, Exchange, Meter, Reply, ToolCall, ToolResult
from bot.models.failures import ModelError
from bot.models.prices import Usage
from bot.runs import planning
from bot.runs.journal import Journal
from bot.runs.services import RunServices
from bot.runs.usage import TurnUsage
from bot.store import ledger
from bot.tools import toolbox
from bot.tools.tool import Proposal, Scope, Tool, ToolError

log = structlog.get_logger()

TRIES = 7
PROPOSED = "Proposed to the founders. It has not run, and will only if an owner approves it."


class _Stopped(Exception):
    def __init__(self, status: str, cause: str) -> None:
        self.status, self.cause = status, cause


@dataclass
class Turn:
    services: RunServices
    journal: Journal
    usage: TurnUsage
    call: Call
    tools: Sequence[Tool]
    seconds: float
    on_text: Callable[[str], None]
    on_begin: Callable[[], None]
    _used: float = 0

    async def take(self) -> Outcome:
        try:
            return await self._converse()
        except _Stopped as stopped:
            status, cause = stopped.status, stopped.cause
        except ModelError as error:
            status, cause = "error", self.services.settings.redact(str(error))
        except TimeoutError:
            remedy = "Try again, or raise COUNCIL_SEAT_TIMEOUT_SECONDS."
            status, cause = "timeout", f"{self.call.model.name} took over {duration(self.seconds)}. {remedy}"
        return Failure(step=self.usage.ask.step, seat=self.usage.ask.seat, status=status, cause=cause)

    async def _converse(self) -> Answer:
        history: list[Exchange] = []
        corrected = False
        while True:
            last = len(history) + 1 >= self.usage.ask.calls
            reply = await self._call_until_answered(replace(self.call, history=tuple(history), last=last))
            self.usage.tool_uses += map(_use_of, reply.searches)
            if reply.stop == "refusal":
                raise _Stopped("error", f"{self.call.model.name} declined to answer. Put the question another way.")
            if reply.stop in ("tools", "paused"):
                if last:
                    raise _Stopped("iteration_cap", "It kept using tools and gave no answer. Ask something narrower.")
                await self.journal.settle(self.usage)
                results = [await self._use(call) for call in reply.tool_calls] if reply.stop == "tools" else []
                history.append(Exchange(reply, results, remark="" if results else "Go on."))
            elif not reply.text.strip():
                why = "spent its token limit on thinking" if reply.stop == "length" else "gave an empty answer"
                raise _Stopped("error", f"{self.call.model.name} {why}. Try again, or ask something narrower.")
            elif not (fault := self._misfit(reply, last_chance=corrected)):
                return self._answer([each.reply for each in history], reply)
            elif corrected:
                raise _Stopped("error", f"{self.call.model.name} twice missed the form asked for. Try another model.")
            else:
                await self.journal.settle(self.usage)
                history.append(Exchange(reply, remark=f"That does not fit the schema ({fault}). Send only the JSON."))
                corrected = True

    async def _call_until_answered(self, call: Call) -> Reply:
        tries = 0
        while True:
            tries += 1
            try:
                return await self._call_once(call)
            except ModelError as error:
                pause = 2**tries * random.uniform(0.2, 0.3) if error.retry_after is None else error.retry_after
                if not error.transient or tries == TRIES or pause >= self.seconds - self._used:
                    raise
                log.warning("retrying", step=self.usage.ask.step, cause=str(error), seconds=round(pause, 1))
            await self.journal.settle(self.usage)
            self.on_text("")
            async with self._on_the_clock():
                await asyncio.sleep(pause)

    async def _call_once(self, call: Call) -> Reply:
        if objection := planning.objection(call, self.services.settings.council_call_cap_usd):
            raise _Stopped("budget_exceeded", objection)
        backend = await self.services.models.backend(call.model)
        guess = call.model.price.of(call.guess() + Usage(output=planning.TYPICAL_ANSWER))
        try:
            await self.journal.reserve(self.usage, call.worst_cost, guess)
        except ledger.OverBudget as short:
            sums = f"The call could cost {dollars(short.needed)}, and today's budget has {dollars(short.left)} free."
            raise _Stopped("budget_exceeded", f"{sums} Try tomorrow, or raise COUNCIL_DAILY_BUDGET_USD.") from None
        meter = Meter(self.on_text, self.on_begin)
        try:
            async with self._on_the_clock():
                return await backend.stream(call, meter)
        finally:
            self.usage.charge(call, meter)

    @asynccontextmanager
    async def _on_the_clock(self) -> AsyncIterator[None]:
        """Only the model's and the tools' time counts, so a slow database never times out a paid answer."""
        started = time.monotonic()
        try:
            async with asyncio.timeout(self.seconds - self._used):
                yield
        finally:
            self._used += time.monotonic() - started

    async def _use(self, call: ToolCall) -> ToolResult:
        try:
            result = ToolResult(call, await self._run_tool(call))
        except ToolError as error:
            result = ToolResult(call, self.services.settings.redact(str(error)), failed=True)
        self.usage.tool_uses.append(_use_of(result))
        return replace(result, text=data(result.text, "result"))

    async def _run_tool(self, call: ToolCall) -> str:
        usage, run = self.usage, self.journal.run
        if not (tool := next((tool for tool in self.tools if tool.name == call.name), None)):
            raise ToolError(f"You may not use {call.name}.")
        toolbox.check(tool, call.arguments)
        if tool.writes:
            proposal = Proposal(
                invocation_id=usage.invocation_id,
                seat_name=usage.ask.seat.name,
                tool=tool.name,
                arguments=call.arguments,
            )
            usage.proposals += [] if proposal in usage.proposals else [proposal]
            return PROPOSED
        scope = Scope(self.services.db, run.id, run.chat_id, run.user_id)
        async with self._on_the_clock():  # a tool gets half of what is left, so that the seat can still answer
            return await toolbox.use(tool, scope, call.arguments, (self.seconds - self._used) / 2)

    def _misfit(self, reply: Reply, *, last_chance: bool) -> str | None:
        if not self.call.shape:
            return None
        try:
            shaped = self.call.shape.model_validate_json(_unfenced(reply.text))
        except ValidationError as error:
            return problems(error)
        objection = self.usage.ask.objection
        return objection(shaped) if objection and not last_chance else None

    def _answer(self, earlier: list[Reply], reply: Reply) -> Answer:
        paused = list(itertools.takewhile(lambda each: each.stop == "paused", reversed(earlier)))[::-1]
        text = _unfenced(reply.text) if self.call.shape else "\n\n".join(r.text.strip() for r in (*paused, reply))
        self.usage.cut_off = reply.stop == "length"
        return Answer(
            step=self.usage.ask.step,
            seat=self.usage.ask.seat,
            text=storable(text.strip()),
            cut_off=self.usage.cut_off,
            tool_uses=self.usage.tool_uses,
            found=[source for each in (*earlier, reply) for source in each.found],
            cited=[source for each in (*earlier, reply) for source in each.cited],
        )


def _use_of(result: ToolResult) -> ToolUse:
    return ToolUse(name=result.call.name, arguments=result.call.arguments, result=result.text, failed=result.failed)


def _unfenced(text: str) -> str:
    """Servers that do not enforce a schema often wrap the JSON in a code block."""
    return text.strip().removeprefix("```json").strip("`").strip()
