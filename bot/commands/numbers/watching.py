"""/watch: a linked spreadsheet is fetched each day and on a tap, and kept as a new version when it has changed."""

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import time
from pathlib import PurePosixPath

from bot.core.days import written
from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.core.posts import Button, Post, button, literal, paragraphs, remark
from bot.core.text import shorten
from bot.files import Reading, read
from bot.files.linked_sheets import download_address, fetch_sheet, fingerprint
from bot.files.links import links_in
from bot.files.upload import Unreadable
from bot.intake.model_changes import with_changes
from bot.intake.tables import keep_tables, names_of
from bot.routing.event import Event
from bot.routing.incoming import Person
from bot.routing.routes import Routes
from bot.schedule.repeats import Repeat
from bot.store import datasets, items, schedule, uploads, watches
from bot.store.database import Row, Tx

routes = Routes()

DAILY = time(8)  # before the digest and the morning's questions
GONE = N_("That link is no longer watched. /watch lists those that are.")


@dataclass(frozen=True)
class Download:
    """What a link gave."""

    name: str
    fingerprint: str
    reading: Reading | None  # None if it is as it was


@routes.command("watch", N_("Keep a linked sheet fresh"), N_("[link]"))
async def watch(event: Event) -> None:
    known = await event.services.db.look(watches.listed, event.chat_id)
    if not event.text:
        return await _list(event, known)
    if len(links := links_in(event.text)) != 1:
        raise UserError(_("Give one link to a CSV file, a workbook or a Google Sheet after /watch."))
    url = download_address(links[0])
    _check_room(known, url)
    try:
        download = await _download(event, url, taken=[each.name for each in known])
    except Unreadable as reason:
        raise UserError(_("That link cannot be watched: {reason}", reason=reason)) from None
    assert download.reading
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        _check_room(await watches.listed(tx, event.chat_id), url)
        (version,) = await keep_tables(tx, event, download.reading.datasets)
        kept = {"url": url, "name": download.name, "fingerprint": download.fingerprint, "upload_id": version.id}
        row = await watches.add(tx, event.chat_id, event.person.id, **kept)
        daily = Repeat.daily(DAILY, tx.today)
        due_at = daily.next_after(tx.now)
        await schedule.put(tx, event.place, event.person.id, watches.ENTRY, due_at, repeat=daily, subject=str(row.id))
        text = _(
            "👁 I am watching {file}, kept as {tables}. I fetch it each day at {time}, and say if it has changed.",
            file=literal(row.name),
            tables=literal(names_of(await datasets.of_upload(tx, version.id))),
            time=f"{DAILY:%H:%M}",
        )
        notes = "\n".join(map(remark, download.reading.notes))
        return await event.say(tx, Post(text=paragraphs(text, notes), buttons=[_keys(row)]))


@routes.entry(watches.ENTRY)
async def fetch_daily(event: Event, entry: schedule.Entry) -> None:
    if row := await event.services.db.look(watches.get, event.chat_id, int(entry.subject or 0)):
        await _fetch_again(event, row)
        return
    async with event.commit() as tx:  # its file has been forgotten
        await schedule.delete(tx, entry.id)


@routes.button("watch-refresh")
async def refresh(event: Event, watch_id: str) -> None:
    row = await event.services.db.look(_watched, event, watch_id)
    event.require_author(row.user_id)
    event.toast = shorten(await _fetch_again(event, row), 190)


@routes.button("watch-stop")
async def stop(event: Event, watch_id: str) -> None:
    async with event.commit() as tx:
        row = await _watched(tx, event, watch_id)
        event.require_author(row.user_id)
        await watches.remove(tx, row)
        await event.say(tx, _("I have stopped watching {file}. Its tables stay, in /files.", file=literal(row.name)))


async def _fetch_again(event: Event, before: Row) -> str:
    """Fetch a watched link, and keep a new version if it has changed. Returns what to tell whoever tapped Refresh."""
    download, failure = None, ""
    try:
        download = await _download(event, before.url, before)
    except Unreadable as reason:
        failure = _("I could not fetch {file}: {reason}", file=before.name, reason=reason)
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        if not (row := await watches.get(tx, event.chat_id, before.id)):
            return _(GONE)
        if not download:
            await _note_failure(tx, event, row, failure)
            return failure
        await watches.update(tx, row, checked_at=tx.now, broken_since=None)
        if row.broken_since:
            await event.say(tx, _("✅ The link to {file} works again.", file=literal(row.name)))
        if not download.reading or row.fingerprint != before.fingerprint:  # or another fetch has overtaken this one
            return _("It has not changed.")
        await _keep(tx, event, row, download.reading, download.fingerprint)
        return _("It has changed, and the new version is kept.")


async def _keep(tx: Tx, event: Event, row: Row, reading: Reading, new_fingerprint: str) -> None:
    """Keep a download as a new version. It is the watcher's, whoever tapped, so that tomorrow's may replace it."""
    incoming = event.incoming.model_copy(update={"person": Person(id=row.user_id, name="")})
    (version,) = await keep_tables(tx, replace(event, incoming=incoming), reading.datasets)
    await uploads.update(tx, version, doubted=False)  # whatever its dates, it is what the link holds now
    await watches.update(tx, row, fingerprint=new_fingerprint, upload_id=version.id)
    if doubts := reading.notes[1:]:  # the first says how much was read
        await event.say(tx, "\n".join(map(remark, doubts)))


async def _note_failure(tx: Tx, event: Event, row: Row, failure: str) -> None:
    if row.broken_since:
        return
    await watches.update(tx, row, broken_since=tx.now)
    kept = _("Its tables stay as they were on {day}. I will keep trying.", day=written(tx.day_of(row.checked_at)))
    await event.say(tx, Post(text=paragraphs(f"⚠️ {literal(failure)}", kept), buttons=[_keys(row)], ring=True))


async def _download(event: Event, url: str, before: Row | None = None, taken: Sequence[str] = ()) -> Download:
    """Fetch a link, and read its file unless it is the same as `before`. Raises `Unreadable`.

    A link keeps its first name, so that each download is a version of one file.
    """
    file = await fetch_sheet(url, private=event.services.settings.council_private_links)
    name, mark = before.name if before else _name_of_its_own(file.name, taken), fingerprint(file.data)
    if before and mark == before.fingerprint:
        return Download(name, mark, None)
    try:
        return Download(name, mark, await with_changes(event, await read([replace(file, name=name)])))
    except UserError as refusal:
        raise Unreadable(str(refusal)) from None


def _name_of_its_own(name: str, taken: Sequence[str]) -> str:
    """The file's name, with "link b" or a later letter added if another watched link has taken it.

    A number would pass for the other link's next export.
    """
    path, stems = PurePosixPath(name), {PurePosixPath(each).stem.casefold() for each in taken}
    lettered = (f"{path.stem} link {letter}" for letter in string.ascii_lowercase[1:])
    return next(stem for stem in (path.stem, *lettered) if stem.casefold() not in stems) + path.suffix


def _check_room(known: Sequence[Row], url: str) -> None:
    if any(each.url == url for each in known):
        raise UserError(_("That link is watched already. /watch lists it, with Refresh."))
    if len(known) >= watches.MOST_WATCHES:
        raise UserError(_("A chat has room for {most} watched links. /watch stops one.", most=watches.MOST_WATCHES))


async def _list(event: Event, known: Sequence[Row]) -> None:
    async with event.commit() as tx:
        daily = {entry.subject for entry in await schedule.of_chat(tx, event.chat_id, [watches.ENTRY])}
        for row in known:
            day = written(tx.day_of(row.checked_at))
            lines = [_("👁 **{file}**, last fetched on {day}", file=literal(row.name), day=day)]
            if row.broken_since:
                lines.append(_("⚠️ Its link has stopped working."))
            if str(row.id) not in daily:
                lines.append(_("Whoever set it up has left, so it is fetched only on a tap."))
            await event.say(tx, Post(text="\n".join(lines), buttons=[_keys(row)]))
        if not known:
            text = _(
                "Send /watch with a link to a CSV file, a workbook or a Google Sheet that anyone with the link can "
                "view. I fetch it each day, and your numbers and tripwires follow it."
            )
            await event.say(tx, text)


async def _watched(tx: Tx, event: Event, watch_id: str) -> Row:
    if not (row := await watches.get(tx, event.chat_id, int(watch_id))):
        raise Declined(_(GONE))
    return row


def _keys(row: Row) -> list[Button]:
    return [button(_("Refresh"), "watch-refresh", row.id), button(_("Stop watching"), "watch-stop", row.id)]
