"""A chat's tables, kept as Parquet in the database so that every worker has them."""

from dataclasses import dataclass

import sqlalchemy as sa

from bot.core.evidence import Document
from bot.store.database import Tx
from bot.store.schema import datasets


@dataclass(frozen=True)
class Dataset:
    name: str
    summary: str  # what seats are told: columns, types and first rows
    parquet: bytes


async def put(tx: Tx, chat_id: int, dataset: Dataset) -> None:
    await tx.put(datasets, chat_id=chat_id, stored_at=tx.now, **vars(dataset))


async def summaries(tx: Tx, chat_id: int) -> list[Document]:
    query = sa.select(datasets.c.name, datasets.c.summary).where(datasets.c.chat_id == chat_id)
    return [Document(name=row.name, text=row.summary) for row in await tx.all(query.order_by(datasets.c.name))]


async def load(tx: Tx, chat_id: int) -> list[Dataset]:
    query = sa.select(datasets.c.name, datasets.c.summary, datasets.c.parquet).where(datasets.c.chat_id == chat_id)
    return [Dataset(*row) for row in await tx.all(query)]
