"""The real chamber: one pass of a format over a run."""

import asyncio
import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import structlog

from bot.core.evidence import Frozen
from bot.core.items import Item
from bot.core.language import _
from bot.core.posts import AttachedFile, Post, button, paragraphs, remark, rows
from bot.figures.wording import corrections
from bot.figures.workings import without_workings
from bot.formats import workings
from bot.formats.chamber import Answer, Ask, Bill, Failure, Question, Request, TurnFailed, TurnResult, split
from bot.formats.display import in_full
from bot.formats.outcome import OUTCOME, FounderReply, Outcome
from bot.models.calls import Call
from bot.runs import lifecycle
from bot.runs.drain import Drain
from bot.runs.figure_check import FigureChecker, marks
from bot.runs.journal import Journal
from bot.runs.progress import Progress
from bot.runs.services import RunServices
from bot.runs.turns import planning
from bot.runs.turns.prompt_cache import SharedCache
from bot.runs.turns.turn import Turn
from bot.runs.usage import TurnUsage
from bot.store import attachments, chats, ledger, runs
from bot.store.database import Tx
from bot.store.runs import Pause, Run

log = structlog.get_logger()

PROGRESS = "#board"
LOCAL_SECONDS = 300


class Waiting(Exception):
    """Raised to end a pass when the run has asked a person and must wait for the answer."""


class DurableChamber:
    """Carries out a format's effects, each once."""

    def __init__(self, services: RunServices, journal: Journal, request: Request, drain: Drain) -> None:
        self._services, self._journal, self._request, self._drain = services, journal, request, drain
        self._progress = Progress()
        self._replies: list[FounderReply] = []
        self._figures = FigureChecker(services.db, journal.run.chat_id, request)
        self._answers: list[Answer] = []
        self._cache = SharedCache(services, request.cast())

    @property
    def run_id(self) -> int:
        return self._journal.run.id

    async def ask(self, ask: Ask, progress: str | None = None) -> Answer:
        (result,) = await self.ask_all([ask], progress)
        if isinstance(result, Failure):
            raise TurnFailed(result)
        return result

    async def ask_all(self, asks: Sequence[Ask], progress: str | None = None) -> list[TurnResult]:
        saved = self._journal.saved
        results = {ask.step: _restored(saved[ask.step]) for ask in asks if ask.step in saved}
        if progress:
            self._progress.open(progress, asks)
            for step, result in results.items():
                self._progress.note(step, result)
        if due := [TurnUsage(ask) for ask in asks if ask.step not in results]:
            async with self._drain.taken():
                results |= {result.step: result for result in await self._round(due, watched=bool(progress))}
        self._figures.learn(results.values())
        self._answers += split(list(results.values()))[0]
        return [results[ask.step] for ask in asks]

    async def show(self, name: str, post: Post) -> None:
        await self._journal.once(name, lambda tx, run: lifecycle.tell(tx, run, post, name))

    async def attach(self, name: str, attached: AttachedFile) -> None:
        async def send(tx: Tx, run: Run) -> None:
            await attachments.add(tx, run, name, [attached])
            await attachments.send(tx, run, name)

        await self._journal.link(Item("attachments", self.run_id), await self._journal.told())
        await self._journal.once(name, send)

    async def conclude(self, outcome: Outcome) -> None:
        async def stored(tx: Tx, run: Run) -> dict[str, Any]:
            return outcome.model_copy(update={"replies": self._replies}).model_dump(mode="json")

        await self._journal.once(OUTCOME, stored)

    async def close(self, post: Post, outcome: Outcome | None) -> None:
        async def show(tx: Tx, run: Run) -> int:
            shown = await lifecycle.tell(tx, run, workings.with_button(post, run.id, self._answers), "closing")
            if outcome:
                await attachments.send(tx, run, outcome.step)
            return shown

        if outcome:
            await self.conclude(outcome)
        await self._journal.once("closing", show)

    async def keep(self, name: str, record: Frozen) -> str:
        keeper = self._services.keepers[type(record)]
        return str(await self._journal.once(name, lambda tx, run: keeper(tx, run, record)))

    async def bill(self) -> Bill:
        return await self._journal.bill()

    async def wait(self, name: str, question: Question, over: str | None = None) -> str:
        if name in self._journal.saved:
            said = str(self._journal.saved[name]["value"])
            self._figures.hear(said)
            if question.about:
                self._replies.append(FounderReply(question=question.about, reply=question.options.get(said, said)))
            return said

        async def pause(tx: Tx, run: Run) -> None:
            options, message = list(question.options.items()), over or name
            await lifecycle.tell(tx, run, _put(question, run), message)
            if question.hint:
                await chats.open_prompt(tx, run.place, run.user_id, "answer", {"run": run.id, "ticket": run.ticket})
            await ledger.release(tx, run.id)
            asked = Pause(message=message, name=name, options=options, typed=bool(question.hint))
            await runs.update(tx, run.id, status="waiting", pause=asked)

        await self._journal.write(pause)
        raise Waiting

    async def _round(self, turns: Sequence[TurnUsage], *, watched: bool) -> list[TurnResult]:
        thinking = f"*{_('thinking…')}*"
        notices = {PROGRESS: Post(text=self._progress.text, draft=True)} if watched else {}
        for ask in (turn.ask for turn in turns if turn.ask.heading):
            notices[ask.step] = Post(text=f"{ask.heading}\n{thinking}", draft=True, ring=ask.ring)
        entries = await self._journal.begin(turns, notices)
        chat, previews = self._journal.run.chat_id, self._services.previews

        def watch(ask: Ask, state: TurnResult | str) -> None:
            if watched:
                self._progress.note(ask.step, state)
                previews.set(chat, entries[PROGRESS], lambda: self._progress.text)
            if ask.heading and isinstance(state, str):
                previews.set(chat, entries[ask.step], partial(_preview, ask.heading, state or thinking))

        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._turn(turn, watch)) for turn in turns]
        finally:
            for entry_id in entries.values():
                previews.clear(chat, entry_id)
        if watched:
            await self._journal.write(lambda tx, run: lifecycle.tell(tx, run, Post(text=self._progress.text), PROGRESS))
        return [task.result() for task in tasks]

    async def _turn(self, usage: TurnUsage, watch: Callable[[Ask, TurnResult | str], None]) -> TurnResult:
        ask, services = usage.ask, self._services
        tools = await services.tools.allowed(ask.seat.tools)
        tools = [tool for tool in tools if not (tool.alone and self._journal.run.multi_seat)]

        def call_on(model: str) -> Call:
            moved = replace(ask, seat=ask.seat.model_copy(update={"model": model}))
            return replace(planning.call_for(moved, self._request.evidence, services.models), tools=tools)

        call, on_begin = await self._cache.join(ask.seat, call_on(ask.seat.model))
        seconds = services.settings.council_seat_timeout_seconds or (LOCAL_SECONDS if call.model.local else ask.seconds)
        turn = Turn(services, self._journal, self._figures, usage, tools, seconds, partial(watch, ask), on_begin)
        spare = services.models.fallback()
        result = await turn.take(call, partial(call_on, spare.name) if spare and spare != call.model else None)
        on_begin()
        if isinstance(result, Answer):
            result = await self._read(usage, result)
        for note in () if ask.heading else usage.notes:  # with no message of its own, each is said once a run
            await self.show(f"#note/{zlib.crc32(note.encode())}", Post(text=remark(note)))
        await self._journal.finish(usage, result, _message(self.run_id, ask, result, usage.notes))
        watch(ask, result)
        status = result.status if isinstance(result, Failure) else "success"
        log.info("turn ended", step=ask.step, model=call.model.name, status=status, cost_usd=str(usage.cost))
        return result

    async def _read(self, usage: TurnUsage, answer: Answer) -> Answer:
        """Check an answer's figures, take out their workings, and put what code finds in it on its audit row."""
        answer = await self._figures.read(answer, structured=bool(usage.ask.shape))
        if answer.figures or not usage.ask.shape:
            usage.findings |= marks(answer)
        if usage.ask.findings:
            usage.findings |= usage.ask.findings(answer)
        return answer


def _restored(stored: dict[str, Any]) -> TurnResult:
    return Failure.model_validate(stored) if "cause" in stored else Answer.model_validate(stored)


def _preview(heading: str, text: str) -> str:
    return f"{heading}\n\n{without_workings(text, unfinished=True)} ▍"


def _message(run_id: int, ask: Ask, result: TurnResult, notes: Sequence[str]) -> Post | None:
    if ask.heading and isinstance(result, Answer):
        text = paragraphs(ask.heading, (ask.frame or in_full)(result), corrections(result.figures), *map(remark, notes))
        post = Post(text=text, buttons=ask.buttons(result) if ask.buttons else (), answer=True, ring=ask.ring)
        return workings.with_button(post, run_id, [result], ask.step)
    return None


def _put(question: Question, run: Run) -> Post:
    if not question.options:
        return Post(text=question.text, hint=question.hint, ring=True)
    keys = [button(label, "pick", run.id, run.ticket, index) for index, label in enumerate(question.options.values())]
    keys += [button(_(question.cancel), "cancel", run.id)] if question.cancel else []
    keyboard = [*question.for_everyone, *rows(keys[: question.apart], 1), *rows(keys[question.apart :], question.width)]
    return Post(text=question.text, buttons=keyboard, ring=True)
