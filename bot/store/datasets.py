"""A chat's tables, kept as Parquet in the database so that every worker has them."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from bot.core.posts import paragraphs
from bot.store.database import Tx
from bot.store.schema import datasets


@dataclass(frozen=True)
class Dataset:
    """A table with its rows."""

    name: str
    summary: str  # what seats are told: a headline, then columns, types and first rows
    parquet: bytes = field(repr=False)
    displayed: str = ""  # its sheet as the founder sees it, where the summary does not say it all
    source: str = ""  # the file's name

    @property
    def in_full(self) -> str:
        return paragraphs(self.summary, self.displayed)


@dataclass(frozen=True)
class Listed:
    """A kept table without its rows."""

    name: str
    summary: str
    source: str
    follows: str | None  # the table whose next export it is, until someone says what to do with it
    stored_at: datetime

    @property
    def headline(self) -> str:
        return self.summary.partition("\n")[0]


async def put(tx: Tx, chat_id: int, dataset: Dataset, follows: str | None = None) -> None:
    await tx.put(datasets, chat_id=chat_id, stored_at=tx.now, follows=follows, **vars(dataset))


async def get(tx: Tx, chat_id: int, name: str) -> Dataset | None:
    row = await tx.first(_select(Dataset).filter_by(chat_id=chat_id, name=name))
    return Dataset(*row) if row else None


async def in_full(tx: Tx, chat_id: int, name: str) -> str | None:
    row = await tx.first(sa.select(datasets.c.summary, datasets.c.displayed).filter_by(chat_id=chat_id, name=name))
    return paragraphs(*row) if row else None


async def listed(tx: Tx, chat_id: int) -> list[Listed]:
    """Newest first."""
    query = _select(Listed).filter_by(chat_id=chat_id).order_by(datasets.c.stored_at.desc(), datasets.c.name)
    return [Listed(*row) for row in await tx.all(query)]


async def set_apart(tx: Tx, chat_id: int, name: str) -> None:
    """It is no longer taken for another table's next export."""
    await tx.run(datasets.update().filter_by(chat_id=chat_id, name=name).values(follows=None))


async def remove(tx: Tx, chat_id: int, name: str) -> None:
    await tx.run(datasets.delete().filter_by(chat_id=chat_id, name=name))


def _select(kind: type[Dataset | Listed]) -> sa.Select[Any]:
    return sa.select(*(datasets.c[each.name] for each in fields(kind)))
