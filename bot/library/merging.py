"""Putting an export in a kept file's place, or appending it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.core.errors import UserError
from bot.core.isolation import Stopped, isolated
from bot.core.language import _
from bot.files import limits
from bot.library.versions import announce
from bot.store import datasets, uploads
from bot.store.database import Database, Tx
from bot.store.datasets import Dataset, Listed
from bot.store.uploads import Version
from bot.tables import appending, exports, file_names
from bot.tables.appending import Appended, Export
from bot.tables.names import is_plain
from bot.tables.query import exports_of
from bot.tables.sheet import BadTable


async def try_appending(db: Database, kept: Sequence[Listed], sent: Sequence[Listed]) -> dict[str, Appended]:
    """What appending would come to, for each sent table by its name. Nothing is changed."""
    paired, found = exports.pairs(kept, sent), {}
    for new in (table for table in sent if table.name in paired):
        parts = [*await db.look(_exports, paired[new.name]), *await db.look(_exports, new)]
        try:
            found[new.name] = await isolated(appending.append, parts, seconds=limits.SECONDS)
        except BadTable as reason:
            raise UserError(str(reason)) from None
        except Stopped:
            raise UserError(_("Together they are too large for one table. Replace, or keep both.")) from None
    return found


async def merge(
    tx: Tx, version: Version, kept: Sequence[Listed], appended: Mapping[str, Appended] | None = None
) -> None:
    """Make an upload the current version of the file that `kept` are the tables of, or with `appended` add its rows."""
    chat_id, series = version.chat_id, kept[0].series
    sent = await datasets.of_upload(tx, version.id)
    if version.series != series:
        await _adopt(tx, version, sent, kept)
    for table in sent:
        if appended and table.name in appended:
            result = appended[table.name]
            await datasets.update(tx, table, key_column=result.key, joined_summary=result.summary)
    await uploads.update(tx, version, doubted=appended is None and exports.is_older(sent, kept))
    await uploads.put_on_top(tx, replace(version, series=series), appended=appended is not None)
    if appended is not None or version.doubted:  # a replacement was checked when it came
        await announce(tx, chat_id, await datasets.lineages(tx, series))


async def copy_of(db: Database, version: Version, tables: Sequence[Listed]) -> list[Dataset]:
    """A file's tables as they stand, to be kept in another chat."""
    is_whole = all(table.uploads == (version.id,) for table in tables)
    workbook = await db.look(uploads.workbook, version.id) if is_whole else None
    outline = await db.look(uploads.outline, version.id) if workbook else ""
    digest = f"copy of {sorted({each for table in tables for each in table.uploads})}"
    copies = []
    for table in tables:
        parts = await db.look(_exports, table)
        if len(parts) == 1:
            parquet, displayed = parts[0].parquet, await db.look(datasets.displayed, table)
        else:
            parquet, displayed = await isolated(appending.as_one, parts, seconds=limits.SECONDS), ""
        facts = (version.name, table.latest, table.conventions, digest, workbook, outline)
        copies.append(Dataset(table.name, table.summary, parquet, displayed, *facts))
    return copies


async def _adopt(tx: Tx, version: Version, sent: Sequence[Listed], kept: Sequence[Listed]) -> None:
    """Make an upload's tables versions of the kept ones, whose names lose the date that is now stale."""
    paired = exports.pairs(kept, sent)
    taken = await datasets.names(tx, version.chat_id)
    for new in (table for table in sent if table.name in paired):
        old = paired[new.name]
        name = file_names.without_date(old.name, old.source)
        if name != old.name and (not is_plain(name) or taken.get(name, old.lineage) not in (old.lineage, new.lineage)):
            name = new.name
        taken[name] = old.lineage
        await datasets.join(tx, version.chat_id, new, old.lineage, name)
    await uploads.join(tx, version, kept[0].series)


async def _exports(tx: Tx, table: Listed) -> list[Export]:
    if parts := await datasets.parts(tx, table):
        return exports_of(tx, parts)
    raise UserError(_("The tables have just changed. Look at /files."))
