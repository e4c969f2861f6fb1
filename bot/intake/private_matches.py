"""Tells a group's asker, in private, what their own chat has that the group lacks. The group learns nothing of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.core.evidence import Document
from bot.core.items import Item
from bot.core.language import _
from bot.core.posts import Place, Post, button, literal, paragraphs, quote
from bot.core.text import shorten
from bot.library.search import best_places
from bot.routing.event import Event
from bot.store import datasets, decisions, documents, items, notes, outbox, uploads
from bot.store.database import Row, Tx
from bot.store.terms import INFLECTED, Keyword, keywords, terms

MOST_OFFERED = 2  # after one question
LOOKS_AT = 5  # of the best results of a search
TELLING = 3  # letters, at least, in a word that can make a match
_SHARED_AS = {"decision": "decision", "document": "file", "upload": "table"}  # in the Share button


@dataclass(frozen=True)
class PrivateMatch:
    """An item of the private chat, and what it is called."""

    item: Item
    title: str


async def offer_to_share(event: Event, question: str) -> None:
    """Offer in private to share the asker's items that match their question in a group, each once for a group."""
    private, db = Place(chat=event.person.id), event.services.db
    if event.place.private or not (matches := await db.look(_matches, private.chat, event.chat_id, question)):
        return
    async with event.commit() as tx:
        for match in matches:
            if await items.get(tx, private.chat, match.item):
                message = await outbox.put(tx, private, _offer(event, match), _name(event.chat_id, match))
                await items.link(tx, private.chat, Item("message", message), [match.item])


def _offer(event: Event, match: PrivateMatch) -> Post:
    text = paragraphs(
        _(
            "🔒 Your question in {group} may need this, which only this chat has:",
            group=literal(event.incoming.chat_title) or _("Group {id}", id=event.chat_id),
        ),
        quote(literal(shorten(match.title, 200))),
        _("Share gives everyone there a copy, and you can then ask again. Until then they know nothing of it."),
    )
    share = button(_("Share"), "share-with", _SHARED_AS[match.item.kind], match.item.id, event.chat_id)
    return Post(text=text, buttons=[[share]], ring=True)


def _name(group: int, match: PrivateMatch) -> str:
    return f"lacks/{group}/{match.item.kind}/{match.item.id}"


async def _matches(tx: Tx, private: int, group: int, question: str) -> list[PrivateMatch]:
    wanted = [keyword for keyword in keywords(question) if len(keyword.word) >= TELLING or not keyword.inflects]
    found = []
    for note in await notes.search(tx, private, question, LOOKS_AT, kinds=("decision", "document")):
        look = _decision if note.kind == "decision" else _document
        found.append(await look(tx, note, group, question, wanted))
    found += await _tables(tx, private, group, wanted)
    fresh = [match for match in found if match and not await outbox.has(tx, private, _name(group, match))]
    return fresh[:MOST_OFFERED]


async def _decision(tx: Tx, note: Row, group: int, question: str, wanted: Sequence[Keyword]) -> PrivateMatch | None:
    decision = await decisions.get(tx, note.chat_id, note.source_id)
    if not decision or decision.replaced_by or not _bears_on(wanted, decision.topic, note.text):
        return None
    if any(each.decision == decision.decision for each in await decisions.latest(tx, group, 200)):
        return None
    return PrivateMatch(Item("decision", decision.id), f"{decision.topic}: {decision.decision}")


async def _document(tx: Tx, note: Row, group: int, question: str, wanted: Sequence[Keyword]) -> PrivateMatch | None:
    if any(documents.file_name(entry.name) == note.text for entry in await documents.listed(tx, group)):
        return None
    document = await documents.get(tx, note.chat_id, note.source_id)
    places = await best_places(document.text, question) if isinstance(document, Document) else []
    if not _bears_on(wanted, note.text, places[0].text if places else ""):
        return None
    return PrivateMatch(Item("document", note.source_id), note.text)


async def _tables(tx: Tx, private: int, group: int, wanted: Sequence[Keyword]) -> list[PrivateMatch | None]:
    matching = {
        table.series
        for table in await datasets.listed(tx, private)
        if _bears_on(wanted, table.name, table.summary[:600])
    }
    models = await uploads.models(tx, private, (), LOOKS_AT)
    matching |= {model.series for model in models if _bears_on(wanted, model.name, model.outline)}
    return [
        PrivateMatch(version.item, version.name)
        for version in await uploads.current(tx, private)
        if version.series in matching and not await uploads.series_called(tx, group, version.name)
    ]


def _bears_on(wanted: Sequence[Keyword], title: str, body: str) -> bool:
    """Whether an item matches the keywords: one in its title, or at least two in its body, as one is often chance."""

    def shared(text: str) -> int:
        found = terms(text)
        return sum(keyword.among(found) >= INFLECTED for keyword in wanted)

    return shared(title) > 0 or shared(body) >= max(2, min(len(wanted) // 3, 4))
