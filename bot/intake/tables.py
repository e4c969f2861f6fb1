"""Keeping the spreadsheets that came with a message, and saying what became of each."""

from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile

from bot.core.language import N_, _
from bot.core.posts import Post, button, literal, paragraphs
from bot.core.text import shorten
from bot.library import versions
from bot.library.versions import Arrival
from bot.routing.event import Event
from bot.store import datasets
from bot.store.database import Tx
from bot.store.datasets import Dataset, Listed
from bot.store.uploads import Version
from bot.tables import exports

NEXT_EXPORT = N_("📊 {file} looks like the next export of {tables}. Both are kept until you choose.")
NEXT_MODEL = N_("📊 {file} looks like a new version of {tables}. Both are kept until you choose.")


async def keep_tables(tx: Tx, event: Event, tables: Sequence[Dataset]) -> list[Version]:
    """Store each spreadsheet, post its receipt, and return the versions. One only replied to may not be current."""
    files: dict[str, list[Dataset]] = {}
    for table in tables:
        files.setdefault(table.digest, []).append(table)
    kept: list[Version] = []
    for file in files.values():
        besides, earlier = [version.series for version in kept], first_sent(tx, event, file[0].source, kept)
        arrival = await versions.keep(tx, event.chat_id, event.rights, file, besides=besides, first_sent=earlier)
        kept.append(arrival.version)
        if receipt := await _receipt(tx, arrival, file[0]):
            await event.say(tx, receipt)
    return kept


def names_of(tables: Sequence[Listed]) -> str:
    """One name for a workbook's tables: the prefix that they share, or else a list of them."""
    words = zip(*(table.name.split("_") for table in tables), strict=False)
    shared = "_".join(alike[0] for alike in takewhile(lambda each: len(set(each)) == 1, words))
    return shorten(shared or ", ".join(table.name for table in tables), 150)


def first_sent(tx: Tx, event: Event, name: str, kept: Sequence[Version]) -> datetime | None:
    """When the message replied to was sent, if this file is that message's. A message's own files are read first."""
    quoted = event.incoming.quoted
    own = [attachment.name for attachment in event.incoming.attachments]
    if not quoted or own.count(name) > sum(version.name == name for version in kept):
        return None
    theirs = [attachment.name for attachment in quoted.attachments]
    is_theirs = name in theirs or (not own and any(each.lower().endswith(".zip") for each in theirs))
    return (quoted.sent_at or tx.now) if is_theirs else None


async def _receipt(tx: Tx, arrival: Arrival, sent: Dataset) -> Post | None:
    if arrival.replaced:
        return _new_version(arrival, await datasets.of_upload(tx, arrival.version.id), sent.changes)
    if arrival.follows:
        return _offer(arrival, sent)
    if not arrival.renamed:
        return None
    text = _(
        "📊 {file} is kept as {tables}, since {taken} is another file's.",
        file=literal(arrival.version.name),
        tables=literal(shorten(", ".join(arrival.renamed.values()), 150)),
        taken=literal(next(iter(arrival.renamed))),
    )
    return Post(text=text)


def _new_version(arrival: Arrival, tables: Sequence[Listed], changes: str) -> Post:
    version, lineages = arrival.version, {table.lineage for table in tables}
    dropped = [table.name for table in arrival.replaced if table.lineage not in lineages]
    text = paragraphs(
        _(
            "📊 {file} is now the current version of {tables}. The one before is kept.",
            file=literal(version.name),
            tables=literal(names_of(tables)),
        ),
        "\n".join(map(literal, changes.splitlines())),
        _("It no longer has {tables}.", tables=literal(shorten(", ".join(dropped), 150))) if dropped else None,
        _("Its dates are older than those of the one before.") if exports.is_older(tables, arrival.replaced) else None,
    )
    keys = [button(_("Undo"), "undo-version", version.id)]
    is_one_list = len(tables) == len(arrival.replaced) == 1
    if is_one_list and not version.follows and exports.same_columns(tables[0], arrival.replaced[0]):
        keys.append(button(_("Append instead"), "append-version", version.id))
    return Post(text=text, buttons=[keys])


def _offer(arrival: Arrival, sent: Dataset) -> Post:
    """The message that asks whether a new export replaces the kept file, is appended to it, or stays beside it.

    A financial model cannot be appended, nor can a file whose columns have changed.
    """
    file, tables = literal(arrival.version.name), literal(names_of(arrival.follows))
    is_model = sent.outline and len(arrival.follows) > 1  # a list with formulas is one table
    text = paragraphs(
        _(NEXT_MODEL if is_model else NEXT_EXPORT, file=file, tables=tables),
        "\n".join(map(literal, sent.changes.splitlines())),
        _("I am checking your tripwires on the new one.") if arrival.watched else None,
    )
    labels = {"replace": _("Replace"), "append": _("Append"), "both": _("Keep both")}
    if is_model or not any(exports.same_columns(old, sent) for old in arrival.follows):
        del labels["append"]
    keys = [button(label, "settle-export", choice, arrival.version.id) for choice, label in labels.items()]
    return Post(text=text, buttons=[keys])
