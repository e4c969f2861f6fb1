"""What the bot says, before a door gives it a form."""

import re
from collections.abc import Sequence
from typing import Any

from bot.core.evidence import Frozen
from bot.core.language import _

TERMINAL = 0  # the chat, and the person, of every run started in a terminal
EVALUATION = -1  # the chat of the cases that `council eval` puts with files
LOCAL_CHATS = (TERMINAL, EVALUATION)  # not Telegram's: the process that starts a run there also carries it out


class Place(Frozen):
    """A chat, or one topic of it."""

    chat: int
    thread: int = 0  # a forum topic

    @property
    def private(self) -> bool:
        return self.chat >= 0


class Button(Frozen):
    """A button under a message."""

    label: str
    action: str


class File(Frozen):
    """A file to send."""

    name: str
    data: bytes

    @property
    def is_picture(self) -> bool:
        return self.name.endswith(".png")


class AttachedFile(Frozen):
    """A picture or file that goes with an answer."""

    file: File
    caption: str = ""  # Markdown
    chart: dict[str, Any] | None = None  # the Chart in the picture, which a document draws again at its own size


class Post(Frozen):
    """One message to send: its text, buttons and file, and how it is delivered."""

    text: str  # Markdown: pass other people's words through `literal`
    buttons: Sequence[Sequence[Button]] = ()
    file: File | None = None
    ring: bool = False
    draft: bool = False  # stands in for something to come, and is taken down if that never does
    answer: bool = False  # must never show twice, so it is delivered as an edit
    hint: str | None = None  # opens the reply box, with this in it
    reply_to: int | None = None
    asker: int | None = None  # in a group: whose reply box opens, and who is told if the group refuses it

    def to(self, place: Place, user_id: int) -> "Post":
        return self if place.private else self.model_copy(update={"asker": user_id})


def file_name(wanted: str) -> str:
    """A name that is safe to save under on any system, with the wanted ending."""
    stem, _dot, ending = re.split(r"[/\\]", wanted.strip())[-1].rpartition(".")
    if not (stem and re.fullmatch("[A-Za-z0-9]{1,8}", ending)):
        stem, ending = f"{stem} {ending}", ""
    stem = re.sub(r"[^\w.() -]+", " ", stem)
    stem = " ".join(stem.split())[:60].strip(" .-") or "file"
    return f"{stem}.{ending.lower()}" if ending else stem


def button(label: str, action: str, *arguments: object) -> Button:
    """Make a button whose press goes to the handler routed as `action`.

    Telegram allows 64 bytes for the action and its arguments.
    """
    return Button(label=label, action=":".join(map(str, (action, *arguments))))


def rows(buttons: Sequence[Button], width: int) -> list[Sequence[Button]]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def page_turns(action: str, skip: int, size: int, *, more: bool) -> list[Button]:
    """The Newer and Older buttons of a list that runs from new to old. The handler gets how many entries to skip."""
    newer = [button(_("‹ Newer"), action, max(skip - size, 0))] if skip else []
    return [*newer, button(_("Older ›"), action, skip + size)] if more else newer


def literal(text: str) -> str:
    """Markdown that shows `text` exactly."""
    text = re.sub(r"[\\`*_\[\]<&~|]|(?<=\$)\$", r"\\\g<0>", text)
    return re.sub(r"(?m)^(\s*(?=[#>+=-])|\s*\d+(?=[.)]))(.)", r"\1\\\2", text)


def remark(note: str) -> str:
    return f"ℹ️ {literal(note)}"


def quote(markdown: str) -> str:
    return "\n".join(f"> {line}" for line in markdown.splitlines())


def code_block(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(part for part in parts if part)
