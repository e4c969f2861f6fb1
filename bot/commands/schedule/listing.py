"""/reminders: what is to come in this chat, and the buttons that end it."""

from bot.commands.schedule.steps import close_step
from bot.commands.schedule.wording import what, when
from bot.core.errors import Declined
from bot.core.language import N_, _
from bot.core.posts import Post, button, literal, paragraphs, rows
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import schedule
from bot.store.database import Tx
from bot.store.schedule import STEP

routes = Routes()

PAGE = 12


@routes.command("reminders", N_("See and end what is scheduled"))
async def list_entries(event: Event) -> None:
    async with event.commit() as tx:
        await event.say(tx, await _page(tx, event, 0))


@routes.button("reminders")
async def turn_page(event: Event, skip: str) -> None:
    async with event.commit() as tx:
        await event.edit(tx, await _page(tx, event, int(skip)))


@routes.button("unremind")
async def end(event: Event, entry_id: str, skip: str = "") -> None:
    """End a scheduled entry. If the press came from the list, draw the list again at `skip`."""
    async with event.commit() as tx:
        if not (entry := await schedule.get(tx, event.chat_id, int(entry_id))):
            raise Declined(_("That is over already. /reminders lists what is to come."))
        event.require_author(entry.user_id)
        await (close_step(tx, entry, "dropped") if entry.kind == STEP else schedule.delete(tx, entry.id))
        ended = _("🔕 That will not come again.")
        await event.edit(tx, await _page(tx, event, int(skip)) if skip else ended)


async def _page(tx: Tx, event: Event, skip: int) -> Post:
    entries = await schedule.of_chat(tx, event.chat_id, schedule.LISTED)
    if not (coming := [entry for entry in entries if entry.due_at]):
        return Post(text=_("Nothing is scheduled here. Try: /remind every Monday 9:00 Send the team update"))
    skip = min(skip, (len(coming) - 1) // PAGE * PAGE)
    shown = list(enumerate(coming, 1))[skip : skip + PAGE]
    lines = [f"**{number}.** {literal(when(entry))}\n{literal(await what(tx, entry))}" for number, entry in shown]
    keys = rows([button(f"🗑 {number}", "unremind", entry.id, skip) for number, entry in shown], 4)
    turns = [button(_("‹ Sooner"), "reminders", skip - PAGE)] if skip else []
    if skip + PAGE < len(coming):
        turns.append(button(_("Later ›"), "reminders", skip + PAGE))
    heading = _("**Scheduled** ({zone}). Tap a number to end that one.", zone=literal(str(tx.now.tzinfo)))
    return Post(text=paragraphs(heading, *lines), buttons=[*keys, turns] if turns else keys)
