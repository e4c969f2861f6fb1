"""Erasing runs: stopping them, deleting their logs, and blanking their rows."""

import asyncio
from collections.abc import Collection, Sequence
from pathlib import Path

from bot.core.errors import UserError
from bot.core.language import _
from bot.forget import tombstones
from bot.runs import lifecycle
from bot.store import runs
from bot.store.database import Tx


async def erase(tx: Tx, chat_id: int, run_ids: Collection[int], home: Path) -> None:
    """The logs go before the commit: after it, a crash would leave files that no row names."""
    for run in await runs.having(tx, runs.OPEN, chat_id):
        if run.id in run_ids:
            await lifecycle.cancel_if_open(tx, run.id)
    try:
        await asyncio.to_thread(_unlink, home, await tombstones.logs(tx, run_ids))
    except OSError as error:
        message = _("Not forgotten: {path} cannot be deleted. Check its permissions.", path=error.filename)
        raise UserError(message) from None
    await tombstones.forget_runs(tx, chat_id, run_ids)


async def restart_running(tx: Tx, chat_id: int) -> None:
    """A run under way holds its evidence in memory. It goes on from its finished turns, with what is left."""
    for seen in await runs.having(tx, ["running"], chat_id):
        run = await runs.get(tx, seen.id, lock=True)
        if run and run.status == "running":
            await lifecycle.abandon_turns(tx, run, "cancelled", "Something that the turn knew was forgotten.")
            tx.signal(lifecycle.Cancelled(run))
            await lifecycle.queue(tx, run)


def _unlink(home: Path, paths: Sequence[str]) -> None:
    for path in map(Path, paths):
        if path.parts[0] == "memory" and ".." not in path.parts:  # rows can come from an imported archive
            (home / path).unlink(missing_ok=True)
