"""Telegram's updates, in the terms that the commands understand."""

import re
from collections.abc import Sequence

from telegram import CallbackQuery, Chat, ChatMember, ChatMemberRestricted, Message, Update, User

from bot.core.posts import Place
from bot.routing.incoming import Incoming, Person, Quoted
from bot.store.members import ANONYMOUS_ADMIN
from bot.telegram.contents import as_forward, attachments, files_of, is_forward, words
from bot.telegram.parts import COMMAND, own_words

ALLOWED_UPDATES = ["message", "callback_query", "my_chat_member"]  # not edits: an edited question starts nothing


def incoming_of(updates: Sequence[Update], me: User) -> Incoming | None:
    """Turn the updates of one request into an Incoming, or None if there is nothing for this bot to handle."""
    update = updates[0]
    if update.callback_query:
        return _pressed(update.callback_query)
    if joined(update, me) and update.effective_chat and update.effective_user:
        return _greeting(update.effective_chat, update.effective_user)
    messages = [each.message for each in updates if each.message and not each.message.left_chat_member]
    return _said(messages, me) if messages else None


def joined(update: Update, me: User) -> bool:
    """Whether the update says that the bot has joined a group, which Telegram announces in two ways."""
    if change := update.my_chat_member:
        in_a_group = change.chat.type in (Chat.GROUP, Chat.SUPERGROUP)
        return in_a_group and is_present(change.new_chat_member) and not is_present(change.old_chat_member)
    return bool(update.message and me in update.message.new_chat_members)


def shut_out(update: Update) -> bool:
    """Whether the update says that the bot was removed, muted or blocked."""
    if not update.my_chat_member:
        return False
    member = update.my_chat_member.new_chat_member
    muted = isinstance(member, ChatMemberRestricted) and not member.can_send_messages
    return muted or not is_present(member)


def upgrade_in(update: Update) -> tuple[int, int] | None:
    """The old and new ids of a group that has become a supergroup. Each of the two chats says so."""
    message = update.message
    if message and (message.migrate_from_chat_id or message.migrate_to_chat_id):
        return message.migrate_from_chat_id or message.chat_id, message.migrate_to_chat_id or message.chat_id
    return None


def is_present(member: ChatMember) -> bool:
    if isinstance(member, ChatMemberRestricted):
        return member.is_member
    return member.status not in (ChatMember.LEFT, ChatMember.BANNED)


def _pressed(query: CallbackQuery) -> Incoming | None:
    if not (message := query.message) or not query.data:
        return None
    return Incoming(
        place=_place(message) if isinstance(message, Message) else Place(chat=message.chat.id),
        person=_person(query.from_user),
        chat_title=message.chat.title or "",
        message_id=message.message_id,
        action=query.data,
    )


def _greeting(chat: Chat, user: User) -> Incoming:
    return Incoming(place=Place(chat=chat.id), person=_person(user), chat_title=chat.title or "", command="start")


def _said(parts: Sequence[Message], me: User) -> Incoming | None:
    first = next((part for part in parts if not is_forward(part)), parts[0])
    text, mentioned = _without_mention(own_words(parts), me)
    command = COMMAND.match(text)
    if command and command[2] and command[2].lower() != (me.username or "").lower():
        return None
    return Incoming(
        place=_place(first),
        person=_sender(first),
        chat_title=first.chat.title or "",
        message_id=first.message_id,
        command=command[1].lower() if command else None,
        addressed=bool(command and (command[2] or mentioned)),
        mentioned=mentioned or any(entity.user == me for entity in first.entities),
        text=text[command.end() :] if command else text,
        forwarded=[as_forward(part) for part in parts if is_forward(part) and words(part)],
        attachments=[attachment for part in parts for attachment in attachments(part)],
        quoted=_quoted(first, me),
        sent_at=first.date,
    )


def _without_mention(text: str, me: User) -> tuple[str, bool]:
    """The text without an opening or closing mention of the bot, and whether it mentions the bot anywhere."""
    name = rf"(?i:(?<![\w/`])@{me.username}\b)"
    if not re.search(name, text):
        return text, False
    return re.sub(rf"^{name}[,:]?|{name}$", "", text).strip(), True


def _quoted(message: Message, me: User) -> Quoted | None:
    excerpt = message.quote.text if message.quote else ""
    if message.external_reply:  # its words come only as a quote
        return Quoted(message_id=0, text=excerpt, excerpt=bool(excerpt), attachments=files_of(message.external_reply))
    original = message.reply_to_message
    if not original or original.forum_topic_created or original.message_id == _place(message).thread:
        return None  # in a topic, every plain message looks like a reply to its first
    return Quoted(
        message_id=original.message_id,
        text=excerpt or words(original),
        excerpt=bool(excerpt),
        attachments=attachments(original),
        sent_at=original.date,
        author=None if original.from_user == me else _sender(original),
    )


def _place(message: Message) -> Place:
    thread = message.message_thread_id if message.is_topic_message else None
    return Place(chat=message.chat_id, thread=thread or 0)


def _sender(message: Message) -> Person:
    """The person who sent a message. One sent on behalf of a chat is anonymous, since its `from` is a dummy."""
    if message.sender_chat or not message.from_user:
        return Person(id=ANONYMOUS_ADMIN, name="")
    return _person(message.from_user)


def _person(user: User) -> Person:
    return Person(id=user.id, name=user.full_name, language_code=user.language_code or "")
