"""From a command to a run: the steps that every format shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from bot.config.file import Defaults
from bot.core.errors import Declined, UserError
from bot.core.evidence import REPLIED_TO, Document, Evidence
from bot.core.items import Item
from bot.core.language import N_, _
from bot.core.posts import Post, paragraphs, remark
from bot.files import Reading, Upload, check_limits, read_links
from bot.files import read as read_uploads
from bot.formats.chamber import Format, Request
from bot.formats.display import estimated
from bot.intake import abridging, earlier_files, knowledge, model_changes, private_matches, sample
from bot.intake.seating import MODEL_FLAGS, Seating
from bot.library.evidence import draw
from bot.routing.event import Event
from bot.routing.flags import Flag, Parsed
from bot.routing.incoming import Attachment
from bot.store import audit, chats, datasets, decisions, items, outbox, runs
from bot.store.database import Tx
from bot.store.runs import Run
from bot.tables.exports import proven_for

CONFIRM = Flag("confirm", N_("Show the estimate and wait for Yes."))
DRY_RUN = Flag("dry-run", N_("Show who would sit and the estimate. Calls no model."))
COMMON_FLAGS = (*MODEL_FLAGS, CONFIRM, DRY_RUN)

ABOUT_THE_FILES = N_("What do you make of the attached, and what should we do about it?")


class Basics(TypedDict):
    """The fields that every request has."""

    question: str
    evidence: Evidence
    confirm: bool


@dataclass
class Intake:
    """A request on its way to the gates, with all that came with it."""

    event: Event
    question: str  # empty if nothing at all was given
    flags: dict[str, str]
    evidence: Evidence
    reading: Reading  # all the material: files, forwards and the message replied to
    files: Reading  # the part of it that goes into the library
    chosen: dict[str, Any]  # the chat's own settings, in the keys of config.json
    defaults: Defaults  # config.json's, under the chat's
    seating: Seating
    origins: Sequence[Item] = ()  # the items in whose words the question is put
    quoted: Sequence[Item] = ()  # and those that the words it points at are from

    @property
    def basics(self) -> Basics:
        return Basics(question=self.question, evidence=self.evidence, confirm=bool(self.flags.get("confirm")))

    def note(self, note: str) -> None:
        """Add a plain-text note to those shown before the run starts."""
        self.seating.notes.append(note)

    async def submit(self, format: Format[Any], request: Request, command: str | None = None) -> None:
        event, admissions = self.event, self.event.services.admissions
        request, on_pictures = abridging.with_pictures_that_fit(request, event.services)
        whole = request.evidence
        if not format.reads_paths:  # a review must read every word
            request = await abridging.fitted(request, event.services)
        request = admissions.priced(request)
        remarks = (*self.reading.notes, *self.seating.notes, *on_pictures, *abridging.notes_on(request))
        notes = "\n".join(map(remark, remarks))
        if self.flags.get("dry-run"):
            heading = _("**Dry run:** no model was called.")
            await event.reply(paragraphs(heading, request.outline(), notes, estimated(request.estimate)))
            return
        async with event.at_the_gates() as tx:
            kept = await knowledge.keep(tx, event, self.files)
            evidence = await knowledge.identified(tx, event.chat_id, request.evidence, whole, kept)
            request = request.model_copy(update={"evidence": evidence})
            if notes:
                await event.say(tx, notes)
            command = runs.SAMPLE if evidence.sample else command or event.incoming.command or format.name
            sent_at = event.incoming.sent_at
            run = await admissions.admit(tx, event.place, event.person.id, command, format, request, sent_at)
            await items.link(tx, event.chat_id, Item("run", run.id), self.origins)
            await items.link(tx, event.chat_id, Item("quote", run.id), self.quoted)
            await event.kept_as(tx, Item("run", run.id))
        await private_matches.offer_to_share(event, request.question)


async def gather(
    event: Event,
    parsed: Parsed | None = None,
    documents: Sequence[Document] = (),
    *,
    after: Run | None = None,
    step: str = "",
    quote: str = "",
    files: bool = True,
    links: bool = True,
    about_sample: bool = False,
) -> Intake:
    """Read what came with the request, and what the chat already knows. Nothing is spent or stored.

    A request that comes `after` a run replies to its answer `step`, or else to its last. Without `files`, it gets
    neither that run's files nor those that wait for a question. One that brings material of its own is never
    `about_sample`, and does not go on the sample's conversation.
    """
    parsed, incoming = parsed or Parsed(event.text), event.incoming
    quoted = None if after else incoming.quoted
    seating = Seating(event.services, parsed.flags, event.owner)
    attachments = [*incoming.attachments, *(quoted.attachments if quoted else ())]
    typed = bool(not incoming.action or event.text or attachments)  # a press alone asks in stored words, maybe a seat's
    sent = await read(event, attachments, parsed.question if links and typed else "")
    passed_on = [*documents, *(message.as_document() for message in incoming.forwarded)]
    has_material = attachments or passed_on or incoming.kept
    question = parsed.question or (quoted and quoted.text) or (_(ABOUT_THE_FILES) if has_material else "")
    if after and after.command == runs.SAMPLE:
        about_sample = True
    if about_sample and (has_material or sent != Reading()):
        about_sample, after = False, None
    files = files and not about_sample
    async with event.services.db.read() as tx:
        chosen = await chats.settings(tx, event.chat_id)
        defaults = event.services.config.defaults_for(chosen)
        origins, (run_id, shown) = list(event.sources), await _replied_to(tx, event)
        if parsed.question and quoted and quoted.text:
            passed_on.append(Document(name=REPLIED_TO, text=quoted.text, run=run_id, sources=shown))
        elif quoted and quoted.text:
            origins += shown
        if after and question in (after.question, after.conclusion) and not event.text:
            origins.append(Item("run", after.id))
        waiting = await knowledge.waiting(tx, event, besides=sent) if files and typed and event.door else Reading()
        waiting = await earlier_files.with_files(tx, event, waiting)
        texts, images = (*passed_on, *waiting.documents, *sent.documents), (*waiting.images, *sent.images)
        reading = replace(sent, documents=texts, images=images)
        evidence = earlier_files.with_receipt(event, await knowledge.about(tx, event, reading, defaults.language))
        seating.go_on_from(await _models_before(tx, event, after))
        if after:
            evidence = await knowledge.continuing(tx, evidence, after, step, quote, files=files)
        if about_sample:
            workbook = await sample.require(tx, event.chat_id)
            evidence, origins = sample.confined(evidence, workbook), [*origins, workbook.item]
        tables = [Document(name=table.name, text=table.in_full) for table in sent.datasets]
        evidence = await draw(tx, event.chat_id, question, evidence, tables)
    return Intake(
        event,
        question,
        parsed.flags,
        evidence,
        reading,
        sent,
        chosen,
        defaults,
        seating,
        origins,
        shown if quote else (),
    )


async def gather_again(event: Event, run_id: str, command: str) -> Intake:
    """Gather an earlier run's question anew, for a button that puts it to another `command`."""
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
    if not run.question:
        raise Declined(_("That run has been forgotten. Ask afresh with /{command}.", command=command))
    intake = await gather(event, Parsed(run.question), after=run)
    event.spend_button()
    return intake


async def _models_before(tx: Tx, event: Event, after: Run | None) -> list[str]:
    """The models of the run that a request goes on from, be it directly or through that run's decision."""
    decided = [await decisions.get(tx, event.chat_id, each.id) for each in event.sources if each.kind == "decision"]
    run_ids = [after.id] if after else [each.run_id for each in decided if each and each.run_id]
    turns = [turn for run_id in run_ids for turn in await audit.of_run(tx, run_id)]
    return [turn.metadata.get("fallbackFrom", turn.model) for turn in turns]


async def _replied_to(tx: Tx, event: Event) -> tuple[int, tuple[Item, ...]]:
    """The run that the message replied to belongs to, if any, and all the items that the message shows."""
    if not event.incoming.quoted:
        return 0, ()
    message_id = event.incoming.quoted.message_id
    origin = await outbox.origin_of(tx, event.chat_id, message_id)
    if not origin:
        return 0, tuple(await items.sources_of(tx, event.chat_id, Item("said", message_id)))
    shown = await items.sources_of(tx, event.chat_id, Item("shown", origin.outbox_id))
    kind, _slash, number = (origin.name or "").partition("/")
    if kind in ("decision", "review", "replaces"):  # a decision's messages are named after it
        shown.add(Item("decision", int(number)))
    if origin.run_id:
        shown.add(Item("run", origin.run_id))
    return origin.run_id or 0, tuple(shown)


async def read(event: Event, attachments: Sequence[Attachment], typed: str = "") -> Reading:
    """Read the attachments, and the links in what the person typed. Links in someone else's words are never read."""
    if any(attachment.voice for attachment in attachments):
        raise UserError(_("Send a voice note by itself: I show you what I heard before anything is spent."))
    check_limits([(attachment.name, attachment.size) for attachment in attachments])
    kept = await event.services.db.look(datasets.listed, event.chat_id) if attachments else []
    uploads = [Upload(each.name, await event.fetch(each), proven=proven_for(each.name, kept)) for each in attachments]
    linked = await read_links(typed, private=event.services.settings.council_private_links)
    return await model_changes.with_changes(event, await read_uploads(uploads, linked))


async def ask_for_question(event: Event, text: str, offer: Post | None = None) -> None:
    """Prompt the person for the question. Their reply comes back as the same command, with the flags given."""
    if event.in_terminal:
        raise UserError('Give the question in quotes, as in: council ask "Do we hire?"')
    incoming = event.incoming
    async with event.commit() as tx:
        if offer:
            await event.say(tx, offer)
        asking = Post(text=text, hint=_("Your question"))
        await event.ask_for_text(tx, asking, "question", command=incoming.command, before=incoming.text)
