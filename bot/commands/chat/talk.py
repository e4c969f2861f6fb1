"""Text that is no command: a reply, an answer to a prompt, the next words of a conversation, or a matter to offer."""

from functools import partial

from bot.commands.chat import advisers, follow_ups, offering, replies, settings
from bot.core.language import N_, _
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import chats, documents

routes = Routes()
routes.include(offering.routes)
routes.include(settings.routes)


async def hear(event: Event) -> None:
    incoming = event.incoming
    if not (event.text or incoming.attachments or incoming.forwarded or incoming.mentioned):
        return
    async with event.services.db.read() as tx:
        replied = await replies.handler_of(tx, event)
        open_prompt = await chats.prompt(tx, event.place, event.person.id)
    if not (replied or open_prompt or incoming.mentioned or event.place.private):
        return
    if any(attachment.voice for attachment in incoming.attachments):
        await event.services.routes.prompts["voice"](event)
    elif not (event.text or incoming.attachments or incoming.forwarded or (incoming.quoted and not replied)):
        await event.redirect("cofounder", quoted=None)  # a bare @mention, which is asked what it wants
    elif replied:
        await replied(event)
    elif persona := advisers.addressed(event):
        await advisers.ask_by_name(persona, event)
    elif open_prompt:
        event.with_commit.append(partial(chats.close_prompt, place=event.place, user_id=event.person.id))
        await event.services.routes.prompts[open_prompt.kind](event, **open_prompt.data)
    else:
        await _converse(event)


async def _converse(event: Event) -> None:
    """Answer at once if the text continues a conversation, asks about a file or names the bot. Else offer buttons."""
    incoming = event.incoming
    async with event.services.db.read() as tx:
        speaker = await follow_ups.current(tx, event)
        unasked = await offering.unasked(tx, event)
        ask_first = (await settings.in_force(tx, event)).ask_first
    has_files = incoming.attachments or (incoming.quoted and incoming.quoted.attachments)
    expected = speaker or unasked or has_files or incoming.mentioned
    if event.text:
        offering.take_in(event, unasked)
    is_forward = incoming.forwarded or any(attachment.forwarded for attachment in incoming.attachments)
    if event.text and expected and not (ask_first or is_forward):
        await follow_ups.go_on(event, speaker)
    else:
        await offering.keep_and_offer(event)


@routes.prompt("question")
async def question(event: Event, command: str, before: str) -> None:
    text = f"{before} {event.incoming.text}"
    if command.startswith("@"):
        event.incoming = event.incoming.model_copy(update={"text": f"{command} {text}", "quoted": None})
        await advisers.ask_by_name(event.services.personas["council"][command[1:]], event)
    else:
        await event.redirect(command, text=text, quoted=None)


@routes.command("new", N_("Start a new conversation"))
async def new(event: Event) -> None:
    async with event.commit() as tx:
        await chats.start_afresh(tx, event.place)
        await documents.stop_waiting(tx, event.place)
        await event.say(tx, _("🆕 A fresh start. The brief, notes, files and decisions stay."))
    if event.text or event.incoming.attachments or event.incoming.forwarded:
        await offering.keep_and_offer(event)
