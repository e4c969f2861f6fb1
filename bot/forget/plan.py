"""What goes when some items are forgotten: all that their links lead to, as far as the person's rights reach."""

from collections.abc import Collection
from dataclasses import dataclass, field

from bot.core.errors import Declined
from bot.core.items import Item, Rights
from bot.core.language import _
from bot.store import documents, items, runs
from bot.store.database import Row, Tx


@dataclass
class Plan:
    """All that one forgetting touches."""

    rows: dict[Item, Row] = field(default_factory=dict)  # the items that go whole, starting with those asked for
    copies: set[Item] = field(default_factory=set)  # of their words, in runs that stay
    spared: set[Item] = field(default_factory=set)  # made from them, but someone else's

    def ids(self, kind: str) -> list[int]:
        return [item.id for item in self.rows if item.kind == kind]


def gone() -> Declined:
    return Declined(_("That has been forgotten or replaced since."))


async def make(tx: Tx, chat_id: int, rights: Rights, asked: Collection[Item]) -> Plan:
    """Work out all that goes with the items. Raises Declined unless each one asked for is the person's to forget."""
    plan = Plan(await items.rows(tx, chat_id, asked))
    if not plan.rows or any(_is_copy(item, row) and item.kind != "run" for item, row in plan.rows.items()):
        raise gone()
    for row in plan.rows.values():
        rights.require(row.user_id)
    newest = set(plan.rows)
    while newest:
        made = await items.made_from(tx, chat_id, newest)
        brought = await documents.of_runs(tx, [item.id for item in newest if item.kind == "run"])
        made.update(Item("document", each) for each in brought)
        plan.copies.update(item for item in made if item.kind not in items.KINDS)
        parts = await items.parts_of(tx, newest)
        made |= parts
        newest = set()
        for item, row in (await items.rows(tx, chat_id, made - plan.copies - plan.rows.keys())).items():
            if _is_copy(item, row) or row.user_id is None or rights.cover(row.user_id):
                plan.rows[item] = row
                newest.add(item)
            elif item in parts:  # it cannot stay without its whole
                rights.require(row.user_id)
            else:
                plan.spared.add(item)
    return plan


def _is_copy(item: Item, row: Row) -> bool:
    """Whether code made the item. It is then nobody's work, and goes with its source whoever's tap led to it."""
    match item.kind:
        case "run":
            return bool(row.format in runs.BOOKKEEPING or row.command == "digest")
        case "document":
            return not row.listed
        case "note":
            return bool(row.kind != "note")
    return item.kind == "draft" or "user_id" not in row._fields
