"""What seats are told of the chat's financial models."""

from bot.core.evidence import Document, References
from bot.core.items import Item
from bot.core.posts import paragraphs
from bot.store import uploads
from bot.store.database import Row, Tx

MOST_MODELS = 3


async def outlines(tx: Tx, chat_id: int, references: References) -> list[Document]:
    """The outlines of the chat's models: those that came with the question first, then the newest.

    Each is of the version that a script would get.
    """
    found = await uploads.models(tx, chat_id, references.versions, 10 * MOST_MODELS)
    tops = {row.series: row for row in reversed(found)}
    best = sorted(tops.values(), key=lambda row: (row.id in references.uploads, row.id), reverse=True)
    return [_told(row) for row in best[:MOST_MODELS]]


def by_name(model: Document) -> Document:
    """Replace an outline that does not fit with a pointer to the `outline` function."""
    return model.model_copy(update={"text": "There is no room for its lines here: see `outline`."})


def _told(row: Row) -> Document:
    changes = f"Against the version before this one:\n{row.changes}" if row.changes else None
    return Document(name=row.name, text=paragraphs(row.outline, changes), sources=(Item("upload", row.id),))
