"""Every write of one attempt at a run. Each is fenced, safe to repeat, and outwaits a database restart."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from decimal import Decimal
from functools import cached_property
from typing import Any

from bot.core.evidence import StoredEvidence
from bot.core.items import Item, blanked
from bot.core.posts import Post
from bot.formats.chamber import Answer, Bill, TurnResult
from bot.runs import gates, lifecycle
from bot.runs.services import RunServices
from bot.runs.usage import TurnUsage
from bot.store import attachments, audit, handovers, items, ledger, outbox, runs
from bot.store.database import Tx
from bot.store.outages import until_available
from bot.store.runs import Run
from bot.tools.tool import Proposal


class Superseded(Exception):
    """Raised when the run was cancelled, or another worker has it. This attempt changes nothing more."""


class Journal:
    """Writes a run's checkpoints, bills and audit rows."""

    def __init__(self, services: RunServices, run: Run, saved: dict[str, Any]) -> None:
        self._services, self.run, self.saved = services, run, saved

    @property
    def found(self) -> set[str]:
        """The addresses that the finished turns' searches returned."""
        return {source["url"] for stored in self.saved.values() for source in stored.get("found", ())}

    @cached_property
    def evidence(self) -> StoredEvidence:
        return StoredEvidence.model_validate(self.saved[runs.REQUEST]["evidence"])

    @asynccontextmanager
    async def _fenced(self, *, linking: bool = False) -> AsyncIterator[Tx]:
        async with self._services.db.write() as tx:
            if linking:  # before the run's lock, as forgetting takes them
                await items.lock(tx, self.run.chat_id)
            run = await runs.get(tx, self.run.id, lock=True)
            if not run or (run.status, run.attempt) != ("running", self.run.attempt):
                raise Superseded
            self.run = run  # its chat may have a new id
            yield tx

    @until_available
    async def write(self, work: Callable[[Tx, Run], Awaitable[Any]]) -> Any:
        async with self._fenced() as tx:
            return await work(tx, self.run)

    @until_available
    async def link(self, made: Item, sources: Collection[Item]) -> set[Item]:
        """Record that a part of the run holds these items' words. Returns those forgotten since they were read."""
        if not sources:
            return set()
        async with self._fenced(linking=True) as tx:
            return await self._link(tx, made, sources)

    async def told(self) -> set[Item]:
        """The items whose words are in this pass's prompts."""
        return await self._services.db.look(items.sources_of, self.run.chat_id, Item("prompt", self.run.id))

    async def _link(self, tx: Tx, made: Item, sources: Collection[Item]) -> set[Item]:
        forgotten = await items.forgotten(tx, self.run.chat_id, sources)
        await items.link(tx, self.run.chat_id, made, set(sources) - forgotten)
        return forgotten

    async def once(self, name: str, effect: Callable[[Tx, Run], Awaitable[Any]]) -> Any:
        """Carry out an effect unless its checkpoint exists, and return its value. The two commit together."""

        async def checkpoint(tx: Tx, run: Run) -> Any:
            if not (done := (await runs.saved(tx, run.id, name)).get(name)):
                await runs.save(tx, run.id, name, done := {"value": await effect(tx, run)})
            return done

        if name not in self.saved:
            self.saved[name] = await self.write(checkpoint)
        return self.saved[name]["value"]

    @until_available
    async def begin(self, turns: Sequence[TurnUsage], notices: dict[str, Post]) -> dict[str, int]:
        """Write the turns' rows in seating order and put up their notices. Returns each notice's outbox id."""
        async with self._fenced() as tx:
            begun = {row.step: row.id for row in await audit.of_run(tx, self.run.id, "running")}
            for turn in turns:
                step, seat = turn.ask.step, turn.ask.seat
                turn.invocation_id = begun.get(step) or await audit.begin(
                    tx, self.run, step, seat.id, seat.model, turn.metadata
                )
            return {name: await lifecycle.tell(tx, self.run, post, name) for name, post in notices.items()}

    @until_available
    async def reserve(self, turn: TurnUsage, worst: Decimal, guess: Decimal) -> None:
        async with self._fenced() as tx:
            settings = self._services.settings
            budget, share = settings.council_daily_budget_usd, await gates.share_for(tx, self.run, settings)
            await ledger.reserve(tx, self.run.id, turn.invocation_id, worst, guess, budget, share)
            if turn.fallback:  # so that a call lost in a crash is charged to the model that it went to
                await _audit(tx, turn)

    @until_available
    async def settle(self, turn: TurnUsage, *, keep_room: bool = False) -> None:
        async with self._fenced() as tx:
            await ledger.settle(tx, self.run.id, turn.invocation_id, turn.last_cost, keep_room=keep_room)
            await _audit(tx, turn)

    @until_available
    async def finish(self, turn: TurnUsage, outcome: TurnResult, post: Post | None) -> None:
        """End a turn: commit its bill, audit row, checkpoint, message and files together, or not at all."""
        step, stored = outcome.step, outcome.model_dump(mode="json")
        if isinstance(outcome, Answer):
            ending = {"status": "success", "assistant_response": outcome.text}
        else:
            ending = {"status": outcome.status, "error_message": turn.error or outcome.cause}
        cited = {item for figure in outcome.figures for item in figure.sources} if isinstance(outcome, Answer) else ()
        async with self._fenced(linking=bool(cited)) as tx:
            if not await _audit(tx, turn, **ending):
                return  # an earlier try committed
            stored = blanked(stored, await self._link(tx, Item("turn", turn.invocation_id), cited))
            tx.signal(lifecycle.TurnEnded(ending["status"]))
            await ledger.settle(tx, self.run.id, turn.invocation_id, turn.last_cost)
            await runs.save(tx, self.run.id, step, stored)
            attached = list(turn.attached.values()) if isinstance(outcome, Answer) else []
            await attachments.add(tx, self.run, step, attached)
            if post:
                await lifecycle.tell(tx, self.run, post, step)
                if attached:
                    await attachments.send(tx, self.run, step)
            elif turn.ask.heading:
                await outbox.take_down(tx, self.run.chat_id, self.run.message(step))
            for proposal in turn.proposals if isinstance(outcome, Answer) else ():
                await self._services.keepers[Proposal](tx, self.run, proposal)
        self.saved[step] = stored

    @until_available
    async def bill(self) -> Bill:
        async with self._services.db.read() as tx:
            seconds = (tx.now - self.run.created_at).total_seconds()
            return Bill(cost=await audit.cost_of(tx, self.run.id), seconds=seconds)


async def _audit(tx: Tx, turn: TurnUsage, **ending: Any) -> bool:
    """Bring the turn's audit row up to date. False if it has ended already."""
    if turn.fallback and any(turn.before_fallback.values()):
        await handovers.record(tx, turn.invocation_id, turn.ask.seat.model, **turn.before_fallback)
    return await audit.update(tx, turn.invocation_id, **turn.columns, **ending)
