"""Tables put straight in the library."""

from dataclasses import replace

from bot.core.items import Rights
from bot.library import versions
from tests.fakes.telegram import ADA


async def keep_table(tx, chat_id, dataset):
    named = replace(dataset, source=dataset.source or f"{dataset.name}.csv", digest=dataset.digest or dataset.name)
    return (await versions.keep(tx, chat_id, Rights(ADA, owner=True), [named])).version
