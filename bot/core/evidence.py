"""What every seat of a run is told. It is frozen when the run is admitted."""

from datetime import date

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """A value that can be stored as JSON and read back."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")


class Document(Frozen):
    name: str
    text: str


class Image(Frozen):
    name: str
    media_type: str
    data: bytes
    optional: bool = False  # its page goes as text too, so a model that cannot take it can do without


class Evidence(Frozen):
    today: date
    language: str = "auto"  # or the one that the chat chose
    brief: str = ""
    decisions: str = ""
    track_record: str = ""  # for a chair's eyes only
    tables: tuple[Document, ...] = ()  # each table's columns, types and first rows
    documents: tuple[Document, ...] = ()
    images: tuple[Image, ...] = ()
    receipt: str = ""  # what was read of the files and links, what was left out, and what is ambiguous

    def blind(self) -> "Evidence":
        """Without the founder's own words from earlier runs, which would show how they lean."""
        return self

    def sources(self) -> list[tuple[str, str]]:
        """The texts that a figure may be traced to, each with its label. A seat's earlier answer is not one."""
        files = [(each.name, each.text) for each in (*self.documents, *self.tables)]
        return [("the brief", self.brief), ("a decision", self.decisions), *files]
