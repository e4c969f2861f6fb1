"""What to do with a kept table's next export."""

from dataclasses import asdict, replace

from bot.core.errors import Declined, UserError
from bot.core.isolation import Stopped, isolated
from bot.core.language import _, ngettext
from bot.core.posts import literal, paragraphs
from bot.core.text import shorten
from bot.files import limits
from bot.intake.tables import key_of
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import datasets, decisions
from bot.store.database import Tx
from bot.store.datasets import Dataset, Listed
from bot.tables import exports
from bot.tables.sheet import BadTable, Table

routes = Routes()


@routes.button("next-export")
async def choose(event: Event, choice: str, key: str) -> None:
    async with event.services.db.read() as tx:
        pairs = await _pairs(tx, event.chat_id, key)
    if not pairs:
        raise Declined(_("That has been settled, or one of the tables is gone."))
    merged, repeated = {}, 0
    for old, new in pairs if choice != "both" else ():
        merged[new.name], in_both = await _merged(event, choice, old, new)
        repeated += in_both

    async with event.commit() as tx:
        await tx.lock(f"tables/{event.chat_id}")
        if await _pairs(tx, event.chat_id, key) != pairs:
            raise Declined(_("The tables have just changed. Look at /files."))
        for old, new in pairs:
            await datasets.set_apart(tx, event.chat_id, new.name)
            if new.name in merged:
                await datasets.put(tx, event.chat_id, merged[new.name])
                await datasets.remove(tx, event.chat_id, new.name)
                await decisions.table_renamed(tx, event.chat_id, new.name, old.name)
            if choice == "append":  # a replacement was checked when it came
                await decisions.table_replaced(tx, event.chat_id, old.name)
        await event.edit(tx, _outcome(choice, pairs, repeated))


async def _pairs(tx: Tx, chat_id: int, key: str) -> list[tuple[Listed, Listed]]:
    kept = {table.name: table for table in await datasets.listed(tx, chat_id)}
    sent = [table for table in kept.values() if key_of(table.source) == key]
    return [(kept[new.follows], new) for new in sent if new.follows and new.follows in kept]


async def _merged(event: Event, choice: str, old: Listed, new: Listed) -> tuple[Dataset, int]:
    """The table under its old name, and the number of rows that both had."""
    async with event.services.db.read() as tx:
        earlier, later = [await datasets.get(tx, event.chat_id, table.name) for table in (old, new)]
    if not earlier or not later:
        raise Declined(_("That has been settled, or one of the tables is gone."))
    if choice == "replace":
        return replace(later, name=old.name), 0
    try:
        parts = Table(**asdict(earlier)), Table(**asdict(later))
        table, repeated = await isolated(exports.append, *parts, seconds=limits.SECONDS)
    except BadTable as reason:
        raise UserError(str(reason)) from None
    except Stopped:
        raise UserError(_("Together they are too large for one table. Replace, or keep both.")) from None
    return Dataset(table.name, table.summary, table.parquet, source=table.source), repeated


def _outcome(choice: str, pairs: list[tuple[Listed, Listed]], repeated: int) -> str:
    file, tables = literal(pairs[0][1].source), literal(shorten(", ".join(old.name for old, _new in pairs), 200))
    if choice == "replace":
        return _("📊 {file} has replaced the rows of {tables}.", file=file, tables=tables)
    if choice == "both":
        return _(
            "📊 {file} is kept beside {tables}. A tripwire reads the table that it names.", file=file, tables=tables
        )
    once = ngettext("{n} row was in both, and counts once.", "{n} rows were in both, and count once.", repeated)
    return paragraphs(_("📊 {file} is appended to {tables}.", file=file, tables=tables), once if repeated else None)
