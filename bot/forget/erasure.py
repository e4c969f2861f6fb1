"""Erasing runs: stopping them, deleting their logs, and blanking their rows."""

import asyncio
from collections.abc import Collection, Sequence
from pathlib import Path

from bot.core.errors import UserError
from bot.core.language import _
from bot.forget import deletion
from bot.runs import lifecycle
from bot.store import runs
from bot.store.database import Tx


async def erase(tx: Tx, chat_id: int, run_ids: Collection[int], home: Path) -> None:
    """Cancel the runs, delete their logs and blank their rows.

    The logs go before the commit: after it, a crash would leave files that no row names.
    """
    for run in await runs.having(tx, runs.OPEN, chat_id):
        if run.id in run_ids:
            await lifecycle.cancel_if_open(tx, run.id)
    logs = map(Path, await deletion.logs(tx, run_ids))  # rows can come from an imported archive
    await remove_files([home / path for path in logs if path.parts[0] == "memory" and ".." not in path.parts])
    await deletion.forget_runs(tx, chat_id, run_ids)


async def remove_files(paths: Sequence[Path]) -> None:
    try:
        for path in paths:
            await asyncio.to_thread(path.unlink, missing_ok=True)
    except OSError as error:
        message = _("Not forgotten: {path} cannot be deleted. Check its permissions.", path=error.filename)
        raise UserError(message) from None
