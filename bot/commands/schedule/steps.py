"""Asks about a decision's next step when it comes due, with the buttons Done, Later and Drop."""

from datetime import datetime, timedelta

from bot.commands.schedule.firing import put_off_until_morning
from bot.core.days import written
from bot.core.errors import Declined
from bot.core.language import N_, _
from bot.core.posts import Post, button, literal
from bot.decisions import cards
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.schedule.repeats import MORNING
from bot.store import decisions, outbox, schedule
from bot.store.database import Tx
from bot.store.schedule import STEP, Entry

routes = Routes()

LATER = timedelta(days=3)
LABELS = {"done": N_("Done"), "later": N_("Later"), "dropped": N_("Drop")}


@routes.entry(STEP)
async def ask_about(event: Event, entry: Entry) -> None:
    async with event.commit() as tx:
        decision = await decisions.get(tx, event.chat_id, entry.decision_id or 0)
        if not decision or await put_off_until_morning(tx, entry):
            return
        text = _("⏰ **A step is due: {topic}**\n{step}", topic=literal(decision.topic), step=literal(entry.text))
        keys = [button(_(label), "step", entry.id, choice) for choice, label in LABELS.items()]
        await outbox.take_down(tx, event.chat_id, f"step/{entry.id}")
        await event.say(tx, Post(text=text, buttons=[keys], ring=True), f"step/{entry.id}", shows=[entry.item])


@routes.button("step")
async def answer(event: Event, entry_id: str, choice: str) -> None:
    """Mark a step done, put it off or drop it. Any member may mark it done, since it may have been theirs to do."""
    async with event.commit() as tx:
        entry = await schedule.get(tx, event.chat_id, int(entry_id))
        if not entry or entry.kind != STEP or entry.outcome or choice not in LABELS:
            raise Declined(_("That button is out of date."))
        step = literal(entry.text)
        if choice == "later":
            day = tx.today + LATER
            await schedule.update(tx, entry.id, due_at=datetime.combine(day, MORNING, tx.now.tzinfo))
            return await event.edit(tx, _("⏰ I will ask again on {day}: {step}", day=written(day), step=step))
        if choice == "dropped":
            event.require_author(entry.user_id)
        await close_step(tx, entry, choice)
        closed = _("✅ Done: {step}", step=step) if choice == "done" else _("✖️ Dropped: {step}", step=step)
        return await event.edit(tx, closed)


async def close_step(tx: Tx, entry: Entry, outcome: str) -> None:
    await schedule.update(tx, entry.id, outcome=outcome, due_at=None)
    if decision := await decisions.get(tx, entry.place.chat, entry.decision_id or 0):
        await cards.refresh(tx, decision)
