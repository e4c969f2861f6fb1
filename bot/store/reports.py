"""The reports of reviews."""

from collections.abc import Sequence

import sqlalchemy as sa

from bot.store.database import Row, Tx
from bot.store.runs import Run
from bot.store.schema import reports


async def put(tx: Tx, run: Run, **values: str) -> str:
    """Store the run's report, in place of an earlier version of it, and return its name."""
    own = (reports.c.chat_id == run.chat_id) & (reports.c.run_id == run.id)
    if not (name := await tx.value(reports.update().where(own).values(values).returning(reports.c.name))):
        name = await _next_name(tx)
        await tx.run(
            reports.insert().values(chat_id=run.chat_id, run_id=run.id, name=name, created_at=tx.now, **values)
        )
    return str(name)


async def _next_name(tx: Tx) -> str:
    await tx.lock("report names")
    prefix = f"RT-{tx.today}-"
    taken = await tx.all(sa.select(reports.c.name).where(reports.c.name.startswith(prefix)))
    return f"{prefix}{max((int(row.name.removeprefix(prefix)) for row in taken), default=0) + 1:03d}"


async def get(tx: Tx, chat_id: int, name: str) -> Row | None:
    return await tx.first(reports.select().where(reports.c.chat_id == chat_id, reports.c.name == name))


async def of_run(tx: Tx, run: Run) -> Row | None:
    return await tx.first(reports.select().where(reports.c.chat_id == run.chat_id, reports.c.run_id == run.id))


async def latest(tx: Tx, chat_id: int, most: int, skip: int = 0) -> Sequence[Row]:
    """The chat's reports, newest first, without their text."""
    query = sa.select(*(column for column in reports.c if column is not reports.c.markdown))
    return await tx.all(
        query.where(reports.c.chat_id == chat_id).order_by(reports.c.id.desc()).limit(most).offset(skip)
    )


async def set_status(tx: Tx, report_id: int, status: str) -> Row:
    return await tx.one(reports.update().where(reports.c.id == report_id).values(status=status).returning(reports))
