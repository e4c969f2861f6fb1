"""Steering a run: /cancel, Resume, and answers to its questions."""

from bot.core.errors import Declined
from bot.core.money import dollars
from bot.core.posts import Post
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import audit, chats, runs
from bot.store.database import Tx
from bot.store.runs import Run, Status

routes = Routes()


@routes.command("cancel", "Stop your run")
async def cancel(event: Event) -> None:
    async with event.commit() as tx:
        here = [run for run in await runs.having(tx, runs.OPEN, event.chat_id) if run.place == event.place]
        if not here:
            await event.say(tx, "Nothing is running here now.")
        for run in [run for run in here if run.user_id == event.person.id] or here:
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
        if run.pause.typed:
            await chats.close_prompt(tx, run.place, run.user_id)
        await event.services.admissions.answer(tx, run, *run.pause.options[int(index)])


@routes.prompt("answer")
async def answer(event: Event, run: int, ticket: int) -> None:
    async with event.commit() as tx:
        await event.services.admissions.answer(tx, await _paused(tx, event, run, ticket, "waiting"), event.text)


async def _paused(tx: Tx, event: Event, run_id: int | str, ticket: int | str, status: Status) -> Run:
    """The ticket tells this pause from a later one, so a second tap does nothing."""
    run = await event.run(tx, run_id, steer=True)
    if (run.status, run.ticket) != (status, int(ticket)) or not run.pause:
        raise Declined("That has been answered already, or the run has ended.")
    return run


async def _cancel(tx: Tx, run: Run) -> None:
    if run.status in runs.OPEN:
        await lifecycle.cancel(tx, run)
        cost = await audit.cost_of(tx, run.id)
        spent = f"It cost {dollars(cost)}." if cost else "Nothing was spent."
        await lifecycle.tell(tx, run, Post(text=f"Run {run.id} is cancelled. {spent}"))
