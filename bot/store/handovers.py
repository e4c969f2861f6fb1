"""What a turn's first model had cost when the fallback took over. The turn's audit row has the sum of both."""

from typing import Any

from bot.store.database import Row, Tx
from bot.store.schema import handovers


async def record(tx: Tx, invocation_id: int, model: str, **sums: Any) -> None:
    await tx.put(handovers, invocation_id=invocation_id, model=model, **sums)


async def by_turn(tx: Tx) -> dict[int, Row]:
    return {row.invocation_id: row for row in await tx.all(handovers.select())}
