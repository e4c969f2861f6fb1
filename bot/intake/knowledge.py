"""What a request's seats are told, and the files that its chat keeps for them."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.evidence import Document, Evidence, Image, References, StoredEvidence
from bot.core.text import count, shorten
from bot.decisions import scores
from bot.files import Reading
from bot.files.limits import MAX_FILES, MAX_IMAGES
from bot.intake.tables import first_sent, keep_tables
from bot.library.evidence import files_of
from bot.routing.event import Event
from bot.store import chats, documents, forecasts, runs, uploads
from bot.store.database import Tx
from bot.store.runs import REQUEST, Run
from bot.store.uploads import Version

LONGEST_THREAD = 20  # runs; recall finds the older ones
LONGEST_QUOTE = 1_500  # characters


@dataclass(frozen=True)
class KeptFiles:
    """What the files of a message are stored as."""

    ids: dict[documents.File, int]
    versions: list[Version]
    replied_to: set[int]  # the uploads that are of the message replied to


async def keep(tx: Tx, event: Event, reading: Reading) -> KeptFiles:
    """Put what was read in the library, where it waits for the person's question."""
    versions = await keep_tables(tx, event, reading.datasets)
    files: list[documents.File] = [*reading.documents, *reading.images]
    replied_to = {each.id for n, each in enumerate(versions) if first_sent(tx, event, each.name, versions[:n])}
    only_a_reply = bool(event.incoming.quoted and event.incoming.quoted.attachments and not event.incoming.attachments)
    ids = await documents.keep(tx, event.place, event.person.id, files, replied_to=only_a_reply)
    return KeptFiles(ids, versions, replied_to)


async def identified(tx: Tx, chat_id: int, evidence: Evidence, whole: Evidence, kept: KeptFiles) -> Evidence:
    """Give the evidence's files the ids that they were stored under. `whole` has them before any was abridged."""
    pairs = zip(evidence.documents, whole.documents, strict=True)
    texts = tuple(told.model_copy(update={"id": kept.ids.get(file, file.id)}) for told, file in pairs)
    images = tuple(image.model_copy(update={"id": kept.ids.get(image, image.id)}) for image in evidence.images)
    references = evidence.references and await _with_uploads(tx, chat_id, evidence.references, kept)
    return evidence.model_copy(update={"documents": texts, "images": images, "references": references})


async def _with_uploads(tx: Tx, chat_id: int, references: References, kept: KeptFiles) -> References:
    """Add the message's spreadsheets to the references.

    An old file that was replied to is read in place of the current one, until the thread gets another of them.
    """
    read = {version.series: version.id for version in await uploads.among(tx, chat_id, references.versions)}
    for version in reversed(kept.versions):  # a message's own files come first, and outrank the one replied to
        read.pop(version.series, None)
        if version.id in kept.replied_to and (version.appended or version != await uploads.top(tx, version.series)):
            read[version.series] = version.id
    told = (*references.uploads, *(version.id for version in kept.versions))
    return references.model_copy(update={"uploads": told[-MAX_FILES:], "versions": tuple(read.values())})


async def waiting(tx: Tx, event: Event, besides: Reading) -> Reading:
    """The files that the person has just sent with no question, unless they have come again."""
    stored = await documents.load(tx, event.chat_id, await documents.waiting(tx, event.place, event.person.id))
    again = {*besides.documents, *besides.images}
    files = [stored[each] for each in sorted(stored) if stored[each].model_copy(update={"id": 0}) not in again]
    return Reading(
        documents=tuple(file for file in files if isinstance(file, Document))[-MAX_FILES:],
        images=tuple(file for file in files if isinstance(file, Image))[-MAX_IMAGES:],
    )


async def about(tx: Tx, event: Event, reading: Reading, language: str) -> Evidence:
    """Build a request's evidence: what came with it, and references to what its chat knows now."""
    references = References(as_of=tx.now, since=await chats.fresh_since(tx, event.place))
    return Evidence(
        today=tx.today,
        language=language,
        asker="" if event.place.private else event.person.name,
        track_record=_track_record(await forecasts.resolved(tx, event.chat_id)),
        documents=reading.documents,
        images=reading.images,
        receipt="\n".join(reading.notes),
        references=references,
    )


async def continuing(tx: Tx, evidence: Evidence, run: Run, step: str, quote: str, *, files: bool) -> Evidence:
    """Extend the evidence with the run that it follows, the runs which that one continued, and their files."""
    assert evidence.references
    request = (await runs.saved(tx, run.id, REQUEST)).get(REQUEST)
    earlier = StoredEvidence.model_validate(request["evidence"]) if request else StoredEvidence(today=tx.today)
    before = earlier.references or References(as_of=tx.now)
    thread = (*before.thread, run.id)[-LONGEST_THREAD:]
    references = evidence.references.model_copy(update={"thread": thread, "step": step})
    if files:
        sent = (*before.uploads, *references.uploads)[-MAX_FILES:]
        versions = () if references.uploads else before.versions
        references = references.model_copy(update={"uploads": sent, "versions": versions})
    changes = {"references": references, "quote": shorten(quote, LONGEST_QUOTE)}
    if files:
        texts, images = await files_of(tx, run.chat_id, earlier)
        whole = [each.model_copy(update={"most": 0}) for each in texts]
        changes["documents"] = (*whole[-MAX_FILES:], *evidence.documents)
        changes["images"] = (*images, *evidence.images)[-MAX_IMAGES:]
    return evidence.model_copy(update=changes)


def _track_record(resolved: Sequence[forecasts.Resolved]) -> str:
    if scores.settled(resolved) < scores.ENOUGH:
        return ""
    return "\n".join(
        f"{each.name}{' (a founder)' if each.human else ''}: {each.brier:.2f} over {count(each.forecasts, 'forecast')}"
        for each in scores.standings(resolved)
    )
