"""What a chat's seats are told, and the tables that it keeps for them."""

from collections.abc import Sequence

from bot.core.evidence import Document, Evidence
from bot.core.text import count, shorten
from bot.decisions import scores
from bot.files import Reading
from bot.routing.event import Event
from bot.store import datasets, decisions, facts, forecasts
from bot.store.database import Tx
from bot.store.datasets import Dataset
from bot.store.decisions import Decision

DECISIONS_TOLD = 10  # the latest; recall finds the others


async def evidence(tx: Tx, chat_id: int, reading: Reading, language: str) -> Evidence:
    tables = {table.name: table for table in await datasets.summaries(tx, chat_id)}
    tables |= {new.name: Document(name=new.name, text=new.summary) for new in reading.datasets}
    return Evidence(
        today=tx.today,
        language=language,
        brief="\n".join(f"[{fact.stated_on}] {fact.text}" for fact in await facts.listed(tx)),
        decisions="\n".join(map(_told, reversed(await decisions.latest(tx, chat_id, DECISIONS_TOLD)))),
        track_record=_track_record(await forecasts.resolved(tx, chat_id)),
        tables=tuple(tables.values()),
        documents=reading.documents,
        images=reading.images,
    )


async def keep_tables(tx: Tx, event: Event, tables: Sequence[Dataset]) -> None:
    for table in tables:
        await datasets.put(tx, event.chat_id, table)
        await decisions.table_replaced(tx, event.chat_id, table.name)


def _told(decision: Decision) -> str:
    """Without the dissent and the probabilities, so that each seat still answers blind."""
    parts = [f"[{decision.created_at.date()}] {decision.topic}: {decision.decision}"]
    if decision.forecast:
        state = {True: "came true", False: "did not come true", None: "open"}[decision.outcome]
        parts.append(f"Forecast ({state}): {decision.forecast}")
    if decision.tripwire:
        parts.append(f"Tripwire{' (tripped)' if decision.tripped_at else ''}: {decision.tripwire}")
    return " | ".join(shorten(part, 400) for part in parts)


def _track_record(resolved: Sequence[forecasts.Resolved]) -> str:
    if scores.settled(resolved) < scores.ENOUGH:
        return ""
    return "\n".join(
        f"{each.name}{' (a founder)' if each.human else ''}: {each.brier:.2f} over {count(each.forecasts, 'forecast')}"
        for each in scores.standings(resolved)
    )
