"""What seats are told of the company's numbers."""

from bot.core.evidence import Document
from bot.store import metrics, watches
from bot.store.database import Tx
from bot.store.terms import keywords, terms

DEAD_LINKS = 0  # the key of their line, which is no metric's id


async def lines(tx: Tx, chat_id: int, question: str) -> dict[int, Document]:
    """A line for each metric, by its id, those that the question names first. Links that have died come before."""
    found = {}
    if dead := await watches.dead_tables(tx, chat_id):
        tables = ", ".join(f"{name} (since {tx.day_of(since)})" for name, since in dead.items())
        text = f"Tables that are out of date, because their link no longer works: {tables}"
        found[DEAD_LINKS] = Document(name="", text=text)
    known = await metrics.of_chat(tx, chat_id)
    wanted = keywords(question) if known else []
    known.sort(key=lambda metric: -sum(keyword.among(terms(metric.name)) for keyword in wanted))
    for metric in known:
        found[metric.id] = Document(name="a metric", text=metric.told(tx.today), sources=tuple(metric.items))
    return found
