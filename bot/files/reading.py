"""Reading all the files of a request."""

import asyncio
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from bot.core.errors import UserError
from bot.core.evidence import Document, Image
from bot.core.isolation import Stopped, TooSlow, isolated
from bot.core.language import _, ngettext
from bot.core.text import duration
from bot.files import archives, kinds, limits, model_receipts
from bot.files.upload import Part, SentTable, Summary, Unreadable, Upload
from bot.tables.names import unique

if TYPE_CHECKING:
    from bot.store.datasets import Dataset

T = TypeVar("T")
_SMALL_BYTES = 2**20
_MOST_SUMMARIES = 3


@dataclass(frozen=True)
class Reading:
    """All that was made of a request's files and links."""

    documents: tuple[Document, ...] = ()
    images: tuple[Image, ...] = ()
    datasets: tuple["Dataset", ...] = ()
    notes: tuple[str, ...] = ()  # the receipt: what was read, what was left out, and what is ambiguous


async def read(uploads: Sequence[Upload], linked: Sequence[Part] = ()) -> Reading:
    """Read a request's files into documents, images and tables, and add the parts already read from its links.

    Raises `UserError`, naming the file, for one that cannot be read or that goes over a limit.
    """
    files = await _unzipped(uploads)
    parts: list[Part] = []
    skipped: dict[str, list[str]] = {}  # names, by reason
    while files:
        file = files.pop(0)  # so that a zip's members are let go one by one
        try:
            parts += await parts_of(file)
        except Unreadable as reason:
            if not file.optional:
                raise _refusal(file, reason) from None
            skipped.setdefault(str(reason), []).append(file.name)
        _check_totals(parts, file)
    notes = [_("Skipped {names}: {reason}", names=", ".join(names), reason=reason) for reason, names in skipped.items()]
    if uploads and not parts:
        raise UserError(" ".join([_("None of the files could be read."), *notes]))
    return _sorted([*parts, *notes, *linked])


async def parts_of(file: Upload) -> list[Part]:
    parts = await _run(kinds.read, file)
    if not any(isinstance(part, SentTable) for part in parts):
        return parts
    if file.is_workbook:
        parts = await model_receipts.with_outline(file, parts)
    digest = hashlib.sha256(file.name.encode(errors="replace") + b"\0")
    await asyncio.to_thread(digest.update, file.data)
    mark, workbook = digest.hexdigest(), file.data if file.is_workbook else None
    return [replace(part, digest=mark, workbook=workbook) if isinstance(part, SentTable) else part for part in parts]


async def _unzipped(uploads: Sequence[Upload]) -> list[Upload]:
    limits.check_limits([(upload.name, len(upload.data)) for upload in uploads])
    files: list[Upload] = []
    for upload in uploads:
        if upload.suffix == ".zip" and not upload.optional:
            try:
                files += await _run(archives.unpack, upload)
            except Unreadable as reason:
                raise _refusal(upload, reason) from None
        else:
            files.append(upload)
        limits.check_limits([(file.name, len(file.data)) for file in files])
    return files


async def _run(work: Callable[[Upload], T], file: Upload) -> T:
    if kinds.is_plain(file) and len(file.data) <= _SMALL_BYTES:  # not worth the start of a process
        return await asyncio.to_thread(work, file)
    try:
        return await isolated(work, file, seconds=limits.SECONDS)
    except TooSlow:
        raise Unreadable(
            _("reading it took more than {time}. Send the part that matters.", time=duration(limits.SECONDS))
        ) from None
    except Stopped:
        raise Unreadable(_("the reader crashed or ran out of memory. Send the part that matters.")) from None


def _refusal(file: Upload, reason: Unreadable) -> UserError:
    return UserError(_("{name} cannot be read: {reason}", name=file.name, reason=reason))


def _check_totals(parts: list[Part], last: Upload) -> None:
    if sum(isinstance(part, Image) and not part.optional for part in parts) > limits.MAX_IMAGES:
        raise UserError(
            _(
                "With {name}, there are more than {limit} images and scanned pages, which is the limit. "
                "Send only those that matter.",
                name=last.name,
                limit=limits.MAX_IMAGES,
            )
        )
    if kinds.characters(parts) > limits.MAX_CHARACTERS:
        raise UserError(
            _(
                "With {name}, the files have more than {limit:,} characters, which is the limit. "
                "Send only those that matter.",
                name=last.name,
                limit=limits.MAX_CHARACTERS,
            )
        )


def _sorted(parts: list[Part]) -> Reading:
    from bot.store.datasets import Dataset

    datasets: dict[str, Dataset] = {}
    notes = [part.text for part in parts if isinstance(part, Summary)]
    if len(notes) > _MOST_SUMMARIES:
        notes = [ngettext("Read {n} file.", "Read {n} files.", len(notes))]
    seen = set()  # a file may be both attached and replied to
    for part in parts:
        if isinstance(part, str):
            notes.append(part)
        elif isinstance(part, SentTable) and (part.digest, part.name) not in seen:
            seen.add((part.digest, part.name))
            name = unique(part.name, datasets)
            datasets[name] = replace(Dataset(**vars(part)), name=name)
            if name != part.name and part.source != datasets[part.name].source:
                notes.append(
                    _("Two tables would be called {name}, so the later one is {other}.", name=part.name, other=name)
                )
    images = sorted((part for part in parts if isinstance(part, Image)), key=lambda image: image.optional)
    if surplus := len(images[limits.MAX_IMAGES :]):
        notes.append(
            ngettext(
                "{n} picture is left out: the limit is {limit}.",
                "{n} pictures are left out: the limit is {limit}.",
                surplus,
                limit=limits.MAX_IMAGES,
            )
        )
    return Reading(
        documents=tuple(part for part in parts if isinstance(part, Document)),
        images=tuple(images[: limits.MAX_IMAGES]),
        datasets=tuple(datasets.values()),
        notes=tuple(notes),
    )
