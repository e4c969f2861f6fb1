"""The offer: buttons under what a person sent, so that nothing is spent until they choose who is to read it."""

from collections.abc import Callable
from functools import partial

from bot.commands.chat import follow_ups
from bot.core.errors import Declined
from bot.core.items import Item
from bot.core.language import _
from bot.core.posts import Button, Post, button, literal, paragraphs, remark
from bot.intake import knowledge
from bot.intake.seating import COFOUNDER
from bot.intake.submission import read
from bot.routing.event import Event
from bot.routing.incoming import Incoming, Kept
from bot.routing.routes import Routes
from bot.store import chats, items, outbox
from bot.store.database import Tx

routes = Routes()


async def keep_and_offer(event: Event) -> None:
    incoming = event.incoming
    reading = await read(event, incoming.attachments)
    if event.place.private and not event.text:
        asking = _("Type your question about it, or choose who should look. Nothing is spent until then.")
    else:
        asking = _("Who should look at this? Nothing is spent until you tap.")
    async with event.commit() as tx:
        files = await knowledge.keep(tx, event, reading)
        if incoming.attachments:
            uploads = [version.id for version in files.versions]
            kept = [*incoming.kept, Kept(documents=list(files.ids.values()), uploads=uploads, notes=reading.notes)]
            event.incoming = incoming.model_copy(update={"attachments": (), "kept": kept})
        await offer(tx, event, paragraphs(*map(remark, reading.notes), asking))


async def offer(tx: Tx, event: Event, text: str, instead: Callable[[int], Button] | None = None) -> None:
    """Put up buttons that send what the person said to an adviser or the council, or one made from its draft id."""
    draft = await chats.add_draft(tx, event.chat_id, event.person.id, event.incoming.model_dump(mode="json"))
    sent = [Item("document", each) for kept in event.incoming.kept for each in kept.documents]
    sent += [Item("upload", each) for kept in event.incoming.kept for each in kept.uploads]
    await items.link(tx, event.chat_id, Item("draft", draft), sent)
    keys = [instead(draft)] if instead else await _choices(tx, event, draft)
    await event.say(tx, Post(text=text, buttons=[keys]), f"offer/{draft}")


async def _choices(tx: Tx, event: Event, draft: int) -> list[Button]:
    """The offer's buttons: the seat that the person was just talking with, then the cofounder, then the council."""
    cofounder = event.services.personas["council"][COFOUNDER]
    keys = {cofounder.id: button(_("Ask {name}", name=cofounder.name), "offer", draft, COFOUNDER)}
    if speaker := await follow_ups.current(tx, event):
        keys.pop(speaker.seat.id, None)
        keys = {speaker.seat.id: button(_("Ask {name}", name=speaker.seat.name), "go-on", draft, speaker.run.id)} | keys
    return [*keys.values(), button(_("Ask the council"), "offer", draft, "council")]


@routes.button("offer")
async def take_offer(event: Event, draft_id: str, command: str) -> None:
    await take_up(event, int(draft_id), f"→ /{command}")
    await event.redirect(command)


@routes.button("go-on")
async def go_on(event: Event, draft_id: str, run_id: str) -> None:
    async with event.services.db.read() as tx:
        speaker = await follow_ups.last_speaker(tx, await event.run(tx, run_id))
    if not speaker:
        return await take_offer(event, draft_id, COFOUNDER)
    await take_up(event, int(draft_id), f"→ {literal(speaker.seat.name)}")
    return await follow_ups.go_on(event, speaker)


async def take_up(event: Event, draft_id: int, note: str) -> Incoming:
    """Give the event what was said before the offer, and return that. The event's next commit uses the offer up."""
    async with event.services.db.read() as tx:
        draft = await chats.draft(tx, event.chat_id, draft_id)
    if not draft:
        raise Declined(_("That has been asked already, or is too old. Send it again."))
    event.require_author(draft.user_id)
    event.with_commit.append(partial(_use_up, event=event, draft_id=draft_id, note=note))
    said = Incoming.model_validate(draft.data)
    content = {part: getattr(said, part) for part in ("text", "attachments", "kept", "forwarded", "quoted", "dictated")}
    event.incoming = event.incoming.model_copy(update=content)
    return said


async def _use_up(tx: Tx, event: Event, draft_id: int, note: str = "") -> None:
    if not await chats.drop_draft(tx, draft_id):
        raise Declined(_("That has been asked already."))
    await outbox.disarm(tx, event.chat_id, f"offer/{draft_id}", note)


async def unasked(tx: Tx, event: Event) -> dict[int, Incoming]:
    """The files and forwards that the person has just sent here, and whose offers are still open, by draft id."""
    drafts = await chats.drafts_since(tx, event.chat_id, event.person.id, await follow_ups.began(tx, event))
    sent = {draft.id: Incoming.model_validate(draft.data) for draft in drafts if "place" in draft.data}
    return {key: said for key, said in sent.items() if said.place == event.place and (said.kept or said.forwarded)}


def take_in(event: Event, unasked: dict[int, Incoming]) -> None:
    """Add the files and forwards of `unasked` to this message. The event's next commit uses their offers up."""
    parts = [*unasked.values(), event.incoming]
    kept = [files for said in parts for files in said.kept]
    forwarded = [message for said in parts for message in said.forwarded]
    event.incoming = event.incoming.model_copy(update={"kept": kept, "forwarded": forwarded})
    event.with_commit += [partial(_use_up, event=event, draft_id=draft_id) for draft_id in unasked]
