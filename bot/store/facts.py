"""The company brief: dated facts that belong to the whole installation. Only what an owner can see enters it."""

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
    """It keeps its place and takes today's date. False if it has been removed."""
    return await tx.run(facts.update().where(facts.c.id == fact_id).values(text=visible(text), stated_on=tx.today)) > 0
