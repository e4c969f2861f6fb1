"""The files of one case at a time, kept in a chat of their own, where seats find them as they would a founder's."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from bot import files
from bot.core.posts import EVALUATION
from bot.evaluation import sandbox
from bot.forget import deletion
from bot.intake import knowledge
from bot.routing.event import Event, Services
from bot.routing.incoming import Incoming, Kept
from bot.runs import lifecycle
from bot.store import documents, runs
from bot.store.database import Tx

Paths = tuple[Path, ...]


class CaseLibrary:
    """Keeps one case's files at a time in the evaluation's chat, and reads each set of files only once."""

    def __init__(self, services: Services) -> None:
        self._services, self._readings = services, dict[Paths, files.Reading]()

    async def stock(self, paths: Paths) -> Kept:
        """Keep these files in place of the last case's."""
        if paths not in self._readings:
            self._readings[paths] = await files.read(_uploads(paths))
        reading = self._readings[paths]
        event = Event(self._services, Incoming(place=sandbox.PLACE_WITH_FILES, person=sandbox.EXAMINER))
        async with self._services.db.write() as tx:
            await _empty(tx)
            kept = await knowledge.keep(tx, event, reading)
            await documents.stop_waiting(tx, event.place)
        uploads = [version.id for version in kept.versions]
        return Kept(documents=list(kept.ids.values()), uploads=uploads, notes=reading.notes)


@asynccontextmanager
async def case_library(services: Services) -> AsyncIterator[CaseLibrary]:
    """Yield a CaseLibrary, and delete its files from the database afterwards."""
    try:
        yield CaseLibrary(services)
    finally:
        await services.db.transact(_empty)


def fingerprint(paths: Paths) -> str:
    """A string that changes with the name or the content of any of the files."""
    return " ".join(f"{each.name} {hashlib.sha256(each.data).hexdigest()}" for each in _uploads(paths))


def _uploads(paths: Paths) -> list[files.Upload]:
    """The files as uploads, named without their folders, as they would arrive in a chat."""
    return [replace(upload, name=Path(upload.name).name) for upload in files.collect(paths)]


async def _empty(tx: Tx) -> None:
    for run in await runs.having(tx, runs.OPEN, EVALUATION):  # left by a crash
        await lifecycle.cancel_if_open(tx, run.id)
    await deletion.finish_chat(tx, EVALUATION, before_update=0)
