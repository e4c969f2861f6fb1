"""/forget: choosing an item to forget, and saying what went."""

import re
from collections.abc import Sequence

from bot.commands.company import labels, wiping
from bot.core.items import Item
from bot.core.language import N_, _, ngettext
from bot.core.metrics import Metric
from bot.core.posts import Button, Post, button, literal, paragraphs, rows
from bot.core.text import shorten
from bot.forget import plan
from bot.forget.forgetting import Forgetter
from bot.intake.tables import names_of
from bot.library import search
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import datasets, documents, items, metrics, notes, runs, schedule, uploads
from bot.store.database import Row, Tx
from bot.store.terms import keywords, terms

routes = Routes()

LISTED = 8  # of each: tables, what recall finds, and runs with no answer
FORGOTTEN = N_("🗑 It is forgotten.")
DONE = {
    "note": N_("🗑 The note is forgotten."),
    "decision": N_("🗑 The decision is forgotten."),
    "upload": N_("🗑 That version is forgotten."),
}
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
        text = _("Nothing in this chat matches. Try other words, or /forget alone. The brief is in /company.")
    else:
        text = _("This chat has no note, file, decision or answer.")
    everything = [[button(_("Forget everything…"), "wipe?")]] if event.owner else []
    return await event.reply(Post(text=text, buttons=[*keys, *everything]))


@routes.button("forget-item")
async def forget_item(event: Event, kind: str, item_id: str) -> None:
    match kind:
        case "run":
            await forget_run(event, item_id)
        case "document":
            await forget_file(event, item_id)
        case _ if kind in items.KINDS:
            await _forget(event, [Item(kind, int(item_id))], _(DONE.get(kind, FORGOTTEN)))
        case _:
            raise plan.gone()


@routes.button("forget")
async def forget_noted(event: Event, note_id: str) -> None:
    if not (note := await event.services.db.look(notes.get, event.chat_id, int(note_id))):
        raise plan.gone()
    item = items.noted(note.kind, note.id, note.source_id)
    await forget_item(event, item.kind, str(item.id))


@routes.button("forget-run")
async def forget_run(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        brought = sum(parts[0].run_id == run.id for parts in await documents.files(tx, event.chat_id))
    if brought:  # counted and not named, since this message is stored too
        done = ngettext(
            "🗑 Run {run} is forgotten, and so is the document sent with it.",
            "🗑 Run {run} is forgotten, and so are the {n} documents sent with it.",
            brought,
            run=run.id,
        )
    else:
        done = _("🗑 Run {run} is forgotten.", run=run.id)
    await _forget(event, [Item("run", run.id)], done)


@routes.button("forget-file")
async def forget_file(event: Event, document_id: str) -> None:
    parts = await event.services.db.look(labels.marked_file, event.chat_id, document_id)
    await _forget(event, [Item("document", part.id) for part in parts], _("🗑 The document is forgotten."))


@routes.button("forget-table")
async def forget_tables(event: Event, mark: str) -> None:
    """Forget a spreadsheet's tables, with every version of its file."""
    async with event.services.db.read() as tx:
        version, tables = await labels.marked_tables(tx, event.chat_id, mark)
        series = await uploads.of_series(tx, version.series)
    done = ngettext("🗑 The table is forgotten.", "🗑 The {n} tables of that file are forgotten.", len(tables))
    if len(series) > 1:
        done += " " + ngettext("Its {n} version is gone.", "All its {n} versions are gone.", len(series))
    await _forget(event, [each.item for each in series], done)


async def _forget(event: Event, asked: Sequence[Item], done: str) -> None:
    async def report(tx: Tx, erased: plan.Plan) -> None:
        nonlocal done
        if also := [str(each.id) for each in erased.rows if each.kind == "run" and each not in asked]:
            went = _("Runs that were made from it went too: {runs}.", runs=shorten(", ".join(also), 200))
            done = paragraphs(done, went)
        if erased.spared:
            done = paragraphs(done, _("What someone else made from it stays. They or an owner can forget that."))
        await event.edit(tx, paragraphs(done, _("/forget lists what is left.")))

    services = event.services
    forgetter = Forgetter(services.db, services.settings.council_home, event.chat_id, event.rights)
    if quoting := await forgetter.forget(asked, event.commit, report):
        async with event.commit() as tx:
            await event.edit(tx, _with_quoters(tx, done, quoting))


def _with_quoters(tx: Tx, done: str, quoting: Sequence[Row]) -> Post:
    """The `done` message, with buttons to forget the answers and decisions that seem to quote what was forgotten.

    They are named by number and date, since this message is stored too.
    """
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

    spreadsheets = await labels.table_files(tx, event.chat_id)
    tables = [each for each in spreadsheets if matches(" ".join(table.name for table in each))]
    tracked = [each for each in await metrics.of_chat(tx, event.chat_id) if matches(each.name)]
    reminders = await schedule.of_chat(tx, event.chat_id, (schedule.REMINDER, schedule.QUESTION))
    hits = await search.find(tx, event.chat_id, event.text, LISTED, length=150)
    unanswered = [run for run in await runs.recent(tx, event.chat_id, 100) if run.question and not run.conclusion]
    unanswered = [run for run in unanswered if run.format not in runs.BOOKKEEPING and matches(run.question)]
    return [
        *map(_table_choice, tables[:LISTED]),
        *map(_metric_choice, tracked[:LISTED]),
        *[_reminder_choice(each) for each in reminders if matches(each.text)][:LISTED],
        *((labels.described(tx, hit, 150), "forget", hit.id) for hit in hits),
        *(_run_choice(tx, run) for run in unanswered[:LISTED]),
    ]


def _table_choice(tables: Sequence[datasets.Listed]) -> Choice:
    text = ngettext("**Table** · {names}", "**Tables** · {names}", len(tables), names=literal(names_of(tables)))
    return text, "forget-table", tables[0].upload_id


def _metric_choice(metric: Metric) -> Choice:
    return _("**Metric** · {name}", name=literal(metric.name)), "forget-item", f"metric:{metric.id}"


def _reminder_choice(entry: schedule.Entry) -> Choice:
    return _("**Reminder** · {text}", text=literal(shorten(entry.text, 150))), "forget-item", f"reminder:{entry.id}"


def _run_choice(tx: Tx, run: runs.Run) -> Choice:
    heading = _("**Question** · {day} · run {run}", day=labels.day(tx, run.created_at), run=run.id)
    return f"{heading}\n{literal(shorten(run.question, 150))}", "forget-run", run.id


def _numbered(choices: Sequence[Choice]) -> tuple[list[str], list[Sequence[Button]]]:
    lines, keys = [], []
    for number, (text, action, argument) in enumerate(choices, 1):
        lines.append(f"**{number}.** {text}")
        keys.append(button(f"🗑 {number}", action, argument))
    return lines, rows(keys, 4)
