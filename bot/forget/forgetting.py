"""Forgetting some items, with everything that was made from them."""

from collections.abc import Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path

from bot.core.items import Item, Rights
from bot.decisions import cards
from bot.forget import copies, deletion, erasure, plan, quotations
from bot.forget.plan import Plan
from bot.library import versions
from bot.store import backups, datasets, decisions, documents, items, message_words, uploads
from bot.store.database import Database, Row, Tx

Commit = Callable[[], AbstractAsyncContextManager[Tx]]
Report = Callable[[Tx, Plan], Awaitable[None]]

COPIES_AT_ONCE = 10


@dataclass(frozen=True)
class Forgetter:
    """Forgets items of one chat, on one person's behalf."""

    db: Database
    home: Path
    chat_id: int
    rights: Rights

    async def forget(self, asked: Collection[Item], commit: Commit, report: Report) -> list[Row]:
        """Erase the items and `report` it, in one `commit`. Returns the notes of answers that seem to quote them.

        Most copies go before that, a few at a time, so that no other chat waits and a crash loses nothing.
        """
        first = await self.db.look(plan.make, self.chat_id, self.rights, asked)
        trace = await self.db.look(quotations.trace_of, first)
        early = [copy for copy in first.copies if copy.kind != "prompt"]
        results = []
        for start in range(0, len(early), COPIES_AT_ONCE):
            results += await self.db.transact(self._erase_copies, early[start : start + COPIES_AT_ONCE], first)
        async with commit() as tx:
            await items.lock(tx, self.chat_id)
            last = await plan.make(tx, self.chat_id, self.rights, asked)
            await erasure.remove_files(backups.of(self.db.url))
            await message_words.expire(tx, chat_id=self.chat_id, run_id=None)  # listings, receipts and the like
            await erasure.erase(tx, self.chat_id, last.ids("run"), self.home)
            results += await self._erase_copies(tx, last.copies, last)
            await self._remove(tx, last)
            await message_words.drop_expired(tx)
            await report(tx, last)
        await deletion.flush(self.db)
        if first.ids("upload"):  # a table's rows are known by what its queries returned
            await trace.learn("\n".join(results))
        return await quotations.find(self.db, self.chat_id, trace, quotations.since(first))

    async def _erase_copies(self, tx: Tx, which: Collection[Item], doomed: Plan) -> list[str]:
        await items.lock(tx, self.chat_id)
        return [result for copy in which for result in await copies.erase(tx, self.chat_id, copy, doomed.rows.keys())]

    async def _remove(self, tx: Tx, doomed: Plan) -> None:
        await self._remove_uploads(tx, doomed.ids("upload"))
        for item, row in doomed.rows.items():
            match item.kind:
                case "run" | "upload":
                    pass
                case "document":
                    await documents.remove(tx, self.chat_id, item.id)
                case "decision":
                    await self._remove_decision(tx, item.id)
                case "approval":
                    await copies.erase_proposal(tx, row)
                    await items.delete(tx, item)
                case "message":
                    await message_words.drop_message(tx, item.id)
                case _:
                    await items.delete(tx, item)
        await items.unlink_all(tx, self.chat_id, doomed.rows)

    async def _remove_uploads(self, tx: Tx, ids: Collection[int]) -> None:
        doomed = await uploads.among(tx, self.chat_id, ids)
        await uploads.remove(tx, doomed)
        for series in {version.series for version in doomed if version.current}:
            await versions.announce(tx, self.chat_id, await datasets.lineages(tx, series))

    async def _remove_decision(self, tx: Tx, decision_id: int) -> None:
        if decision := await decisions.get(tx, self.chat_id, decision_id, lock=True):
            await cards.detach(tx, decision)
            await cards.delete(tx, decision)
