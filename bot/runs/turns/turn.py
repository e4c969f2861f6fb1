"""One seat's answer: its replies, the tools between them, and another model if its own is down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bot.core.items import Item
from bot.core.language import _
from bot.core.text import storable
from bot.figures.workings import data_without_workings
from bot.formats.chamber import Answer, Failure, ToolUse, TurnResult
from bot.formats.prompting import data
from bot.models.calls import Call, Exchange, Reply, ToolCall, ToolResult
from bot.models.failures import ModelError, Unavailable
from bot.runs.figure_check import FigureChecker
from bot.runs.journal import Journal
from bot.runs.services import RunServices
from bot.runs.turns import reply_checks
from bot.runs.turns.caller import TRIES, Caller
from bot.runs.turns.tool_arguments import checked
from bot.runs.usage import TurnUsage
from bot.tools import toolbox
from bot.tools.tool import Proposal, Scope, Tool, ToolError

TRIES_BEFORE_FALLBACK = 3
JUST_FORGOTTEN = "The founder has just had some of what this read forgotten. Ask again."
PROPOSED = "Proposed to the founders. It has not run, and will only if an owner approves it."
UNSEEN = "They have seen none of your advice yet, so give it whole."  # Claude may have written it as thinking


@dataclass
class Turn:
    """Takes a seat from its task to an answer or a failure."""

    services: RunServices
    journal: Journal
    figures: FigureChecker
    usage: TurnUsage
    tools: Sequence[Tool]  # that it may use; a call may list more, to share a cache
    seconds: float
    on_text: Callable[[str], None]
    on_begin: Callable[[], None]
    _replies: list[Reply] = field(default_factory=list)  # that the answer is made of
    _said: str = ""  # in those

    async def take(self, call: Call, fallback: Callable[[], Call] | None = None) -> TurnResult:
        try:
            try:
                return await self._converse(call, TRIES_BEFORE_FALLBACK if fallback else TRIES)
            except Unavailable as error:
                if not fallback:
                    raise
                return await self._fall_back(fallback(), error)
        except ModelError as error:
            redact, ask = self.services.settings.redact, self.usage.ask
            self.usage.error = redact(str(error))
            return Failure(step=ask.step, seat=ask.seat, status=error.status, cause=redact(error.words()))

    async def _fall_back(self, call: Call, cause: ModelError) -> Answer:
        """Redo the turn on the fallback model, from the start, since no model can take up another's thinking."""
        await self.journal.settle(self.usage)
        self._replies, self._said, self.usage.proposals, self.usage.attached = [], "", [], {}
        self.usage.fallback, self.usage.fallback_cause = call.model.name, self.services.settings.redact(str(cause))
        self.on_text("")
        try:
            answer = await self._converse(call, TRIES)
        except ModelError as error:
            last = error
            raise ModelError(
                lambda: _("{cause} The fallback failed too: {second}", cause=cause.words(), second=last.words()),
                status=error.status,
            ) from None
        why = self.services.settings.redact(cause.words())
        self.usage.notes.append(_("Answered by the fallback model, {model}. {cause}", model=call.model.name, cause=why))
        return answer

    async def _converse(self, wanted: Call, tries: int) -> Answer:
        caller = Caller(self.services, self.journal, self.usage, self.seconds, self._show, self.on_begin, tries)
        call, asked_again = wanted, False
        while True:
            last = call.last or len(call.history) + 1 >= self.usage.ask.calls
            call, reply = await caller.reply(replace(call, last=last))
            self.usage.tool_uses += map(_use_of, reply.searches)
            if reply.stop in ("tools", "paused") and not call.last:
                call = await self._after_tools(call, reply, caller)
            elif not asked_again and (again := reply_checks.second_try(call, reply, self.usage.ask.objection)):
                await self.journal.settle(self.usage, keep_room=bool(self._replies))
                call, asked_again = again, True
                self._show("")
            else:
                reply_checks.check(call, reply, has_advised=bool(self._said and self.usage.proposals))
                self.usage.notes += reply_checks.given_up(wanted, call)
                return self._answer(call, reply)

    async def _after_tools(self, call: Call, reply: Reply, caller: Caller) -> Call:
        await self.journal.settle(self.usage, keep_room=True)
        self._keep(reply)
        results = [await self._use(asked, caller) for asked in reply.tool_calls]
        return replace(call, history=(*call.history, Exchange(reply, results, remark="" if results else "Go on.")))

    def _keep(self, reply: Reply) -> None:
        """Add a reply's text to the answer, since what a seat writes before a tool call is often its advice."""
        self._replies.append(reply)
        text = reply.text.strip()
        self._said = text if text.startswith(self._said) else f"{self._said}\n\n{text}".strip()

    def _show(self, text: str) -> None:
        self.on_text(f"{self._said}\n\n{text}" if self._said else text)

    async def _use(self, call: ToolCall, caller: Caller) -> ToolResult:
        sources: set[Item] = set()
        attached = self.usage.attached
        try:
            tool = self._tool_named(call.name)
            call = replace(call, arguments=checked(tool, call.arguments))
            result = ToolResult(call, await self._run_tool(tool, call.arguments, caller, sources))
        except ToolError as error:
            result = ToolResult(call, self.services.settings.redact(str(error)), failed=True)
        if await self.journal.link(Item("turn", self.usage.invocation_id), sources):
            result, self.usage.attached = ToolResult(call, JUST_FORGOTTEN, failed=True), attached
        self.usage.tool_uses.append(_use_of(result).model_copy(update={"sources": tuple(sorted(sources))}))
        return replace(result, text=data(result.text, "result"))

    def _tool_named(self, name: str) -> Tool:
        for tool in self.tools:
            if tool.name == name:
                return tool
        raise ToolError(f"You may not use {name}.")

    async def _run_tool(self, tool: Tool, arguments: dict[str, Any], caller: Caller, sources: set[Item]) -> str:
        usage, run = self.usage, self.journal.run
        if tool.writes:
            if tool.vet:
                await tool.vet(Scope(self.services.db, run.id, run.chat_id, run.user_id), arguments)
            proposal = Proposal(
                invocation_id=usage.invocation_id,
                seat_name=usage.ask.seat.name,
                tool=tool.name,
                arguments=data_without_workings(arguments),
            )
            if proposal not in usage.proposals:
                usage.proposals.append(proposal)
            return PROPOSED if self._said else f"{PROPOSED} {UNSEEN}"
        found = self.journal.found | {source.url for reply in self._replies for source in reply.found}
        scope = Scope(self.services.db, run.id, run.chat_id, run.user_id, frozenset(found), self.usage.ask.blind)
        scope = replace(scope, check_figures=lambda text: self.figures.check(text, usage.tool_uses))
        references = self.journal.evidence.references
        scope = replace(scope, sources=sources, versions=references.versions if references else ())
        scope.attached.update(usage.attached)
        async with caller.on_the_clock():  # a tool gets half of what is left, so that the seat can still answer
            result = await toolbox.use(tool, scope, arguments, caller.seconds_left / 2)
        if scope.attached != usage.attached and not sources:  # the seat wrote it out, from whatever it was told
            scope.read(await self.journal.told())
        usage.attached = scope.attached  # only now, so that a call that fails attaches nothing
        return result

    def _answer(self, call: Call, reply: Reply) -> Answer:
        self._keep(reply)
        self.usage.cut_off = reply.stop == "length"
        return Answer(
            step=self.usage.ask.step,
            seat=self.usage.ask.seat,  # even after a fallback, since formats know an answer by its seat
            text=storable(reply_checks.unfenced(reply.text) if call.shape else self._said),
            cut_off=self.usage.cut_off,
            tool_uses=self.usage.tool_uses,
            found=[source for each in self._replies for source in each.found],
            cited=[source for each in self._replies for source in each.cited],
        )


def _use_of(result: ToolResult) -> ToolUse:
    return ToolUse(name=result.call.name, arguments=result.call.arguments, result=result.text, failed=result.failed)
