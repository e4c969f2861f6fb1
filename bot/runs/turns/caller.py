"""Gets one reply from a model: paid for before it is asked, retried while that may help, and on the clock."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from decimal import Decimal

import structlog

from bot.core.language import _
from bot.core.money import dollars
from bot.core.text import duration
from bot.models.calls import Call, Meter, Reply
from bot.models.failures import ModelError, Transient, Unavailable
from bot.models.prices import Usage
from bot.runs import gates
from bot.runs.journal import Journal
from bot.runs.services import RunServices
from bot.runs.turns import limits, planning
from bot.runs.usage import TurnUsage
from bot.store import ledger

log = structlog.get_logger()

TRIES = 7
LOOK_AGAIN = 0.25  # seconds between looks at a budget that other calls have reserved
LONGEST_WAIT = 900  # for those calls


@dataclass
class Caller:
    """Makes one turn's calls to one model, within the seat's time."""

    services: RunServices
    journal: Journal
    usage: TurnUsage
    seconds: float
    on_text: Callable[[str], None]
    on_begin: Callable[[], None]
    tries: int = TRIES
    _used: float = 0

    @property
    def seconds_left(self) -> float:
        return self.seconds - self._used

    async def reply(self, wanted: Call) -> tuple[Call, Reply]:
        """Call the model, with retries. Returns the call as made, maybe thriftier, and its reply. Raises ModelError."""
        lacks = self.services.models.lacks[wanted.model.name]
        tries = 0
        while True:
            call = await self._fund(wanted.without(lacks))
            pause = 0.0
            try:
                return call, await self._stream(call)
            except Transient as error:
                tries += 1
                pause = 2**tries * random.uniform(0.2, 0.3) if error.retry_after is None else error.retry_after
                if tries == self.tries or pause >= self.seconds_left:
                    raise
                log.warning("retrying", step=self.usage.ask.step, cause=str(error), seconds=round(pause, 1))
            except ModelError as error:
                if not self.services.models.learn(call, error):
                    raise
                log.warning("going on without", feature=error.lacks, model=call.model.name, cause=str(error))
            await self.journal.settle(self.usage, keep_room=bool(call.history))
            self.on_text("")
            async with self.on_the_clock():
                await asyncio.sleep(pause)

    @asynccontextmanager
    async def on_the_clock(self) -> AsyncIterator[None]:
        """Count the block against the seat's time.

        Only the model's and the tools' time counts, so a slow database never times out a paid answer.
        """
        started = time.monotonic()
        try:
            yield
        finally:
            self._used += time.monotonic() - started

    async def _stream(self, call: Call) -> Reply:
        backend = await self.services.models.backend(call.model)
        meter = Meter(self.on_text, self.on_begin)
        try:
            async with self.on_the_clock(), asyncio.timeout(self.seconds_left):
                return await backend.stream(call, meter)
        except TimeoutError:
            kind = ModelError if meter.begun else Unavailable  # a slow model is not down, and a silent one is
            raise kind(
                lambda: _(
                    "{model} took over {time}. Try again, or raise COUNCIL_SEAT_TIMEOUT_SECONDS.",
                    model=call.model.name,
                    time=duration(self.seconds),
                ),
                status="timeout",
            ) from None
        finally:
            self.usage.charge(call, meter)

    async def _fund(self, wanted: Call) -> Call:
        """Reserve the best form of the call that the cap and the budget allow, once other calls have settled."""
        cap, deadline = self.services.settings.council_call_cap_usd, time.monotonic() + LONGEST_WAIT
        call = limits.fit(wanted, cap)
        if not call:
            raise ModelError(lambda: str(limits.objection(wanted, cap)), status="budget_exceeded")
        while True:
            guess = call.model.price.of(call.guess() + Usage(output=planning.TYPICAL_ANSWER))
            try:
                await self.journal.reserve(self.usage, limits.reservation(call), guess)
            except ledger.OverBudget as short:
                within_reach = short.soon if time.monotonic() < deadline else short.left
                if short.needed <= within_reach:
                    await asyncio.sleep(LOOK_AGAIN)
                elif not (call := limits.fit(wanted, cap, within_reach)):
                    raise _over_budget(limits.least(wanted), short) from None
            else:
                return call


def _over_budget(needed: Decimal, short: ledger.OverBudget) -> ModelError:
    if short.of_members:
        return ModelError(lambda: gates.over_share(needed, short.left), status="budget_exceeded")
    return ModelError(
        lambda: _(
            "The call could cost {needed}, and today's budget has {left} free. "
            "Try tomorrow, or raise COUNCIL_DAILY_BUDGET_USD.",
            needed=dollars(needed),
            left=dollars(short.left),
        ),
        status="budget_exceeded",
    )
