"""Each spreadsheet that was sent to a chat. The versions of one file form a series, and none is overwritten.

A series is a stack, ordered by `rank`. The top one is current, along with those that it is appended to. A version
that was undone has no rank, and stays in the history.
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa

from bot.core.items import Item
from bot.store.database import Row, Tx
from bot.store.schema import datasets, uploads, workbooks


@dataclass(frozen=True)
class Version:
    """A row of `uploads`: one spreadsheet, as it was sent once."""

    id: int
    chat_id: int
    user_id: int | None
    name: str
    stored_at: datetime
    series: str
    rank: int | None
    current: bool
    appended: bool
    follows: str | None
    doubted: bool

    @property
    def item(self) -> Item:
        return Item("upload", self.id)


_ALL = sa.select(*(uploads.c[each.name] for each in fields(Version)))
_IS_ASKED = uploads.c.id.in_(sa.bindparam("versions"))
_MODELS = (
    sa.select(*uploads.c["id", "name", "series"], *workbooks.c["outline", "changes"])
    .join(workbooks)
    .where(uploads.c.chat_id == sa.bindparam("chat"), uploads.c.current | _IS_ASKED, workbooks.c.outline != "")
    .order_by(_IS_ASKED.desc(), uploads.c.id.desc())
    .limit(sa.bindparam("most"))
)


def stem_of(name: str) -> str:
    """A file's name without its extension, letter case or punctuation, to tell which files count as one."""
    bare = unicodedata.normalize("NFKC", name).removesuffix(PurePosixPath(name).suffix)
    return re.sub(r"[\s_().,-]+", " ", bare).casefold().strip()


async def add(tx: Tx, chat_id: int, name: str, workbook: bytes | None, **values: Any) -> Version:
    """Store an upload, with its workbook if it has one. It has no rank until it is put on its series' stack."""
    insert = uploads.insert().values(chat_id=chat_id, name=name, stem=stem_of(name), stored_at=tx.now, **values)
    version = Version(*await tx.one(insert.returning(*_ALL.selected_columns)))
    if workbook:
        await tx.run(workbooks.insert().values(upload_id=version.id, chat_id=chat_id, data=workbook))
    return version


async def get(tx: Tx, chat_id: int, upload_id: int) -> Version | None:
    return await _first(tx, _ALL.filter_by(chat_id=chat_id, id=upload_id))


async def among(tx: Tx, chat_id: int, ids: Collection[int]) -> list[Version]:
    return await _all(tx, _ALL.filter_by(chat_id=chat_id).where(uploads.c.id.in_(ids))) if ids else []


async def current(tx: Tx, chat_id: int) -> list[Version]:
    """The top version of each of the chat's files, newest first."""
    found = await _all(tx, _ALL.filter_by(chat_id=chat_id, current=True).order_by(uploads.c.rank))
    return sorted({each.series: each for each in found}.values(), key=lambda each: -each.id)


async def top(tx: Tx, series: str) -> Version | None:
    return await _first(tx, _stack(series))


async def previous(tx: Tx, version: Version) -> Version | None:
    """The version that this one replaced, or was appended to."""
    return await _first(tx, _stack(version.series).where(uploads.c.rank < (version.rank or 0)))


async def of_series(tx: Tx, series: str, most: int | None = None, skip: int = 0) -> list[Version]:
    """The versions of a series, newest first."""
    return await _all(tx, _ALL.filter_by(series=series).order_by(uploads.c.id.desc()).limit(most).offset(skip))


async def identical(tx: Tx, chat_id: int, digest: str) -> list[Version]:
    """The chat's uploads with this digest of name and bytes, current ones first."""
    query = _ALL.filter_by(chat_id=chat_id, digest=digest)
    return await _all(tx, query.order_by(uploads.c.current.desc(), uploads.c.id.desc()))


async def series_called(tx: Tx, chat_id: int, name: str) -> set[str]:
    """The chat's series in which some version has this name."""
    query = sa.select(uploads.c.series).filter_by(chat_id=chat_id, stem=stem_of(name)).distinct()
    return {row.series for row in await tx.all(query)}


async def named(tx: Tx, chat_id: int, name: str, versions: Collection[int] = ()) -> Version | None:
    """The current version, or the one among `versions`, of the file that has this name or a table of this name."""
    candidates = [*await among(tx, chat_id, versions), *await current(tx, chat_id)]
    exact = {each.series for each in candidates if each.name.casefold() == name.casefold()}
    by_table = sa.select(uploads.c.series).join(datasets).where(datasets.c.chat_id == chat_id)
    wanted = exact or {row.series for row in await tx.all(by_table.where(datasets.c.name == name.lower()).limit(1))}
    wanted = wanted or await series_called(tx, chat_id, name) or await series_called(tx, chat_id, f"{name}.xlsx")
    return next((each for each in candidates if each.series in wanted), None)


async def workbook(tx: Tx, upload_id: int) -> bytes | None:
    """The file as it was sent. None for a CSV, and for what releases up to 0.2.0 stored."""
    data: bytes | None = await tx.value(sa.select(workbooks.c.data).filter_by(upload_id=upload_id))
    return data


async def outline(tx: Tx, upload_id: int) -> str:
    return await tx.value(sa.select(workbooks.c.outline).filter_by(upload_id=upload_id)) or ""


async def describe_model(tx: Tx, version: Version, outline: str, changes: str) -> None:
    await tx.run(workbooks.update().filter_by(upload_id=version.id).values(outline=outline, changes=changes))


async def models(tx: Tx, chat_id: int, versions: Collection[int], most: int) -> Sequence[Row]:
    """The current workbooks that have an outline, and those among `versions`: those first, then the newest."""
    return await tx.all(_MODELS, chat=chat_id, versions=list(versions), most=most)


async def has_workbook(tx: Tx, upload_id: int) -> bool:
    return bool(await tx.first(sa.select(workbooks.c.upload_id).filter_by(upload_id=upload_id)))


async def update(tx: Tx, version: Version, **values: Any) -> None:
    await tx.run(uploads.update().filter_by(id=version.id).values(values))


async def put_on_top(tx: Tx, version: Version, *, appended: bool = False) -> None:
    """Make a version the current one of its series."""
    await _take_out(tx, version)
    below = await top(tx, version.series)
    await update(tx, version, rank=(below.rank or 0) + 1 if below else 1, appended=appended and bool(below))
    await _mark_current(tx, version.series)


async def set_aside(tx: Tx, version: Version) -> None:
    """Take a version off the stack, so that what it replaced is current again."""
    await _take_out(tx, version)
    await _mark_current(tx, version.series)


async def join(tx: Tx, version: Version, series: str) -> None:
    """Move every version of this one's series into another series, outside its stack."""
    outside = {"rank": None, "current": False, "appended": False, "follows": None}
    await tx.run(uploads.update().filter_by(series=version.series).values(series=series, **outside))
    await tx.run(uploads.update().filter_by(chat_id=version.chat_id, follows=version.series).values(follows=series))


async def remove(tx: Tx, versions: Collection[Version]) -> None:
    """Delete versions with their tables. A file that has other versions keeps a current one."""
    for series in {version.series for version in versions}:
        others = workbooks.c.upload_id.in_(sa.select(uploads.c.id).filter_by(series=series))
        await tx.run(workbooks.update().where(others).values(changes=""))  # which quote the version before
        doomed = [version for version in versions if version.series == series]
        theirs = uploads.c.id.in_([version.id for version in doomed])
        survivor = await _first(tx, _ALL.filter_by(series=series).where(~theirs).order_by(uploads.c.id.desc()))
        for version in doomed if survivor else ():
            await _take_out(tx, version)
        await tx.run(uploads.delete().where(theirs))
        if survivor and not await top(tx, series):
            await put_on_top(tx, survivor)
        await _mark_current(tx, series)


async def _take_out(tx: Tx, version: Version) -> None:
    place = await tx.one(sa.select(uploads.c.rank, uploads.c.appended).filter_by(id=version.id))
    if place.rank is None:
        return
    above = sa.select(uploads.c.id).filter_by(series=version.series).where(uploads.c.rank > place.rank)
    if not place.appended:  # what was appended to it must not fall onto the version that it replaced
        following = above.order_by(uploads.c.rank).limit(1).correlate(None)
        await tx.run(uploads.update().where(uploads.c.id.in_(following)).values(appended=False))
    showing_its_rows = datasets.c.upload_id.in_(above) & datasets.c.joined_summary.is_not(None)
    await tx.run(datasets.update().where(showing_its_rows).values(joined_summary=None))
    await update(tx, version, rank=None, current=False, appended=False)


async def _mark_current(tx: Tx, series: str) -> None:
    base = await _first(tx, _stack(series).filter_by(appended=False))
    if not base:
        return
    below = uploads.update().filter_by(chat_id=base.chat_id, current=True, series=series)
    await tx.run(below.where(uploads.c.rank + 0 < base.rank).values(current=False))  # + 0: by the index of `current`
    await tx.run(uploads.update().filter_by(series=series).where(uploads.c.rank >= base.rank).values(current=True))


def _stack(series: str) -> sa.Select[Any]:
    return _ALL.filter_by(series=series).where(uploads.c.rank.is_not(None)).order_by(uploads.c.rank.desc())


async def _first(tx: Tx, query: sa.Select[Any]) -> Version | None:
    row = await tx.first(query.limit(1))
    return Version(*row) if row else None


async def _all(tx: Tx, query: sa.Select[Any]) -> list[Version]:
    return [Version(*row) for row in await tx.all(query)]
