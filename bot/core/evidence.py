"""What every seat of a run is told, and the references to it that the run stores, so its words are kept once."""

from datetime import date, datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from bot.core.items import Item
from bot.core.language import N_, _

REPLIED_TO = N_("the message replied to")  # the name of that document, by which it is found in any language


def shown_name(name: str) -> str:
    """A document's name as people read it: `REPLIED_TO` is translated."""
    return _(name) if name == REPLIED_TO else name


class Frozen(BaseModel):
    """A value that can be stored as JSON and read back."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")


class Document(Frozen):
    """A text that seats read: a file, a page, a passage, or what they are told of a table."""

    name: str
    text: str
    id: int = 0  # once it is stored
    run: int = 0  # the earlier run whose words it repeats, and with which it is forgotten
    most: int = 0  # the characters that it is abridged to, if it is too long to be told whole
    sources: tuple[Item, ...] = ()  # the items that it is taken from


class Image(Frozen):
    """A picture that seats see."""

    name: str
    media_type: str
    data: bytes
    optional: bool = False  # its page goes as text too, so a model that cannot take it can do without
    id: int = 0  # once it is stored


class Said(Frozen):
    """A question or an answer of an earlier run."""

    speaker: str
    text: str
    by_founder: bool = False
    run: int = 0


class References(Frozen):
    """Ids of what a run draws from its chat's library, with none of the text."""

    as_of: datetime  # nothing newer is told
    since: datetime | None = None  # nor any run from before a fresh start
    last_fact: int | None = None  # of the brief
    decisions: tuple[int, ...] = ()  # those that match the question, best first
    notes: tuple[int, ...] = ()
    passages: tuple[tuple[int, int], ...] = ()  # a document, and where in it the passage starts
    uploads: tuple[int, ...] = ()  # the spreadsheets that were sent with it, whose tables are told in full
    versions: tuple[int, ...] = ()  # those of them that were replied to, and are read though they are not current
    thread: tuple[int, ...] = ()  # the runs that it continues, oldest first
    step: str = ""  # the answer that it replies to, in the last of them


class FileReference(Frozen):
    """A document or a picture that a run is given, by its id."""

    id: int
    run: int = 0
    most: int = 0


class Circumstances(Frozen):
    """The part of a run's evidence that is its own, and so is stored as it is told."""

    today: date
    language: str = "auto"  # or the one that the chat chose
    asker: str = ""  # named in a group only
    quote: str = ""  # the words of an answer that the question points at
    track_record: str = ""  # for a chair's eyes only
    receipt: str = ""  # what was read of the files and links, what was left out, and what is ambiguous
    sample: bool = False  # the run is about the invented company, and is told nothing of the real one
    references: References | None = None

    def circumstances(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Circumstances.model_fields}


class StoredEvidence(Circumstances):
    """What a run stores. Each pass over the run draws its `Evidence` from this."""

    documents: tuple[FileReference, ...] = ()
    images: tuple[FileReference, ...] = ()


class Evidence(Circumstances):
    """What seats read. It is the same for every seat of a run."""

    documents: tuple[Document, ...] = ()
    images: tuple[Image, ...] = ()
    brief: str = ""
    numbers: str = ""  # each metric's latest values
    decisions: str = ""
    notes: str = ""
    models: tuple[Document, ...] = ()  # each financial model's inputs and rows
    tables: tuple[Document, ...] = ()  # each table's columns, types and first rows
    passages: tuple[Document, ...] = ()
    others: str = ""  # the names of the documents and tables that only a tool reaches
    recent: tuple[Said, ...] = ()  # what the chat's last runs asked and concluded
    conversation: tuple[Said, ...] = ()
    lines: tuple[Document, ...] = ()  # of the texts above, each with its items, and named if a figure may cite it

    def blind(self) -> Self:
        """A copy without the founder's name and their words in earlier runs, which would show how they lean."""
        documents = tuple(each for each in self.documents if not each.run)
        return self.model_copy(
            update={"documents": documents, "recent": (), "conversation": (), "quote": "", "asker": ""}
        )

    def sources(self) -> list[tuple[str, str, tuple[Item, ...]]]:
        """What a figure may be traced to: a short label, a text and its items. A seat's having said it is no source."""
        found: list[tuple[str, str, tuple[Item, ...]]] = [("the brief", self.brief, ())]
        texts = (*self.lines, *self.documents, *self.models, *self.tables, *self.passages)
        found += [(each.name, each.text, _items_of(each)) for each in texts if not each.run]
        questions = (each for each in (*self.conversation, *self.recent) if each.by_founder)
        found += [("an earlier question", each.text, (Item("run", each.run),)) for each in questions]
        return [each for each in found if each[0] and each[1]]

    def items(self) -> set[Item]:
        """Every item of which seats are told anything, if only its name."""
        texts = (*self.lines, *self.documents, *self.models, *self.tables, *self.passages)
        found = {item for each in texts for item in _items_of(each)}
        found |= {Item("document", image.id) for image in self.images if image.id}
        return found | {Item("run", each.run) for each in (*self.conversation, *self.recent) if each.run}


def _items_of(document: Document) -> tuple[Item, ...]:
    return (Item("document", document.id),) if document.id else document.sources
