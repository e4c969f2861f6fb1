"""/files: a chat's documents and tables, to open, share or forget."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from bot.commands.company import labels
from bot.core.evidence import Document, Image
from bot.core.items import Item
from bot.core.language import N_, _, ngettext
from bot.core.posts import File, Post, button, literal, page_turns, paragraphs, quote
from bot.core.text import shorten
from bot.intake.tables import names_of
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import documents
from bot.store.database import Tx

routes = Routes()

PAGE = 8
PREVIEW = 600  # characters


@dataclass(frozen=True)
class ListedFile:
    """A file in the list."""

    name: str
    stored_at: datetime
    kind: str  # "file" or "table", as buttons name it
    mark: object


@routes.command("files", N_("This chat's documents and tables"))
async def files(event: Event) -> None:
    await event.reply(await event.services.db.look(_page, event.chat_id, 0))


@routes.button("files")
async def turn_page(event: Event, skip: str) -> None:
    async with event.commit() as tx:
        await event.edit(tx, await _page(tx, event.chat_id, int(skip)))


@routes.button("open-file")
async def open_file(event: Event, document_id: str) -> None:
    async with event.services.db.read() as tx:
        parts = await labels.marked_file(tx, event.chat_id, document_id)
        first = await documents.get(tx, event.chat_id, parts[0].id)
        facts = [f"**{literal(documents.file_name(parts[0].name))}**", labels.day(tx, parts[0].created_at)]
    if pictures := sum(bool(part.media_type) for part in parts):
        facts.append(ngettext("{n} picture", "{n} pictures", pictures))
    preview = quote(literal(shorten(first.text[: 2 * PREVIEW], PREVIEW))) if isinstance(first, Document) else ""
    keys = [button(_("Ask about it"), "ask-file", document_id), button(_("Download"), "send-file", document_id)]
    text = paragraphs(" · ".join(facts), preview)
    async with event.commit() as tx:
        card = Post(text=text, buttons=[keys, labels.disposal(event, "file", document_id)])
        await event.say(tx, card, shows=[Item("document", parts[0].id)])


@routes.button("send-file")
async def send_file(event: Event, document_id: str) -> None:
    """Send a kept file as the seats get it, as text or a picture, since the original is not kept."""
    if not (found := await event.services.db.look(documents.get, event.chat_id, int(document_id))):
        raise labels.gone()
    stem = PurePosixPath(found.name).stem[:60] or "file"
    if isinstance(found, Image):
        file = File(name=f"{stem}.{found.media_type.removeprefix('image/')}", data=found.data)
    else:
        file = File(name=f"{stem}.txt", data=found.text.encode())
    await event.reply(Post(text=_("This is what the advisers get."), file=file))


@routes.button("ask-file")
async def ask_about(event: Event, document_id: str) -> None:
    async with event.commit() as tx:
        parts = await labels.marked_file(tx, event.chat_id, document_id)
        await documents.await_question(tx, event.place, event.person.id, [part.id for part in parts])
        name = literal(documents.file_name(parts[0].name))
        await event.say(tx, _("Your next question, to any adviser or to the council, goes with {name}.", name=name))


async def _page(tx: Tx, chat_id: int, skip: int) -> Post:
    lines = []
    for first, *_pictures in await documents.files(tx, chat_id):
        icon = "🖼" if first.media_type else "📄"
        lines.append(ListedFile(f"{icon} {documents.file_name(first.name)}", first.created_at, "file", first.id))
    for tables in await labels.table_files(tx, chat_id):
        lines.append(ListedFile(f"📊 {names_of(tables)}", tables[0].stored_at, "table", tables[0].upload_id))
    if not lines:
        return Post(text=_("This chat has no files yet. Send a document or a spreadsheet, and it stays here."))
    lines.sort(key=lambda line: line.stored_at, reverse=True)
    page = lines[skip : skip + PAGE]
    heading = ngettext("**This chat keeps {n} file.**", "**This chat keeps {n} files.**", len(lines))
    listing = "\n".join(f"{literal(shorten(line.name, 150))} · {labels.day(tx, line.stored_at)}" for line in page)
    keys = [[button(shorten(line.name, 40), f"open-{line.kind}", line.mark)] for line in page]
    turns = page_turns("files", skip, PAGE, more=skip + PAGE < len(lines))
    text = paragraphs(heading, listing, _("Tap one to open, share or forget it."))
    return Post(text=text, buttons=[*keys, turns] if turns else keys)
