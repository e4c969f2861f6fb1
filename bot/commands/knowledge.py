"""What a chat's seats are told, and the tables that it keeps for them."""

from collections.abc import Sequence

from bot.commands.event import Event
from bot.company.files import Reading
from bot.evidence import Document, Evidence
from bot.store import datasets, facts
from bot.store.database import Tx
from bot.store.datasets import Dataset


async def evidence(tx: Tx, chat_id: int, reading: Reading, language: str) -> Evidence:
    tables = {table.name: table for table in await datasets.summaries(tx, chat_id)}
    tables |= {new.name: Document(name=new.name, text=new.summary) for new in reading.datasets}
    return Evidence(
        today=tx.today,
        language=language,
        brief="\n".join(f"[{fact.stated_on}] {fact.text}" for fact in await facts.listed(tx)),
        tables=tuple(tables.values()),
        documents=reading.documents,
        images=reading.images,
    )


async def keep_tables(tx: Tx, event: Event, tables: Sequence[Dataset]) -> None:
    for table in tables:
        await datasets.put(tx, event.chat_id, table)
