"""/forget: one item, or everything that this chat has said."""

import asyncio
import hashlib
from collections.abc import Sequence
from pathlib import Path

from bot.core.errors import Declined, UserError
from bot.core.posts import Post, button, literal, paragraphs, rows
from bot.core.text import shorten
from bot.decisions import cards
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import decisions, forgetting, notes, runs
from bot.store.database import Row, Tx
from bot.store.terms import terms

routes = Routes()

LISTED = 8  # notes, and as many tables
GONE = "That has been forgotten or replaced since. Send /forget again."
WARNING = paragraphs(
    "**Forget everything of this chat?** It cannot be undone.",
    "Open runs are cancelled. Questions, answers, files, tables, notes, decisions, reports and settings are erased.",
    "The company brief stays, and so does what each run cost. So do the messages in Telegram: clear those yourself.",
)


def described(tx: Tx, note: Row, most: int) -> str:
    run = f" · run {note.source_id}" if note.kind == "verdict" else ""
    day = note.created_at.astimezone(tx.now.tzinfo)
    return f"**{note.kind.capitalize()}** · {day:%d %b %Y}{run}\n{literal(shorten(note.text, most))}"


@routes.command("forget", "Erase one item, or everything of this chat", "[words | everything]")
async def forget(event: Event) -> None:
    if event.text.casefold().strip("-—– .!") in ("everything", "all"):
        return await confirm(event)
    async with event.services.db.read() as tx:
        post = await _choices(tx, event)
    return await event.reply(post)


@routes.button("forget")
async def forget_note(event: Event, note_id: str) -> None:
    async with event.commit() as tx:
        if not (note := await notes.get(tx, event.chat_id, int(note_id))):
            raise Declined(GONE)
        if note.kind == "verdict":  # its words would live on in its run
            await event.run(tx, note.source_id, steer=True)
            await _delete_logs(event, await forgetting.logs(tx, event.chat_id, note.source_id))
            await forgetting.forget_runs(tx, event.chat_id, note.source_id)
        elif note.kind == "decision" and (decision := await decisions.get(tx, event.chat_id, note.source_id)):
            event.require_author(decision.user_id)
            await cards.delete(tx, decision)
        await notes.remove(tx, event.chat_id, note.id)
        await event.edit(tx, f"🗑 The {note.kind} is forgotten. /forget lists what is left.")
    await forgetting.flush(event.services.db)


@routes.button("forget-table")
async def forget_table(event: Event, mark: str) -> None:
    async with event.commit() as tx:
        if not (table := next((t for t in await forgetting.tables(tx, event.chat_id) if _mark(t) == mark), None)):
            raise Declined(GONE)
        await forgetting.forget_table(tx, event.chat_id, table.name)
        await event.edit(tx, f"🗑 The table {literal(table.name)} is forgotten. /forget lists what is left.")
    await forgetting.flush(event.services.db)


@routes.button("wipe?")
async def confirm(event: Event) -> None:
    event.require_owner()
    keys = [button("Yes, forget everything", "wipe"), button("No, keep it", "wipe-not")]
    await event.reply(Post(text=WARNING, buttons=rows(keys, 1), ring=True))


@routes.button("wipe-not")
async def keep(event: Event) -> None:
    event.require_owner()
    event.spend_button()
    async with event.commit() as tx:
        await event.edit(tx, "Nothing was forgotten.")


@routes.button("wipe")
async def wipe(event: Event) -> None:
    event.require_owner()
    event.spend_button()  # or a late second tap would erase what has been said since
    pressed = min(event.update_ids, default=0)
    async with event.commit() as tx:
        for seen in await runs.having(tx, runs.OPEN, event.chat_id):
            if (run := await event.run(tx, seen.id, steer=True)).status in runs.OPEN:
                await lifecycle.cancel(tx, run)
        await _delete_logs(event, await forgetting.logs(tx, event.chat_id))
        await forgetting.forget_chat(tx, event.chat_id, before_update=pressed)
        await event.edit(tx, "🗑 Everything of this chat is forgotten. The company brief and the costs remain.")
    await forgetting.flush(event.services.db)


async def _choices(tx: Tx, event: Event) -> Post:
    chat, wanted = event.chat_id, event.text
    found = await (notes.search(tx, chat, wanted, LISTED) if wanted else notes.latest(tx, chat, LISTED))
    tables = [table for table in await forgetting.tables(tx, chat) if not wanted or terms(table.name) & terms(wanted)]
    items = [(f"**Table** · {literal(table.name)}", "forget-table", _mark(table)) for table in tables[:LISTED]]
    items += [(described(tx, note, 150), "forget", note.id) for note in found]
    lines = [f"**{number}.** {text}" for number, (text, _, _) in enumerate(items, 1)]
    keys = rows([button(f"🗑 {number}", *press) for number, (_, *press) in enumerate(items, 1)], 4)
    if items:
        text = paragraphs("Tap a number to forget that item for good.", *lines, "To find others: `/forget pricing`")
    else:
        text = f"This chat has no note, table, decision or verdict{' that matches' if wanted else ''}."
    return Post(text=text, buttons=[*keys, [button("Forget everything…", "wipe?")]] if event.owner else keys)


def _mark(table: Row) -> str:
    """Fits a button whatever the name, and tells this upload from a later one."""
    return hashlib.sha256(f"{table.name} {table.stored_at}".encode()).hexdigest()[:16]


async def _delete_logs(event: Event, paths: Sequence[str]) -> None:
    """Before the commit: after it, a crash would leave files that no row names."""
    try:
        await asyncio.to_thread(_unlink, event.services.settings.council_home, paths)
    except OSError as error:
        raise UserError(f"Not forgotten: {error.filename} cannot be deleted. Check its permissions.") from None


def _unlink(home: Path, paths: Sequence[str]) -> None:
    for path in map(Path, paths):
        if path.parts[0] == "memory" and ".." not in path.parts:  # rows can come from an imported archive
            (home / path).unlink(missing_ok=True)
