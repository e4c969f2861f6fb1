"""Steering a run: /cancel, Resume, and answers to its questions."""

from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.core.money import dollars
from bot.core.posts import Post, paragraphs
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import audit, chats, runs
from bot.store.database import Tx
from bot.store.runs import Run, Status

routes = Routes()


@routes.command("cancel", N_("Stop your run"))
async def cancel(event: Event) -> None:
    async with event.commit() as tx:
        here = [run for run in await runs.having(tx, runs.OPEN, event.chat_id) if run.place == event.place]
        if not here:
            await event.say(tx, _("Nothing is running here now."))
        own = [run for run in here if run.user_id == event.person.id]
        for run in own or here:
            await _cancel(tx, await event.run(tx, run.id, steer=True))


@routes.button("cancel")
async def press_cancel(event: Event, run_id: str) -> None:
    async with event.commit() as tx:
        await _cancel(tx, await event.run(tx, run_id, steer=True))


@routes.button("resume")
async def resume(event: Event, run_id: str, ticket: str) -> None:
    async with event.commit() as tx:
        await event.services.admissions.resume(tx, await _paused(tx, event, run_id, ticket, "failed"))


@routes.button("pick")
async def pick(event: Event, run_id: str, ticket: str, index: str) -> None:
    async with event.commit() as tx:
        run = await _paused(tx, event, run_id, ticket, "waiting")
        assert run.pause
        await _answer(tx, event, run, *run.pause.options[int(index)])


@routes.prompt("answer")
async def answer(event: Event, run: int, ticket: int) -> None:
    """Answer a waiting run's question with typed text. A question that has only buttons takes the label of one."""
    words = paragraphs(event.text, *(message.text for message in event.incoming.forwarded))
    async with event.commit() as tx:
        waiting = await _paused(tx, event, run, ticket, "waiting")
        assert waiting.pause
        if waiting.pause.typed:
            if not words or event.incoming.attachments:
                raise UserError(_("That question takes text only. Type your answer."))
            return await _answer(tx, event, waiting, words)
        for value, label in waiting.pause.options:
            if label.casefold() == words.casefold().rstrip(".!"):
                return await _answer(tx, event, waiting, value, label)
        raise UserError(_("That question is answered with one of its buttons. /cancel ends the run."))


async def _answer(tx: Tx, event: Event, run: Run, value: str, label: str = "") -> None:
    if run.pause and run.pause.typed:
        await chats.close_prompt(tx, run.place, run.user_id)
    await event.services.admissions.answer(tx, run, value, label)


async def _paused(tx: Tx, event: Event, run_id: int | str, ticket: int | str, status: Status) -> Run:
    """The run, if it is still in the pause that `ticket` names. Otherwise raises Declined, as on a second tap."""
    run = await event.run(tx, run_id, steer=True)
    if (run.status, run.ticket) != (status, int(ticket)) or not run.pause:
        raise Declined(_("That has been answered already, or the run has ended."))
    return run


async def _cancel(tx: Tx, run: Run) -> None:
    if run.status in runs.OPEN:
        await lifecycle.cancel(tx, run)
        cost = await audit.cost_of(tx, run.id)
        if cost:
            text = _("Run {run} is cancelled. It cost {cost}.", run=run.id, cost=dollars(cost))
        else:
            text = _("Run {run} is cancelled. Nothing was spent.", run=run.id)
        await lifecycle.tell(tx, run, Post(text=text))
