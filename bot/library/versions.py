"""Keeping a spreadsheet: as a new version of a kept file, as its next export, or under a name of its own."""

import uuid
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from bot.core.items import Rights
from bot.core.posts import TERMINAL
from bot.store import datasets, items, standing, uploads
from bot.store.database import Tx
from bot.store.datasets import HISTORY, Dataset, Listed
from bot.store.uploads import Version
from bot.tables import exports, file_names
from bot.tables.names import table_name


@dataclass(frozen=True)
class Arrival:
    """What became of a spreadsheet that was sent."""

    version: Version
    replaced: Sequence[Listed] = ()  # the tables of the version before it
    follows: Sequence[Listed] = ()  # the tables whose next export it seems to be
    renamed: dict[str, str] = field(default_factory=dict)  # names that were taken, and those that it got instead
    watched: bool = False  # by a tripwire, which is now due


async def keep(
    tx: Tx,
    chat_id: int,
    sender: Rights,
    tables: Sequence[Dataset],
    *,
    besides: Collection[str] = (),
    first_sent: datetime | None = None,
) -> Arrival:
    """Store the tables of one file. It is no version of the series in `besides`, which came in the same message.

    A file that is only replied to was `first_sent` earlier, and takes the place of nothing that has come since.
    """
    await items.lock(tx, chat_id)
    for same in await uploads.identical(tx, chat_id, tables[0].digest):
        if first_sent or (same.current and same.user_id == sender.user_id):
            return Arrival(same)
    kept = exports.by_file(await datasets.listed(tx, chat_id))
    before = await predecessor(tx, chat_id, sender, tables, besides)
    if before:
        is_past = first_sent is not None and first_sent < before.stored_at
        return await _add_version(tx, sender, tables, before, kept[before.series], is_past=is_past)
    series = [file for key, file in kept.items() if key not in besides and exports.same_series(file, tables)]
    is_past = first_sent is not None and any(first_sent < file[0].stored_at for file in series)
    if chat_id == TERMINAL or is_past or any(exports.is_older(tables, file) for file in series):
        series = []
    return await _add_file(tx, chat_id, sender, tables, series)


async def predecessor(
    tx: Tx, chat_id: int, sender: Rights, tables: Sequence[Dataset], besides: Collection[str] = ()
) -> Version | None:
    """The current version of the file that these tables would replace. The sender's own comes first."""
    name = tables[0].source
    called = await uploads.series_called(tx, chat_id, name) - set(besides)
    if not called:
        return None
    kept = exports.by_file(await datasets.listed(tx, chat_id))
    candidates = [
        top
        for top in await uploads.current(tx, chat_id)
        if top.series in called
        and sender.cover(top.user_id)
        and not file_names.is_earlier(name, top.name)
        and exports.is_version(kept[top.series], tables)
    ]

    def fit(top: Version) -> tuple[bool, bool]:
        same = any(exports.same_columns(old, new) for old in kept[top.series] for new in tables)
        return top.user_id == sender.user_id, same

    return max(candidates, key=fit, default=None)


async def followed(tx: Tx, chat_id: int, tables: Sequence[Dataset]) -> int | None:
    """The upload whose next export these tables would be taken for."""
    kept = exports.by_file(await datasets.listed(tx, chat_id)).values()
    latest = _latest([file for file in kept if exports.same_series(file, tables)])
    return latest[0].upload_id if latest else None


async def announce(tx: Tx, chat_id: int, lineages: Collection[str]) -> bool:
    """Mark the standing queries that read these tables, under any of their names. True if one is a tripwire."""
    names = [name for name, lineage in (await datasets.names(tx, chat_id)).items() if lineage in lineages]
    return "decision" in await standing.tables_changed(tx, chat_id, [*names, *(name + HISTORY for name in names)])


async def _add_version(
    tx: Tx, sender: Rights, tables: Sequence[Dataset], before: Version, kept: Sequence[Listed], *, is_past: bool
) -> Arrival:
    doubted = exports.is_older(tables, kept) or bool(before.follows and before.doubted)
    version = await _store(tx, before.chat_id, sender, tables, before.series, before.follows, doubted)
    await _add_tables(tx, version, tables, exports.pairs(kept, tables))
    if is_past:
        return Arrival(version)
    await uploads.put_on_top(tx, version)
    changed = {table.lineage for table in (*kept, *await datasets.of_upload(tx, version.id))}
    if before.follows:
        changed |= await datasets.lineages(tx, before.follows)
    watched = await announce(tx, version.chat_id, changed)
    return Arrival(await uploads.top(tx, version.series) or version, replaced=kept, watched=watched)


async def _add_file(
    tx: Tx, chat_id: int, sender: Rights, tables: Sequence[Dataset], series: Sequence[Sequence[Listed]]
) -> Arrival:
    follows = _latest(series)
    earlier = await uploads.among(tx, chat_id, [file[0].upload_id for file in series])
    doubted = not all(sender.cover(each.user_id) for each in earlier)
    version = await _store(
        tx, chat_id, sender, tables, uuid.uuid4().hex, follows[0].series if follows else None, doubted
    )
    renamed = await _add_tables(tx, version, tables, {})
    await uploads.put_on_top(tx, version)
    own = await datasets.lineages(tx, version.series)
    watched = await announce(tx, chat_id, own | {table.lineage for file in series for table in file})
    return Arrival(await uploads.top(tx, version.series) or version, (), follows, renamed, watched)


def _latest(series: Sequence[Sequence[Listed]]) -> Sequence[Listed]:
    """Of files that are exports of one thing, return the newest, preferring those that await nobody's choice."""
    settled = [file for file in series if not file[0].follows] or series
    latest = (file for file in settled if not any(exports.is_older(file, other) for other in settled))
    return next(latest, settled[0] if settled else ())


async def _store(
    tx: Tx, chat_id: int, sender: Rights, tables: Sequence[Dataset], series: str, follows: str | None, doubted: bool
) -> Version:
    file = tables[0]
    values = {"user_id": sender.user_id, "digest": file.digest, "series": series, "follows": follows}
    version = await uploads.add(tx, chat_id, file.source, file.workbook, doubted=doubted, **values)
    if file.outline:  # changes quote the version before, and are forgotten with it only if it is of this series
        await uploads.describe_model(tx, version, file.outline, file.changes if await uploads.top(tx, series) else "")
    return version


async def _add_tables(tx: Tx, version: Version, tables: Sequence[Dataset], pairs: dict[str, Listed]) -> dict[str, str]:
    """Store a version's tables. Returns the names that were taken, each with the one given instead."""
    taken = await datasets.names(tx, version.chat_id)
    in_use = {table.lineage for table in pairs.values()}
    renamed: dict[str, str] = {}
    for table in tables:
        name, lineage = table.name, taken.get(table.name, "")
        if table.name in pairs:
            name, lineage = pairs[table.name].name, pairs[table.name].lineage
        elif not lineage or lineage in in_use or lineage not in await datasets.lineages(tx, version.series):
            # Otherwise it is a sheet that an earlier version had, and that has come back.
            name, lineage = table_name(table.name, taken, HISTORY), uuid.uuid4().hex
            renamed |= {table.name: name} if name != table.name else {}
        taken[name] = lineage
        in_use.add(lineage)
        await datasets.add(tx, version, table, name, lineage)
    return renamed
