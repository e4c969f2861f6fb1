"""The pictures and files that runs have made. Each belongs to one step, and is sent when that step's answer is."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import PurePath
from typing import Any

import sqlalchemy as sa

from bot.core.posts import AttachedFile, File, Post
from bot.store import outbox, schema
from bot.store.database import Tx
from bot.store.runs import Run
from bot.store.schema import attachments

MARK = "#file/"  # in the name of an attachment's message, between its step and its id


@dataclass(frozen=True)
class AttachmentListing:
    """An attachment without its bytes."""

    id: int
    step: str
    name: str
    title: str | None  # a chart's


async def add(tx: Tx, run: Run, step: str, attached: Sequence[AttachedFile]) -> None:
    """Store a step's files. A name that the run has used gets a number, so that all can be saved in one folder."""
    for each in attached:
        taken = {listing.name.casefold() for listing in await listed(tx, run.id)}
        path = PurePath(each.file.name)
        names = (f"{path.stem}-{number}{path.suffix}" if number > 1 else path.name for number in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        content = {"name": name, "caption": each.caption, "chart": each.chart, "data": each.file.data}
        await tx.run(attachments.insert().values(chat_id=run.chat_id, run_id=run.id, step=step, **content))


async def send(tx: Tx, run: Run, step: str | None = None) -> None:
    """Put a step's attachments, or all of the run's, in the outbox, unless they are there already."""
    for each in await listed(tx, run.id):
        name = run.message(f"{each.step}{MARK}{each.id}")
        if step in (None, each.step) and not await outbox.has(tx, run.chat_id, name):
            row = await tx.one(attachments.select().filter_by(id=each.id))
            post = Post(text=row.caption, file=File(name=row.name, data=row.data))
            await outbox.put(tx, run.place, post.to(run.place, run.user_id), name, run.id)


async def remove(tx: Tx, run_id: int, step: str | None = None) -> None:
    """Delete a step's attachments, or all of the run's, and their copies in the outbox."""
    for each in await listed(tx, run_id):
        if step in (None, each.step):
            await tx.run(attachments.delete().filter_by(id=each.id))
            its_message = schema.outbox.c.name.endswith(f"{MARK}{each.id}")
            await tx.run(schema.outbox.delete().filter_by(run_id=run_id).where(its_message))


async def listed(tx: Tx, run_id: int) -> list[AttachmentListing]:
    columns = attachments.c
    query = sa.select(columns.id, columns.step, columns.name, columns.chart["title"].as_string())
    return [AttachmentListing(*row) for row in await tx.all(query.filter_by(run_id=run_id).order_by(columns.id))]


async def charts_of(tx: Tx, run_id: int) -> list[dict[str, Any]]:
    query = sa.select(attachments.c.chart).filter_by(run_id=run_id).where(attachments.c.chart.is_not(None))
    return [row.chart for row in await tx.all(query.order_by(attachments.c.id))]


async def get(tx: Tx, chat_id: int, attachment_id: int) -> File | None:
    row = await tx.first(attachments.select().filter_by(chat_id=chat_id, id=attachment_id))
    return File(name=row.name, data=row.data) if row else None
