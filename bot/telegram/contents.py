"""What one message holds: its words, its files, and whose they are."""

from datetime import timedelta

from telegram import (
    ExternalReplyInfo,
    Message,
    MessageEntity,
    MessageOriginChannel,
    MessageOriginChat,
    MessageOriginHiddenUser,
    MessageOriginUser,
)

from bot.routing.incoming import Attachment, Forwarded
from bot.telegram import rich


def words(message: Message) -> str:
    if formatted := message.api_kwargs.get("rich_message"):
        return rich.markdown(formatted)
    if poll := message.poll:
        return "\n".join([poll.question, *(f"- {each.text} ({each.voter_count})" for each in poll.options)])
    if checklist := message.checklist:
        tasks = (f"- [{'x' if task.completion_date else ' '}] {task.text}" for task in checklist.tasks)
        return "\n".join([checklist.title, *tasks])
    if venue := message.venue:
        return f"{venue.title}, {venue.address}"
    if contact := message.contact:
        return " ".join(filter(None, (contact.first_name, contact.last_name, contact.phone_number)))
    return _typed(message)


def attachments(message: Message) -> list[Attachment]:
    found = files_of(message)
    for number, photo in enumerate(rich.photos(message.api_kwargs.get("rich_message")), 1):
        name = f"photo-{message.message_id}-{number}.jpg"
        found.append(Attachment(name=name, size=photo.get("file_size", 0), ref=photo["file_id"]))
    return [each.model_copy(update={"forwarded": is_forward(message)}) for each in found]


def files_of(message: Message | ExternalReplyInfo) -> list[Attachment]:
    if sound := message.voice or message.audio or message.video_note:
        length = sound.duration
        seconds = round(length.total_seconds()) if isinstance(length, timedelta) else length
        name = getattr(sound, "file_name", None) or ("voice.mp4" if message.video_note else "voice.ogg")
        return [Attachment(name=name, size=sound.file_size or 0, ref=sound.file_id, voice=True, seconds=seconds)]
    if file := message.document or message.video:
        name = file.file_name or "file"
        recording = (file.mime_type or "").startswith("audio/") or name.lower().endswith((".opus", ".oga"))
        return [Attachment(name=name, size=file.file_size or 0, ref=file.file_id, voice=recording)]
    if message.photo:
        largest = message.photo[-1]
        name = f"photo-{message.message_id or 0}.jpg"
        return [Attachment(name=name, size=largest.file_size or 0, ref=largest.file_id)]
    return []


def is_forward(message: Message) -> bool:
    """Whether the words are not the sender's own: a forward, or what an inline bot wrote."""
    return bool(message.forward_origin or message.via_bot)


def as_forward(message: Message) -> Forwarded:
    origin = message.forward_origin
    match origin:
        case MessageOriginUser():
            author = origin.sender_user.full_name
        case MessageOriginHiddenUser():
            author = origin.sender_user_name
        case MessageOriginChat():
            author = origin.sender_chat.effective_name or ""
        case MessageOriginChannel():
            author = origin.chat.effective_name or ""
        case _:
            author = message.via_bot.name if message.via_bot else ""
    return Forwarded(author=author, text=words(message), sent_at=origin.date if origin else message.date)


def _typed(message: Message) -> str:
    """The text or caption, with the Markdown for code, strikethrough and links put back from Telegram's entities."""
    units = (message.text or message.caption or "").encode("utf-16-le", "surrogatepass")
    marks: list[tuple[int, int, int, str]] = []
    for order, entity in enumerate(message.entities or message.caption_entities):
        if around := _marks_around(entity):
            marks += [(entity.offset, 1, order, around[0]), (entity.offset + entity.length, 0, -order, around[1])]
    for offset, *_, mark in sorted(marks, reverse=True):
        units = units[: 2 * offset] + mark.encode("utf-16-le") + units[2 * offset :]
    return units.decode("utf-16-le", "replace")


def _marks_around(entity: MessageEntity) -> tuple[str, str] | None:
    marks = {
        "code": ("`", "`"),
        "pre": (f"```{entity.language or ''}\n", "\n```"),
        "strikethrough": ("~~", "~~"),
        "text_link": ("[", f"]({entity.url})"),
    }
    return marks.get(entity.type)
