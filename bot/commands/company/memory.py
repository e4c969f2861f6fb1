"""/remember and /recall: a chat's own notes, decisions and verdicts."""

from bot.commands.company import forgetting
from bot.core.errors import UserError
from bot.core.posts import Post, paragraphs
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import notes

routes = Routes()

LONGEST = 2_000  # characters: as much of a note as a seat is shown


@routes.command("remember", "Keep a note for this chat", "text")
@routes.prompt("note")
async def remember(event: Event) -> None:
    incoming = event.incoming
    text = event.text or (incoming.quoted.text.strip() if incoming.quoted else "")
    if incoming.attachments:
        raise UserError("A note is text only. Attach the file to a question, or add it to the brief with /company.")
    if len(text) > LONGEST:
        raise UserError(
            f"Not saved: that has {len(text):,} characters, and a note's limit is {LONGEST:,}. Split it up."
        )
    async with event.commit() as tx:
        if text:
            await notes.add(tx, event.chat_id, "note", text)
            await event.say(tx, "✅ Noted, for this chat only. The council can look it up, and so can you: /recall")
        else:
            await event.ask_for_text(tx, Post(text="What should I remember?", hint="A note"), "note")


@routes.command("recall", "Search this chat's notes, decisions and verdicts", "[words]")
async def recall(event: Event) -> None:
    async with event.services.db.read() as tx:
        found = await (notes.search(tx, event.chat_id, event.text) if event.text else notes.latest(tx, event.chat_id))
        hits = [forgetting.described(tx, note, 500) for note in found]
    if event.text:
        await event.reply(paragraphs(*hits) or "Nothing in this chat matches. Try other words, or /recall alone.")
    elif hits:
        await event.reply(paragraphs(*hits, "Those are the latest. Add words to search: `/recall pricing`"))
    else:
        await event.reply("This chat has nothing to recall yet. /remember keeps a note.")


routes.include(forgetting.routes)
