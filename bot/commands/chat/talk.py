"""Text that is no command: an answer to a prompt, a follow-up, or something to offer the council."""

from collections.abc import Callable
from functools import partial

from bot.commands.chat.follow_ups import answer_replied_to, follow_up
from bot.core.errors import Declined
from bot.core.posts import Button, Post, button, literal, paragraphs
from bot.routing import knowledge
from bot.routing.event import Event, Incoming
from bot.routing.intake import read
from bot.routing.routes import Routes
from bot.routing.seating import COFOUNDER
from bot.store import chats, outbox
from bot.store.database import Tx

routes = Routes()


async def hear(event: Event) -> None:
    async with event.services.db.read() as tx:
        answer = await answer_replied_to(tx, event)
        open_prompt = await chats.prompt(tx, event.place, event.person.id)
    if any(attachment.voice for attachment in event.incoming.attachments):
        if event.place.private or answer or open_prompt:
            await event.services.routes.prompts["voice"](event)
    elif answer and (event.text or event.incoming.attachments):
        await follow_up(event, *answer)
    elif open_prompt and (event.text or event.incoming.attachments):
        event.with_commit.append(partial(chats.close_prompt, place=event.place, user_id=event.person.id))
        await event.services.routes.prompts[open_prompt.kind](event, **open_prompt.data)
    elif event.place.private and (event.text or event.incoming.attachments):
        await _offer(event)


@routes.prompt("question")
async def question(event: Event, command: str, before: str) -> None:
    await event.redirect(command, text=f"{before} {event.incoming.text}", quoted=None)


async def _offer(event: Event) -> None:
    reading = await read(event, event.incoming.attachments)
    kept = [f"📊 Kept the table {literal(table.name)}. Every seat can query it." for table in reading.datasets]
    notes = [f"ℹ️ {literal(note)}" for note in reading.notes]
    async with event.commit() as tx:
        await knowledge.keep(tx, event, reading)
        await offer(tx, event, paragraphs(*kept, *notes, "Who should look at this? Nothing is spent until you tap."))


async def offer(tx: Tx, event: Event, text: str, instead: Callable[[int], Button] | None = None) -> None:
    """Put up buttons that send what the person said to the cofounder or the council, or one made from its draft id."""
    draft = await chats.add_draft(tx, event.chat_id, event.person.id, event.incoming.model_dump(mode="json"))
    labels = {COFOUNDER: f"Ask {event.services.personas['council'][COFOUNDER].name}", "council": "Ask the council"}
    keys = [instead(draft)] if instead else [button(label, "offer", draft, to) for to, label in labels.items()]
    await event.say(tx, Post(text=text, buttons=[keys]), f"offer/{draft}")


@routes.button("offer")
async def take_offer(event: Event, draft_id: str, command: str) -> None:
    said = await use_draft(event, int(draft_id), f"→ /{command}")
    await event.redirect(command, text=said.text, attachments=said.attachments, quoted=said.quoted)


async def use_draft(event: Event, draft_id: int, remark: str) -> Incoming:
    """What was said before the offer. The event's next commit uses the offer up."""
    async with event.services.db.read() as tx:
        draft = await chats.draft(tx, event.chat_id, draft_id)
    if not draft:
        raise Declined("That has been asked already, or is too old. Send it again.")
    event.require_author(draft.user_id)

    async def use_up(tx: Tx) -> None:
        if not await chats.drop_draft(tx, draft_id):
            raise Declined("That has been asked already.")
        await outbox.disarm(tx, event.chat_id, f"offer/{draft_id}", remark)

    event.with_commit.append(use_up)
    return Incoming.model_validate(draft.data)
