"""Writes that seats have proposed. A row only moves forward, which is why none runs twice."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from bot.store.database import Row, Tx
from bot.store.runs import Run
from bot.store.schema import approvals

Status = Literal["proposed", "rejected", "running", "done", "failed", "unknown"]


async def propose(tx: Tx, run: Run, invocation_id: int, tool: str, arguments: dict[str, Any]) -> Row:
    insert = approvals.insert().values(
        chat_id=run.chat_id,
        thread_id=run.thread_id,
        run_id=run.id,
        invocation_id=invocation_id,
        tool=tool,
        arguments=arguments,
        status="proposed",
        changed_at=tx.now,
    )
    return await tx.one(insert.returning(approvals))


async def get(tx: Tx, chat_id: int, approval_id: int) -> Row | None:
    return await tx.first(approvals.select().where(approvals.c.id == approval_id, approvals.c.chat_id == chat_id))


async def undecided(tx: Tx, chat_id: int, run_id: int | None = None) -> Sequence[Row]:
    query = approvals.select().filter_by(chat_id=chat_id, status="proposed").order_by(approvals.c.id)
    return await tx.all(query.filter_by(run_id=run_id) if run_id else query)


async def move(tx: Tx, approval_id: int, before: Status, after: Status, **values: Any) -> Row | None:
    """Change an approval's status from `before` to `after`, and return its row. None if another was first."""
    update = approvals.update().where(approvals.c.id == approval_id, approvals.c.status == before)
    return await tx.first(update.values(status=after, changed_at=tx.now, **values).returning(approvals))


async def running_since(tx: Tx, moment: datetime) -> Sequence[Row]:
    return await tx.all(approvals.select().where(approvals.c.status == "running", approvals.c.changed_at < moment))
