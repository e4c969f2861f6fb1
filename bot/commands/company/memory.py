"""/remember and /recall: a chat's own notes, decisions, documents and answers."""

from bot.commands.company import labels
from bot.core.errors import UserError
from bot.core.items import Item
from bot.core.language import N_, _
from bot.core.posts import Post, paragraphs
from bot.intake import sample
from bot.library import search
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import items, notes

routes = Routes()

LONGEST = 2_000  # characters: as much of a note as a seat is shown
SHOWN = 400  # of each thing that is recalled


@routes.command("remember", N_("Keep a note for this chat"), N_("text"))
@routes.prompt("note")
async def remember(event: Event) -> None:
    incoming = event.incoming
    forwarded = (f"{message.author}: {message.text}" for message in incoming.forwarded)
    text = paragraphs(event.text, *forwarded) or (incoming.quoted.text.strip() if incoming.quoted else "")
    if incoming.attachments:
        raise UserError(_("A note is text only. Send the file by itself, and it is kept in /files."))
    if len(text) > LONGEST:
        length, limit = f"{len(text):,}", f"{LONGEST:,}"
        raise UserError(
            _(
                "Not saved: that has {length} characters, and a note's limit is {limit}. Split it up.",
                length=length,
                limit=limit,
            )
        )
    async with event.commit() as tx:
        if text:
            name = "" if event.place.private else event.person.name
            note_id = await notes.add(tx, event.chat_id, "note", text, user_id=event.person.id, user_name=name)
            await sample.leave(tx, event.place)
            await event.kept_as(tx, Item("note", note_id))
            await event.say(
                tx, _("✅ Noted, for this chat only. The council is told when it matters. /recall finds it.")
            )
        else:
            await event.ask_for_text(tx, Post(text=_("What should I remember?"), hint=_("A note")), "note")


@routes.command("recall", N_("Search this chat's notes, decisions, documents and answers"), N_("[words]"))
async def recall(event: Event) -> None:
    async with event.services.db.read() as tx:
        found = await search.find(tx, event.chat_id, event.text, length=SHOWN)
        hits = [labels.described(tx, hit, SHOWN) for hit in found]
    if event.text:
        text = paragraphs(*hits) or _(
            "Nothing in this chat matches. Try other words, or /recall alone. The brief is in /company."
        )
    elif hits:
        text = paragraphs(*hits, _("Those are the latest. Add words to search: `/recall pricing`"))
    else:
        text = _("This chat has nothing to recall yet. /remember keeps a note.")
    async with event.commit() as tx:
        await event.say(tx, text, shows=[items.noted(hit.kind, hit.id, hit.source_id) for hit in found])
