"""The buttons under a spreadsheet's receipt: replace, append, keep both, and undo."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass

from bot.core.errors import Declined
from bot.core.language import _, ngettext
from bot.core.posts import Post, button, literal, paragraphs
from bot.intake.tables import names_of
from bot.library import merging, versions
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import datasets, items, metrics, standing, uploads
from bot.store.database import Tx
from bot.store.datasets import Listed
from bot.store.uploads import Version
from bot.tables.appending import Appended

routes = Routes()


@dataclass(frozen=True)
class Pairing:
    """An upload, and the tables of the file that it may replace or be appended to."""

    version: Version
    sent: list[Listed]
    kept: list[Listed]


@routes.button("next-export")
async def choose_by_name(event: Event, choice: str, checksum: str) -> None:
    """Handle the same choice as `choose`, from release 0.2.0's buttons, which name the file by a checksum."""
    waiting = [each for each in await event.services.db.look(uploads.current, event.chat_id) if each.follows]
    found = [each.id for each in waiting if f"{zlib.crc32(each.name.encode()):x}" == checksum]
    await choose(event, choice, str(max(found, default=0)))


@routes.button("settle-export")
async def choose(event: Event, choice: str, upload_id: str) -> None:
    db = event.services.db
    pairing = await db.look(_next_export, event, choice, int(upload_id))
    appended = await merging.try_appending(db, pairing.kept, pairing.sent) if choice == "append" else None
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        if await _next_export(tx, event, choice, int(upload_id)) != pairing:
            raise _changed()
        if choice == "both":
            await uploads.update(tx, pairing.version, follows=None, doubted=False)
            await metrics.withdraw(tx, event.chat_id, pairing.version.item)
            await standing.recheck_metrics(tx, event.chat_id)
            text = _(
                "📊 {file} is kept beside {tables}. A tripwire reads the table that it names.",
                file=literal(pairing.version.name),
                tables=literal(names_of(pairing.kept)),
            )
            await event.edit(tx, text)
        else:
            await _merge(tx, event, pairing, appended)


@routes.button("append-version")
async def append_instead(event: Event, upload_id: str) -> None:
    pairing = await event.services.db.look(_new_version, event, int(upload_id))
    appended = await merging.try_appending(event.services.db, pairing.kept, pairing.sent)
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        if await _new_version(tx, event, int(upload_id)) != pairing:
            raise _changed()
        await _merge(tx, event, pairing, appended)


@routes.button("undo-version")
async def undo(event: Event, upload_id: str) -> None:
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        version, before = await _top_two(tx, event, int(upload_id))
        await uploads.set_aside(tx, version)
        await metrics.withdraw(tx, event.chat_id, version.item)
        await versions.announce(tx, event.chat_id, await datasets.lineages(tx, version.series))
        text = _(
            "↩️ Undone: {tables} is as it was before {file}, which stays among its versions in /files.",
            tables=literal(names_of(await _tables_of(tx, before))),
            file=literal(version.name),
        )
        await event.edit(tx, text)


async def _merge(tx: Tx, event: Event, pairing: Pairing, appended: Mapping[str, Appended] | None) -> None:
    await merging.merge(tx, pairing.version, pairing.kept, appended)
    await standing.recheck_metrics(tx, event.chat_id)  # a newer export may have stood in before this one was read
    file, tables = literal(pairing.version.name), literal(names_of(await datasets.of_upload(tx, pairing.version.id)))
    if appended is None:
        text = _("📊 {file} has replaced the rows of {tables}.", file=file, tables=tables)
    else:
        repeated = sum(each.repeated for each in appended.values())
        key = next((each.key for each in appended.values() if each.key), None)
        once = ngettext("{n} row was in both, and counts once.", "{n} rows were in both, and count once.", repeated)
        text = paragraphs(
            _("📊 {file} is appended to {tables}.", file=file, tables=tables),
            once if repeated else None,
            _("Rows are matched by {column}, and the newer one is kept.", column=literal(key)) if key else None,
        )
    await event.edit(tx, Post(text=text, buttons=[[button(_("Undo"), "undo-version", pairing.version.id)]]))


async def _next_export(tx: Tx, event: Event, choice: str, upload_id: int) -> Pairing:
    offered = await uploads.get(tx, event.chat_id, upload_id)
    version = await uploads.top(tx, offered.series) if offered else None  # it may have been sent again since
    followed = await uploads.top(tx, version.follows) if version and version.follows else None
    if not version or not followed:
        raise Declined(_("That has been settled, or one of the tables is gone."))
    event.require_author(version.user_id)
    if choice != "both":
        event.require_author(followed.user_id)
    return Pairing(version, await _tables_of(tx, version), await _tables_of(tx, followed))


async def _new_version(tx: Tx, event: Event, upload_id: int) -> Pairing:
    version, before = await _top_two(tx, event, upload_id)
    if version.appended:
        raise _changed()
    event.require_author(before.user_id)
    return Pairing(version, await _tables_of(tx, version), await datasets.as_of(tx, before))


async def _top_two(tx: Tx, event: Event, upload_id: int) -> tuple[Version, Version]:
    version = await uploads.get(tx, event.chat_id, upload_id)
    before = await uploads.previous(tx, version) if version else None
    if not version or not before or version != await uploads.top(tx, version.series):
        raise _changed()
    event.require_author(version.user_id)
    return version, before


async def _tables_of(tx: Tx, version: Version) -> list[Listed]:
    return [table for table in await datasets.listed(tx, version.chat_id) if table.series == version.series]


def _changed() -> Declined:
    return Declined(_("The tables have just changed. Look at /files."))
