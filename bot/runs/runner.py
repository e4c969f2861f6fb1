"""Takes a queued run and passes its format over it, from the top."""

from collections import Counter
from contextlib import suppress
from functools import partial

import structlog

from bot.core.errors import UserError, ungrouped
from bot.core.evidence import Evidence
from bot.core.items import Item
from bot.core.language import ENGLISH, _, speaking
from bot.core.posts import literal
from bot.formats.chamber import Aborted, Question
from bot.formats.display import estimated
from bot.library import search
from bot.library.evidence import fill
from bot.runs import lifecycle
from bot.runs.chamber import DurableChamber, Waiting
from bot.runs.drain import Drain
from bot.runs.journal import Journal, Superseded
from bot.runs.services import RunServices
from bot.store import audit, chats, items, outbox, runs, workers
from bot.store.database import Tx
from bot.store.outages import until_available
from bot.store.runs import Run

log = structlog.get_logger()

INTERRUPTIONS = 3


class Runner:
    """Carries out one worker's runs."""

    def __init__(self, services: RunServices, worker: str) -> None:
        self._services, self._worker = services, worker
        self.drain = Drain()

    async def run(self, run_id: int, ticket: int) -> None:
        with structlog.contextvars.bound_contextvars(run_id=run_id), suppress(Superseded):
            if journal := await self._take(run_id, ticket):
                log.info("run started", command=journal.run.command, attempt=journal.run.attempt)
                with speaking(journal.saved.get(runs.REQUEST, {}).get("language", ENGLISH)):
                    await self._see_through(journal)

    @until_available
    async def _take(self, run_id: int, ticket: int) -> Journal | None:
        async with self._services.db.write() as tx:
            run = await runs.get(tx, run_id, lock=True)
            if not run or run.ticket != ticket or run.status not in runs.ACTIVE:
                return None
            if run.status == "running" and run.worker != self._worker and await workers.is_alive(tx, str(run.worker)):
                return None  # one of us froze, and woke
            await items.unlink(tx, run.chat_id, Item("prompt", run.id))  # of an earlier pass
            run = await runs.update(tx, run.id, status="running", attempt=run.attempt + 1, worker=self._worker)
            await outbox.take_down(tx, run.chat_id, run.message("#wait"))
            if steps := await lifecycle.abandon_turns(tx, run, "interrupted", "The process stopped in mid-turn."):
                counts = Counter(row.step for row in await audit.of_run(tx, run.id, "interrupted"))
                if any(counts[step] % INTERRUPTIONS == 0 for step in steps):  # a Resume earns three more
                    await _give_up(tx, run)
                    return None
            return Journal(self._services, run, await runs.saved(tx, run.id))

    async def _see_through(self, journal: Journal) -> None:
        try:
            conclusion = await self._deliberate(journal)
        except Exception as raised:
            error = ungrouped(raised)
            if not isinstance(error, Waiting | Superseded):
                retry = [failure.step for failure in error.failures] if isinstance(error, Aborted) else []
                await journal.write(partial(lifecycle.fail, text=_explained(error), retry=retry))
            log.info("run stopped", reason=type(error).__name__)
        else:
            await journal.write(partial(_complete, conclusion=conclusion))
            log.info("run completed")

    async def _deliberate(self, journal: Journal) -> str:
        format = self._services.formats[journal.run.format]
        request = format.request.model_validate(
            journal.saved[runs.REQUEST] | {"evidence": await self._evidence(journal)}
        )
        chamber = DurableChamber(self._services, journal, request, self.drain)
        if request.confirm:
            text = " ".join([estimated(request.estimate), _("Go ahead?")])
            await chamber.wait("#confirm", Question(text, {"yes": _("Yes")}, cancel=_("No")))
        return await format.run(chamber, request)

    async def _evidence(self, journal: Journal) -> Evidence:
        """Draw what the seats are told, and record its items, so that forgetting one stops this pass."""
        while True:
            evidence = await self._services.db.look(fill, journal.run.chat_id, journal.run.question, journal.evidence)
            if not await journal.link(Item("prompt", journal.run.id), evidence.items()):
                return evidence


async def _give_up(tx: Tx, run: Run) -> None:
    with speaking(await chats.language(tx, run.chat_id)):
        text = _("**Run aborted.** The same turn was interrupted three times. Resume once the bot stays up.")
        await lifecycle.fail(tx, run, text, retry=[])


async def _complete(tx: Tx, run: Run, conclusion: str) -> None:
    await search.index(tx, await lifecycle.end(tx, run, "completed", conclusion=conclusion))


def _explained(error: BaseException) -> str:
    if isinstance(error, Aborted):
        return str(error)
    if isinstance(error, UserError):  # a key or a price went missing since the run was admitted
        return _("**Run aborted.** {cause}", cause=literal(str(error)))
    log.error("run crashed", exc_info=error)
    return _("**Run aborted** by a fault in the bot, which its log describes. What was answered is kept.")
