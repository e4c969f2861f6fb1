"""A message or a press as handlers get it, from Telegram, the terminal or the schedule."""

from collections.abc import Sequence
from datetime import datetime

from bot.core.evidence import Document, Frozen
from bot.core.language import _
from bot.core.posts import Place


class Person(Frozen):
    """Who sent a message or pressed a button."""

    id: int
    name: str
    language_code: str = ""  # of their Telegram app, such as "uk" or "pt-br"


class Attachment(Frozen):
    """A file that has not been fetched yet."""

    name: str
    size: int
    ref: str  # what the door fetches it by
    voice: bool = False
    seconds: int = 0
    forwarded: bool = False


class Kept(Frozen):
    """Attachments that were read and stored when they came, so that a later question need not read them again."""

    documents: Sequence[int] = ()
    uploads: Sequence[int] = ()
    notes: Sequence[str] = ()  # how they were read


class Forwarded(Frozen):
    """Someone else's words, passed on. They are evidence, and never a command."""

    author: str
    text: str
    sent_at: datetime

    def as_document(self) -> Document:
        name = _("message forwarded from {author}, {day}", author=self.author, day=self.sent_at.date())
        return Document(name=name, text=self.text)


class Quoted(Frozen):
    """The message that was replied to."""

    message_id: int  # 0 for a message of another chat
    text: str = ""
    excerpt: bool = False  # the text is only the part that the reply quoted
    attachments: Sequence[Attachment] = ()
    author: Person | None = None  # None for the bot itself, and in another chat
    sent_at: datetime | None = None


class Incoming(Frozen):
    """A message or a press, whichever door it came through."""

    place: Place
    person: Person
    chat_title: str = ""  # of a group
    message_id: int = 0  # for a press, the message with the button
    command: str | None = None
    addressed: bool = False  # the command named this bot
    mentioned: bool = False  # the text @mentioned this bot, which is left out where it opened or closed it
    text: str = ""  # the person's own words only
    forwarded: Sequence[Forwarded] = ()
    attachments: Sequence[Attachment] = ()  # those of forwards too
    kept: Sequence[Kept] = ()  # sent earlier, with no question
    quoted: Quoted | None = None
    action: str | None = None  # a press
    sent_at: datetime | None = None  # by Telegram's clock; None for a press, and in a terminal
    dictated: int = 0  # the run that transcribed the text from a voice note
