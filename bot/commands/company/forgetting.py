"""/forget: one item, with every copy of its words."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bot.commands.company import labels, wiping
from bot.core.language import N_, _, ngettext
from bot.core.posts import Button, Post, button, literal, paragraphs, rows
from bot.core.text import shorten
from bot.decisions import cards
from bot.forget import copies, erasure, items, tombstones
from bot.forget.items import Item
from bot.intake.tables import names_of
from bot.library import search
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import datasets, decisions, documents, notes, runs, uploads
from bot.store.database import Row, Tx
from bot.store.terms import keywords, terms

routes = Routes()

LISTED = 8  # of each: tables, what recall finds, and runs with no answer
Choice = tuple[str, str, object]  # how it is shown, and its button's action and argument


@routes.command("forget", N_("Erase one item, or everything of this chat"), N_("[words | run N | everything]"))
async def forget(event: Event) -> None:
    if event.text.casefold().strip("-—– .!") in ("everything", "all"):
        return await wiping.confirm(event)
    async with event.services.db.read() as tx:
        choices = await _choices(tx, event)
    lines, keys = _numbered(choices)
    if choices:
        text = paragraphs(
            _("Tap a number to forget that item for good."), *lines, _("To find others: `/forget pricing`")
        )
    elif event.text:
        text = _("Nothing in this chat matches. Try other words, or /forget alone.")
    else:
        text = _("This chat has no note, file, decision or answer.")
    everything = [[button(_("Forget everything…"), "wipe?")]] if event.owner else []
    return await event.reply(Post(text=text, buttons=[*keys, *everything]))


@routes.button("forget")
async def forget_noted(event: Event, note_id: str) -> None:
    if not (note := await event.services.db.look(notes.get, event.chat_id, int(note_id))):
        raise labels.gone()
    if note.kind == "note":
        async with _forgetting(event, items.note(note), _("🗑 The note is forgotten.")) as tx:
            await notes.remove(tx, event.chat_id, note.id)
    else:
        by_kind = {"verdict": forget_run, "decision": forget_decision, "document": forget_file}
        await by_kind[note.kind](event, str(note.source_id))


@routes.button("forget-run")
async def forget_run(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        event.require_author(run.user_id)
        if not run.question:
            raise labels.gone()
        item = await items.run(tx, run)
    if item.files:  # counted and not named, since this message is stored too
        done = ngettext(
            "🗑 Run {run} is forgotten, and so is the document sent with it.",
            "🗑 Run {run} is forgotten, and so are the {n} documents sent with it.",
            item.files,
            run=run.id,
        )
    else:
        done = _("🗑 Run {run} is forgotten.", run=run.id)
    async with _forgetting(event, item, done):
        pass  # an item's runs always go


@routes.button("forget-file")
async def forget_file(event: Event, document_id: str) -> None:
    async with event.services.db.read() as tx:
        parts = await labels.marked_file(tx, event.chat_id, document_id)
        event.require_author(parts[0].user_id)
        item = await items.file(tx, event.chat_id, parts)
    async with _forgetting(event, item, _("🗑 The document is forgotten.")) as tx:
        for part in parts:
            await documents.remove(tx, event.chat_id, part.id)


@routes.button("forget-table")
async def forget_tables(event: Event, mark: str) -> None:
    async with event.services.db.read() as tx:
        version, tables = await labels.marked_tables(tx, event.chat_id, mark)
        series = await uploads.of_series(tx, version.series)
        for each in series:
            event.require_author(each.user_id)
        item = await items.tables(tx, event.chat_id, tables)
    done = ngettext("🗑 The table is forgotten.", "🗑 The {n} tables of that file are forgotten.", len(tables))
    async with _forgetting(event, item, done) as tx:
        await uploads.remove(tx, series)


async def forget_decision(event: Event, decision_id: str) -> None:
    async with event.services.db.read() as tx:
        if not (decision := await decisions.get(tx, event.chat_id, int(decision_id))):
            raise labels.gone()
        event.require_author(decision.user_id)
        item = await items.decision(tx, decision)
    await event.services.db.transact(cards.detach, decision)  # first, or other cards would go as copies of it
    async with _forgetting(event, item, _("🗑 The decision is forgotten.")) as tx:
        await cards.delete(tx, decision)


@asynccontextmanager
async def _forgetting(event: Event, item: Item, done: str) -> AsyncIterator[Tx]:
    """The block removes the item itself. Its copies go first, so that after a crash the press finds it again."""
    db, chat_id = event.services.db, event.chat_id
    results = await copies.erase(db, chat_id, item)
    async with event.commit() as tx:
        yield tx
        await erasure.erase(tx, chat_id, item.runs, event.services.settings.council_home)
        await erasure.restart_running(tx, chat_id)
        await event.edit(tx, paragraphs(done, _("/forget lists what is left.")))
    await tombstones.flush(db)
    if "query_tables" in item.tools:  # a table's rows are known by what its queries returned
        await item.trace.learn("\n".join(results))
    if quoting := await copies.quoting(db, chat_id, item):
        async with event.commit() as tx:
            await event.edit(tx, _with_quoters(tx, done, quoting))


def _with_quoters(tx: Tx, done: str, quoting: Sequence[Row]) -> Post:
    """They are named by number and date, since this message is stored too."""
    choices: list[Choice] = []
    for note in quoting[-LISTED:]:
        day = labels.day(tx, note.created_at)
        if note.kind == "verdict":
            choices.append((_("The answer of {day}, run {run}", day=day, run=note.source_id), "forget", note.id))
        else:
            choices.append((_("The decision of {day}", day=day), "forget", note.id))
    warning = ngettext(
        "⚠️ Another answer or decision stays, and seems to have quoted it. Tap its number to forget that too.",
        "⚠️ {n} other answers or decisions stay, and seem to have quoted it. Tap a number to forget that one too.",
        len(quoting),
    )
    lines, keys = _numbered(choices)
    return Post(text=paragraphs(done, warning, "\n".join(lines)), buttons=keys)


async def _choices(tx: Tx, event: Event) -> list[Choice]:
    if numbered := re.fullmatch(r"run #?(\d{1,15})", event.text, re.IGNORECASE):
        run = await event.run(tx, numbered[1])
        return [_run_choice(tx, run)] if run.question else []
    wanted = keywords(event.text)

    def matches(text: str) -> bool:
        found = terms(text[:1000])
        return not event.text or any(keyword.among(found) for keyword in wanted)

    tables = [each for each in await labels.table_files(tx, event.chat_id) if matches(names_of(each))]
    hits = await search.find(tx, event.chat_id, event.text, LISTED, length=150)
    unanswered = [run for run in await runs.recent(tx, event.chat_id, 100) if run.question and not run.conclusion]
    unanswered = [run for run in unanswered if run.format not in runs.BOOKKEEPING and matches(run.question)]
    return [
        *map(_table_choice, tables[:LISTED]),
        *((labels.described(tx, hit, 150), "forget", hit.id) for hit in hits),
        *(_run_choice(tx, run) for run in unanswered[:LISTED]),
    ]


def _table_choice(tables: Sequence[datasets.Listed]) -> Choice:
    text = ngettext("**Table** · {names}", "**Tables** · {names}", len(tables), names=literal(names_of(tables)))
    return text, "forget-table", tables[0].upload_id


def _run_choice(tx: Tx, run: runs.Run) -> Choice:
    heading = _("**Question** · {day} · run {run}", day=labels.day(tx, run.created_at), run=run.id)
    return f"{heading}\n{literal(shorten(run.question, 150))}", "forget-run", run.id


def _numbered(choices: Sequence[Choice]) -> tuple[list[str], list[Sequence[Button]]]:
    lines, keys = [], []
    for number, (text, action, argument) in enumerate(choices, 1):
        lines.append(f"**{number}.** {text}")
        keys.append(button(f"🗑 {number}", action, argument))
    return lines, rows(keys, 4)
