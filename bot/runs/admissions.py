"""What people do to runs: ask for one, answer it, resume it."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from bot.config.settings import Settings
from bot.core.errors import Refused
from bot.core.language import _
from bot.core.money import ZERO
from bot.core.posts import Place, literal
from bot.formats.chamber import Format, Request
from bot.models.catalog import Catalog
from bot.runs import gates, lifecycle
from bot.runs.turns import limits, planning
from bot.store import outbox, runs
from bot.store.database import Tx
from bot.store.runs import Run
from bot.tools.toolbox import Toolbox

LATE = timedelta(seconds=10)  # less could be a difference between our clock and Telegram's


class Admissions:
    """Puts requests through the gates and into the queue."""

    def __init__(self, settings: Settings, models: Catalog, tools: Toolbox) -> None:
        self._settings, self._models, self._tools = settings, models, tools

    def priced(self, request: Request) -> Request:
        turns = zip(request.cast(), planning.expected_calls(request, self._models), strict=True)
        calls = [replace(call, tools=self._tools.offered(seat.tools)) for seat, call in turns]
        return request.model_copy(update={"estimate": planning.estimate(calls, self._settings.council_call_cap_usd)})

    async def admit(
        self,
        tx: Tx,
        place: Place,
        user_id: int,
        command: str,
        format: Format[Any],
        request: Request,
        sent_at: datetime | None = None,
    ) -> Run:
        """Queue a priced request. The rate limit goes by when its message was sent. Raises TurnedAway."""
        headroom = self._settings.council_headroom_usd if format.fixed_headroom else 2 * request.estimate.cost
        async with gates.entering(
            tx,
            self._settings,
            chat_id=place.chat,
            thread_id=place.thread,
            user_id=user_id,
            asked_at=sent_at if sent_at and tx.now - sent_at > LATE else None,
            command=command,
            question=request.question,
            format=format.name,
            multi_seat=format.multi_seat,
            headroom_usd=headroom if format.multi_seat and request.estimate.cost else ZERO,
        ) as run:
            await gates.hold_headroom(tx, run, self._settings)
            self._pass_call_limits(request)
        await lifecycle.freeze(tx, run, request)
        return await lifecycle.queue(tx, run)

    async def answer(self, tx: Tx, run: Run, value: str, label: str = "") -> Run:
        """Save the person's answer to a locked, waiting run, and queue it again."""
        assert run.pause
        await runs.save(tx, run.id, run.pause.name, {"value": value})
        return await self._go_on(tx, run, remark=label and f"→ {literal(label)}")

    async def resume(self, tx: Tx, run: Run) -> Run:
        """Queue a locked, failed run again, dropping only the failed turns that stopped it."""
        assert run.pause
        await runs.unsave(tx, run.id, run.pause.retry)
        return await self._go_on(tx, run, remark=f"→ {_('Resumed')}")

    async def _go_on(self, tx: Tx, run: Run, remark: str) -> Run:
        """Hold a paused run's headroom again, take its buttons away, and queue it.

        If the headroom is refused, the caller's transaction rolls back and the buttons stay.
        """
        assert run.pause
        await gates.hold_headroom(tx, run, self._settings)
        await outbox.disarm(tx, run.chat_id, run.message(run.pause.message), remark)
        return await lifecycle.queue(tx, run)

    def _pass_call_limits(self, request: Request) -> None:
        for call in planning.expected_calls(request, self._models):
            if objection := limits.objection(call, self._settings.council_call_cap_usd):
                raise Refused(objection)
