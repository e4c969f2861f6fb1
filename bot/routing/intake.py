"""From a command to a run: the steps that every format shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from bot import files
from bot.config.file import Defaults
from bot.core.errors import UserError
from bot.core.evidence import Document, Evidence
from bot.core.posts import Post, literal, paragraphs
from bot.formats.chamber import Format, Request
from bot.formats.display import estimated
from bot.routing import knowledge
from bot.routing.event import Attachment, Event
from bot.routing.flags import Flag, Parsed
from bot.routing.seating import MODEL_FLAGS, Seating
from bot.store import chats

CONFIRM = Flag("confirm", "Show the estimate and wait for Yes.")
DRY_RUN = Flag("dry-run", "Show who would sit and the estimate. Calls no model.")
COMMON_FLAGS = (*MODEL_FLAGS, CONFIRM, DRY_RUN)

ABOUT_THE_FILES = "What do you make of the attached, and what should we do about it?"


class Basics(TypedDict):
    question: str
    evidence: Evidence
    confirm: bool


@dataclass
class Intake:
    event: Event
    question: str  # empty if nothing at all was given
    flags: dict[str, str]
    evidence: Evidence
    reading: files.Reading
    chosen: dict[str, Any]  # the chat's own settings, in the keys of config.json
    defaults: Defaults  # config.json's, under the chat's
    seating: Seating

    @property
    def basics(self) -> Basics:
        """The fields that every request has."""
        return Basics(question=self.question, evidence=self.evidence, confirm=bool(self.flags.get("confirm")))

    def note(self, note: str) -> None:
        """Plain text that is shown before the run starts."""
        self.seating.notes.append(note)

    async def submit(self, format: Format[Any], request: Request, command: str | None = None) -> None:
        event, admissions = self.event, self.event.services.admissions
        request = admissions.priced(request)
        notes = "\n".join(f"ℹ️ {literal(note)}" for note in (*self.reading.notes, *self.seating.notes))
        if self.flags.get("dry-run"):
            heading = "**Dry run:** no model was called."
            await event.reply(paragraphs(heading, request.outline(), notes, estimated(request.estimate)))
            return
        async with event.at_the_gates() as tx:
            await knowledge.keep_tables(tx, event, self.reading.datasets)
            if notes:
                await event.say(tx, notes)
            command = command or event.incoming.command or format.name
            await admissions.admit(tx, event.place, event.person.id, command, format, request, event.incoming.sent_at)


async def gather(event: Event, parsed: Parsed | None = None, documents: Sequence[Document] = ()) -> Intake:
    """Read what came with the request, and what the chat already knows. Nothing is spent or stored."""
    parsed, quoted = parsed or Parsed(event.text), event.incoming.quoted
    seating = Seating(event.services, parsed.flags, event.owner)
    attachments = [*event.incoming.attachments, *(quoted.attachments if quoted else ())]
    reading = await read(event, attachments)
    question = parsed.question or (quoted and quoted.text) or (ABOUT_THE_FILES if attachments else "")
    if parsed.question and quoted and quoted.text:
        documents = [*documents, Document(name="the message replied to", text=quoted.text)]
    reading = replace(reading, documents=(*documents, *reading.documents))
    async with event.services.db.read() as tx:
        chosen = await chats.settings(tx, event.chat_id)
        defaults = event.services.config.defaults.model_copy(update=chosen.get("defaults", {}))
        evidence = await knowledge.evidence(tx, event.chat_id, reading, defaults.language)
    return Intake(event, question, parsed.flags, evidence, reading, chosen, defaults, seating)


async def read(event: Event, attachments: Sequence[Attachment]) -> files.Reading:
    if any(attachment.voice for attachment in attachments):
        raise UserError("Send a voice note by itself: I show you what I heard before anything is spent.")
    files.check_limits([(attachment.name, attachment.size) for attachment in attachments])
    return await files.read([files.Upload(each.name, await event.fetch(each)) for each in attachments])


async def ask_for_question(event: Event, text: str, offer: Post | None = None) -> None:
    """The reply comes back as the same command, with the flags that were given."""
    if event.parsed:
        raise UserError('Give the question in quotes, as in: council ask "Do we hire?"')
    incoming = event.incoming
    async with event.commit() as tx:
        if offer:
            await event.say(tx, offer)
        asking = Post(text=text, hint="Your question")
        await event.ask_for_text(tx, asking, "question", command=incoming.command, before=incoming.text)
