"""Lantern, the invented company that /start offers.

Its workbook is stored outside every file's stack of versions, so it is never current. Only the sample's own runs refer
to it, and they are told nothing else that the chat has.
"""

import asyncio
import uuid
from pathlib import Path

from bot import files
from bot.core.errors import Declined
from bot.core.evidence import Evidence
from bot.core.language import _
from bot.core.posts import Place
from bot.store import chats, items, runs, uploads
from bot.store.database import Database, Tx
from bot.store.uploads import Version

WORKBOOK = Path(__file__).with_name("lantern-sample.xlsx")
DIGEST = "sample"  # in place of a hash, so that no file that is sent can be taken for it
TOOLS = ("calculate", "run_python")  # none that recalls, records or reaches a server


async def find(tx: Tx, chat_id: int) -> Version | None:
    return next(iter(await uploads.identical(tx, chat_id, DIGEST)), None)


async def require(tx: Tx, chat_id: int) -> Version:
    if not (workbook := await find(tx, chat_id)):
        raise Declined(_("The sample has been removed. /start offers it again."))
    return workbook


async def keep(db: Database, chat_id: int, user_id: int) -> Version:
    """Store the workbook, unless the chat has it already."""
    if kept := await db.look(find, chat_id):
        return kept
    data = await asyncio.to_thread(WORKBOOK.read_bytes)
    reading = await files.read([files.Upload(WORKBOOK.name, data)])
    async with db.write() as tx:
        await items.lock(tx, chat_id)
        if kept := await find(tx, chat_id):
            return kept
        kept = await uploads.add(
            tx, chat_id, WORKBOOK.name, data, user_id=user_id, digest=DIGEST, series=uuid.uuid4().hex
        )
        await uploads.describe_model(tx, kept, reading.datasets[0].outline, changes="")
    return kept


async def leave(tx: Tx, place: Place) -> None:
    """End the conversation about it, if that is the one here. Someone has begun to tell of their own company."""
    latest = await runs.latest_in(tx, place)
    if latest and latest.command == runs.SAMPLE:
        await chats.start_afresh(tx, place)


def confined(evidence: Evidence, workbook: Version) -> Evidence:
    """Restrict a run's evidence to the sample's workbook."""
    assert evidence.references
    references = evidence.references.model_copy(update={"uploads": (workbook.id,), "versions": (workbook.id,)})
    return evidence.model_copy(update={"sample": True, "references": references, "track_record": ""})
