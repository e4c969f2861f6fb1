"""A kept spreadsheet's card in /files, and its versions."""

from collections.abc import Sequence

from bot.commands.company import labels
from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import Button, File, Post, button, code_block, literal, paragraphs
from bot.core.text import shorten
from bot.intake.tables import names_of
from bot.library import versions
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import datasets, items, uploads
from bot.store.database import Tx
from bot.store.datasets import Listed
from bot.store.uploads import Version

routes = Routes()

PAGE = 8
PREVIEW = 1_200  # characters


@routes.button("open-table")
async def open_table(event: Event, mark: str) -> None:
    async with event.commit() as tx:
        version, tables = await labels.marked_tables(tx, event.chat_id, mark)
        keys = await _download(tx, version)
        if len(await uploads.of_series(tx, version.series, most=2)) > 1:
            keys.append(button(_("Versions"), "versions", version.id, 0))
        disposal = labels.disposal(event, "table", version.id)
        await event.say(
            tx, Post(text=_preview(tables), buttons=[keys, disposal] if keys else [disposal]), shows=[version.item]
        )


@routes.button("versions")
async def list_versions(event: Event, upload_id: str, skip: str) -> None:
    async with event.commit() as tx:
        series = (await _version(tx, event, upload_id)).series
        found = await uploads.of_series(tx, series, PAGE + 1, int(skip))
        keys = [[button(_label(tx, each), "open-version", each.id)] for each in found[:PAGE]]
        if len(found) > PAGE:
            keys.append([button(_("Older ›"), "versions", upload_id, int(skip) + PAGE)])
        text = _("Every version is kept, newest first. ✅ marks those whose rows the table has now.")
        await event.say(tx, Post(text=text, buttons=keys))


@routes.button("open-version")
async def open_version(event: Event, upload_id: str) -> None:
    async with event.commit() as tx:
        version = await _version(tx, event, upload_id)
        keys = await _download(tx, version)
        if not version.current:
            keys.append(button(_("Make current"), "restore-version", version.id))
        forget = button(_("Forget this version"), "forget-item", *version.item)
        text = paragraphs(literal(_label(tx, version)), _preview(await datasets.of_upload(tx, version.id)))
        await event.say(tx, Post(text=text, buttons=[keys, [forget]] if keys else [[forget]]), shows=[version.item])


@routes.button("restore-version")
async def restore(event: Event, upload_id: str) -> None:
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        version = await _version(tx, event, upload_id)
        if version.current:
            raise Declined(_("That has been pressed already."))
        for touched in (version, await uploads.top(tx, version.series) or version):
            event.require_author(touched.user_id)
        await uploads.put_on_top(tx, version)
        await versions.announce(tx, event.chat_id, await datasets.lineages(tx, version.series))
        text = _(
            "📊 {file} is now the current version of {tables}. The one before is kept.",
            file=literal(version.name),
            tables=literal(names_of(await datasets.of_upload(tx, version.id))),
        )
        await event.edit(tx, Post(text=text, buttons=[[button(_("Undo"), "undo-version", version.id)]]))


@routes.button("send-workbook")
async def send_workbook(event: Event, upload_id: str) -> None:
    async with event.commit() as tx:
        version = await _version(tx, event, upload_id)
        file = File(name=version.name.rpartition("/")[2], data=await uploads.workbook(tx, version.id) or b"")
        await event.say(tx, Post(text=_("As it was sent on {day}.", day=labels.day(tx, version.stored_at)), file=file))


async def _version(tx: Tx, event: Event, upload_id: str) -> Version:
    if version := await uploads.get(tx, event.chat_id, int(upload_id)):
        return version
    raise labels.gone()


async def _download(tx: Tx, version: Version) -> list[Button]:
    return [button(_("Download"), "send-workbook", version.id)] if await uploads.has_workbook(tx, version.id) else []


def _label(tx: Tx, version: Version) -> str:
    when = f"{labels.day(tx, version.stored_at)} {version.stored_at.astimezone(tx.now.tzinfo):%H:%M}"
    return f"{'✅ ' if version.current else ''}{when} · {shorten(version.name, 40)}"


def _preview(tables: Sequence[Listed]) -> str:
    first, *others = tables[:PAGE]
    summary = first.summary if len(first.summary) <= PREVIEW else f"{first.summary[:PREVIEW]}…"
    headlines = (f"**{literal(table.name)}** · {literal(table.headline)}" for table in others)
    return paragraphs(f"**{literal(first.name)}**", code_block(summary), *headlines)
