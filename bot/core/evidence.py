"""What every seat of a run is told. A run stores references to it, so that its words are kept in one place."""

from datetime import date, datetime
from typing import Self

from pydantic import BaseModel, ConfigDict

from bot.core.language import N_, _

REPLIED_TO = N_("the message replied to")  # the name of that document, by which it is found in any language


def shown_name(name: str) -> str:
    """A document's, as people read it."""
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


class References(Frozen):
    """What a run draws from its chat's library, without a word of it."""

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


class Evidence(Frozen):
    """The same for every seat of a run."""

    today: date
    language: str = "auto"  # or the one that the chat chose
    asker: str = ""  # named in a group only
    quote: str = ""  # the words of an answer that the question points at
    track_record: str = ""  # for a chair's eyes only
    documents: tuple[Document, ...] = ()
    images: tuple[Image, ...] = ()
    receipt: str = ""  # what was read of the files and links, what was left out, and what is ambiguous
    references: References | None = None

    # Drawn by the references.
    brief: str = ""
    numbers: str = ""  # each metric's latest values
    decisions: str = ""
    notes: str = ""
    tables: tuple[Document, ...] = ()  # each table's columns, types and first rows
    passages: tuple[Document, ...] = ()
    others: str = ""  # the names of the documents and tables that only a tool reaches
    recent: tuple[Said, ...] = ()  # what the chat's last runs asked and concluded
    conversation: tuple[Said, ...] = ()

    def blind(self) -> Self:
        """Without the founder's name and their words in earlier runs, which would show a seat how they lean."""
        documents = tuple(each for each in self.documents if not each.run)
        return self.model_copy(
            update={"documents": documents, "recent": (), "conversation": (), "quote": "", "asker": ""}
        )

    def sources(self) -> list[tuple[str, str]]:
        """What a figure may be traced to, each under a short label. A seat's having said it is no source."""
        found = [("the brief", self.brief), ("a decision", self.decisions), ("a note", self.notes)]
        found += [("a metric", self.numbers)]
        found += [(each.name, each.text) for each in (*self.documents, *self.tables, *self.passages) if not each.run]
        found += [("an earlier question", each.text) for each in (*self.conversation, *self.recent) if each.by_founder]
        return [(label, text) for label, text in found if text]

    def by_reference(self) -> Self:
        """As a run stores it. Its documents and images must have their ids."""
        documents = tuple(each.model_copy(update={"name": "", "text": ""}) for each in self.documents)
        images = tuple(each.model_copy(update={"name": "", "data": b""}) for each in self.images)
        drawn = {name: Evidence.model_fields[name].default for name in _DRAWN if self.references}
        return self.model_copy(update={"documents": documents, "images": images, **drawn})


_DRAWN = ("brief", "numbers", "decisions", "notes", "tables", "passages", "others", "recent", "conversation")
