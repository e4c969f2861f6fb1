"""The company brief: dated facts that belong to the whole installation. Only what an owner can see enters it."""

import re
from collections.abc import Sequence

from bot.core.text import visible
from bot.store.database import Row, Tx
from bot.store.schema import facts


async def listed(tx: Tx) -> Sequence[Row]:
    return await tx.all(facts.select().order_by(facts.c.id))


async def add(tx: Tx, text: str) -> None:
    await tx.run(facts.insert().values(text=visible(text), stated_on=tx.today))


async def remove(tx: Tx, fact_id: int) -> None:
    await tx.run(facts.delete().where(facts.c.id == fact_id))


async def get(tx: Tx, fact_id: int) -> Row | None:
    return await tx.first(facts.select().where(facts.c.id == fact_id))


async def rewrite(tx: Tx, fact_id: int, text: str) -> bool:
    """Replace a fact's text and date it today, keeping its place. False if it has been removed."""
    return await tx.run(facts.update().where(facts.c.id == fact_id).values(text=visible(text), stated_on=tx.today)) > 0


async def strike(tx: Tx, sentence: str) -> bool:
    """Take a sentence out of the brief. The rest of its fact keeps its date. False if the brief lacks it."""
    whole = re.compile(rf"(?:^|(?<=[\n。！？])|(?<=[.!?;]\s))\s*{re.escape(sentence)}(?!\w) *")
    fact = next((each for each in reversed(await listed(tx)) if whole.search(each.text)), None)
    if not fact:
        return False
    if rest := whole.sub("", fact.text, count=1).strip():
        await tx.run(facts.update().where(facts.c.id == fact.id).values(text=rest))
    else:
        await remove(tx, fact.id)
    return True
