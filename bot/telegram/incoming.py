"""Telegram's updates, in the terms that the commands understand."""

import re
from collections.abc import Sequence
from datetime import timedelta

from telegram import Message, MessageEntity, Update, User

from bot.core.posts import Place
from bot.routing.event import Attachment, Incoming, Person, Quoted

ALLOWED_UPDATES = ["message", "callback_query", "my_chat_member"]  # not edits: an edited question starts nothing
_COMMAND = re.compile(r"\s*/([a-z0-9_]+)(?:@(\w+))?(?:[:,]?(?:\s+|$))", re.IGNORECASE)
_LONGEST = 4096


def incoming_of(updates: Sequence[Update], me: User) -> Incoming | None:
    """Several updates are the parts of one long paste, or an album."""
    update = updates[0]
    if (query := update.callback_query) and query.message and query.data:
        pressed = query.message
        place = _place(pressed) if isinstance(pressed, Message) else Place(chat=pressed.chat.id)
        return Incoming(place=place, person=_person(query.from_user), message_id=pressed.message_id, action=query.data)
    if (change := update.my_chat_member) and change.chat.type in ("group", "supergroup"):
        joined = change.old_chat_member.status in ("left", "kicked") and change.new_chat_member.status != "left"
        return _greeting(change.chat.id, change.from_user) if joined else None
    if (message := update.message) and message.from_user:
        if me.id in (member.id for member in message.new_chat_members):
            return _greeting(message.chat_id, message.from_user)
        return _said([each.message for each in updates if each.message], _person(message.from_user), me)
    return None


def continues(earlier: Update, later: Update) -> bool:
    first, second = earlier.message, later.message
    if not first or not second or _place(first) != _place(second):
        return False
    if first.media_group_id:
        return first.media_group_id == second.media_group_id
    return bool(second.text) and not _COMMAND.match(second.text or "")


def may_continue(update: Update) -> float:
    """How many seconds to wait for another part. Clients cut a paste anywhere past half the limit."""
    if not (message := update.message):
        return 0
    return 1.2 if message.media_group_id else 2 if _units(message.text or "") > 2000 else 0


def _said(messages: Sequence[Message], person: Person, me: User) -> Incoming | None:
    first = messages[0]
    if first.media_group_id:  # any item may carry the command
        captions = filter(None, map(_typed, messages))
        text = "\n".join(sorted(captions, key=lambda caption: not _COMMAND.match(caption)))
    else:
        text = "".join(_typed(each) + _seam(each) for each in messages[:-1]) + _typed(messages[-1])
    command = _COMMAND.match(text)
    if command and command[2] and command[2].lower() != (me.username or "").lower():
        return None
    return Incoming(
        place=_place(first),
        person=person,
        message_id=first.message_id,
        command=command[1].lower() if command else None,
        addressed=bool(command and command[2]),
        text=text[command.end() :] if command else text,
        attachments=[attachment for each in messages for attachment in _attachments(each)],
        quoted=_quoted(first, me),
    )


def _seam(part: Message) -> str:
    """A part that is not full was cut at white space, which Telegram then trimmed."""
    text = part.text or ""
    return "" if _units(text) >= _LONGEST - 1 or text[-1:].isspace() else "\n"


def _typed(message: Message) -> str:
    """The client turns typed Markdown into entities. Code and link targets carry meaning, so they are put back."""
    units = (message.text or message.caption or "").encode("utf-16-le", "surrogatepass")
    marks: list[tuple[int, int, str]] = []
    for entity in message.entities or message.caption_entities:
        if around := _marks_around(entity):
            marks += [(entity.offset, 1, around[0]), (entity.offset + entity.length, 0, around[1])]
    for offset, _, mark in sorted(marks, reverse=True):
        units = units[: 2 * offset] + mark.encode("utf-16-le") + units[2 * offset :]
    return units.decode("utf-16-le", "replace")


def _marks_around(entity: MessageEntity) -> tuple[str, str] | None:
    marks = {
        "code": ("`", "`"),
        "pre": (f"```{entity.language or ''}\n", "\n```"),
        "text_link": ("[", f"]({entity.url})"),
    }
    return marks.get(entity.type)


def _attachments(message: Message) -> list[Attachment]:
    if sound := message.voice or message.audio or message.video_note:
        length = sound.duration
        seconds = round(length.total_seconds()) if isinstance(length, timedelta) else length
        name = getattr(sound, "file_name", None) or ("voice.mp4" if message.video_note else "voice.ogg")
        return [Attachment(name=name, size=sound.file_size or 0, ref=sound.file_id, voice=True, seconds=seconds)]
    if file := message.document or message.video:
        return [Attachment(name=file.file_name or "file", size=file.file_size or 0, ref=file.file_id)]
    name = f"photo-{message.message_id}.jpg"
    return [Attachment(name=name, size=photo.file_size or 0, ref=photo.file_id) for photo in message.photo[-1:]]


def _quoted(message: Message, me: User) -> Quoted | None:
    original = message.reply_to_message
    if not original or original.forum_topic_created or original.message_id == _place(message).thread:
        return None  # in a topic, every plain message looks like a reply to its first
    author = _person(original.from_user) if original.from_user and original.from_user.id != me.id else None
    text = message.quote.text if message.quote else _typed(original)
    return Quoted(message_id=original.message_id, text=text, attachments=_attachments(original), author=author)


def _greeting(chat_id: int, user: User) -> Incoming:
    return Incoming(place=Place(chat=chat_id), person=_person(user), command="start")


def _place(message: Message) -> Place:
    return Place(chat=message.chat_id, thread=(message.is_topic_message and message.message_thread_id) or 0)


def _person(user: User) -> Person:
    return Person(id=user.id, name=user.full_name)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
