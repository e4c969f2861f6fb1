"""Giving a question the files that were sent, read and stored before it."""

from bot.core.evidence import Document, Evidence, Image
from bot.files import Reading
from bot.routing.event import Event
from bot.store import documents
from bot.store.database import Tx


async def with_files(tx: Tx, event: Event, waiting: Reading) -> Reading:
    """Add to the `waiting` files those that were stored earlier for this question, unless forgotten since."""
    ids = [each for kept in event.incoming.kept for each in kept.documents]
    stored = await documents.load(tx, event.chat_id, ids)
    files = dict.fromkeys([*(stored[each] for each in sorted(stored)), *waiting.documents, *waiting.images])
    return Reading(
        documents=tuple(file for file in files if isinstance(file, Document)),
        images=tuple(file for file in files if isinstance(file, Image)),
    )


def with_receipt(event: Event, evidence: Evidence) -> Evidence:
    """Add to the evidence the notes on how the earlier files were read, and their uploads, to be told in full."""
    assert evidence.references
    notes = [note for kept in event.incoming.kept for note in kept.notes]
    uploads = [upload for kept in event.incoming.kept for upload in kept.uploads]
    references = evidence.references.model_copy(update={"uploads": tuple(uploads)})
    receipt = "\n".join([*notes, evidence.receipt]).strip()
    return evidence.model_copy(update={"references": references, "receipt": receipt})
