"""Reading all the files of a request."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from bot.core.errors import UserError
from bot.core.evidence import Document, Image
from bot.core.isolation import Stopped, isolated
from bot.files import archives, kinds, limits
from bot.files.upload import Part, Unreadable, Upload
from bot.tables.names import unique
from bot.tables.sheet import Table

if TYPE_CHECKING:
    from bot.store.datasets import Dataset

T = TypeVar("T")
_SMALL_BYTES = 2**20


@dataclass(frozen=True)
class Reading:
    documents: tuple[Document, ...] = ()
    images: tuple[Image, ...] = ()
    datasets: tuple["Dataset", ...] = ()
    notes: tuple[str, ...] = ()  # for the user: what was skipped, and how anything doubtful was read


async def read(uploads: Sequence[Upload]) -> Reading:
    """Raises `UserError`, naming the file, for one that cannot be read or that goes over a limit."""
    files = await _unzipped(uploads)
    parts: list[Part] = []
    for file in files:
        parts += await _parts(file)
        if sum(isinstance(part, Image) for part in parts) > limits.MAX_IMAGES:
            raise UserError(
                f"With {file.name}, there are more than {limits.MAX_IMAGES} images and scanned pages, "
                "which is the limit. Send only those that matter."
            )
    if uploads and all(isinstance(part, str) for part in parts):
        raise UserError(" ".join(["None of the files could be read.", *map(str, parts)]))
    return _sorted(parts)


async def _unzipped(uploads: Sequence[Upload]) -> list[Upload]:
    limits.check_limits([(upload.name, len(upload.data)) for upload in uploads])
    files: list[Upload] = []
    for upload in uploads:
        if upload.suffix == ".zip" and not upload.optional:
            files += await _run(archives.unpack, upload)
        else:
            files.append(upload)
        limits.check_limits([(file.name, len(file.data)) for file in files])
    return files


async def _parts(file: Upload) -> list[Part]:
    try:
        return await _run(kinds.read, file)
    except UserError as error:
        if file.optional:
            return [f"Skipped. {error}"]
        raise


async def _run(work: Callable[[Upload], T], file: Upload) -> T:
    try:
        if kinds.is_plain(file) and len(file.data) <= _SMALL_BYTES:  # not worth the start of a process
            return await asyncio.to_thread(work, file)
        return await isolated(work, file, seconds=limits.SECONDS)
    except Unreadable as reason:
        raise UserError(f"{file.name} cannot be read: {reason}") from None
    except Stopped as reason:
        raise UserError(f"{file.name} cannot be read: the reader {reason}. Send the part that matters.") from None


def _sorted(parts: list[Part]) -> Reading:
    from bot.store.datasets import Dataset

    datasets: dict[str, Dataset] = {}
    notes = []
    for part in parts:
        if isinstance(part, str):
            notes.append(part)
        elif isinstance(part, Table):
            name = unique(part.name, datasets)
            datasets[name] = Dataset(name, part.summary, part.parquet)
            if name != part.name:
                notes.append(f"Two tables would be called {part.name}, so the later one is {name}.")
            notes += [f"Table {name}: {note}" for note in part.notes]
    return Reading(
        documents=tuple(part for part in parts if isinstance(part, Document)),
        images=tuple(part for part in parts if isinstance(part, Image)),
        datasets=tuple(datasets.values()),
        notes=tuple(notes),
    )
