"""Makes one message in Telegram look as its outbox row says."""

import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import structlog
from telegram import Bot, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters
from telegram.constants import ChatAction
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.core.posts import Post
from bot.store.outbox import OutboxEntry
from bot.telegram.errors import MESSAGE_GONE, TOPIC_GONE, Stuck, persist, says
from bot.telegram.render import CAPTION, TEXT, first_words, heading, render

log = structlog.get_logger()
T = TypeVar("T")

LARGEST_FILE = 50 * 10**6
PATIENCE = 15  # seconds for which a failing request holds up its chat
_REFUSALS = (BadRequest, Forbidden, ChatMigrated)

# A link preview would have Telegram fetch any address that a model wrote, with whatever data is in it.
_TEXT: dict[str, Any] = {"parse_mode": "HTML", "link_preview_options": LinkPreviewOptions(is_disabled=True)}


class MessageWriter:
    """Sends, edits and deletes, and tries again while the fault is Telegram's."""

    def __init__(
        self, bot: Bot, turn: Callable[[], Awaitable[None]], placed: Callable[[OutboxEntry, list[int]], Awaitable[None]]
    ) -> None:
        """`turn` is awaited before each request, and `placed` whenever the entry's message ids change."""
        self._bot, self._turn, self._placed = bot, turn, placed

    async def deliver(self, entry: OutboxEntry) -> None:
        post, ids, parts = entry.post, list(entry.message_ids), _parts(entry)
        for index, part in enumerate(parts):
            assert post
            last = index == len(parts) - 1
            keys = _keyboard(post) if last else None
            if index < len(ids) and await self._edit(entry, ids[index], part, keys, file=bool(post.file and not index)):
                continue
            # A send may be repeated, if its response is lost, but an edit is harmless twice. So an answer is an edit.
            sent = _stand_in(post, index) if post.answer else part
            markup = keys or (_reply_box(entry, post) if last else None)
            message_id = await self._send(entry, post, sent, markup, ids[index - 1] if index else None)
            ids[index : index + 1] = [message_id]
            await self._placed(entry, ids)
            if post.answer:
                await self._edit(entry, message_id, part, keys)
        for surplus in ids[len(parts) :]:
            await self._delete(entry, surplus)
        if len(ids) > len(parts):
            await self._placed(entry, ids[: len(parts)])

    async def begin(self, entry: OutboxEntry, markdown: str) -> None:
        """Send a draft that was held back until it had words to ring with."""
        assert entry.post
        await self._placed(entry, [await self._send(entry, entry.post, first_words(markdown), None, None)])

    async def preview(self, entry: OutboxEntry, part: str) -> None:
        """Edit a draft's message to show `part`. It is tried only once, since a newer preview will come."""
        await self._turn()
        await self._bot.edit_message_text(part, entry.place.chat, entry.message_ids[0], **_TEXT)

    async def show_typing(self, entry: OutboxEntry) -> None:
        await self._bot.send_chat_action(
            entry.place.chat, ChatAction.TYPING, entry.place.thread or None, read_timeout=3
        )

    async def _send(self, entry: OutboxEntry, post: Post, part: str, markup: Any, previous: int | None) -> int:
        reply_to = previous or post.reply_to
        file = None if previous else post.file
        if file and len(file.data) > LARGEST_FILE:
            raise BadRequest("File is too large")
        options: dict[str, Any] = {
            "chat_id": entry.place.chat,
            "message_thread_id": entry.place.thread or None,
            "disable_notification": not post.ring or bool(previous),
            "reply_markup": markup,
            "reply_parameters": ReplyParameters(reply_to, allow_sending_without_reply=True) if reply_to else None,
        }

        async def send() -> int:
            if not file:
                return (await self._bot.send_message(text=part, **options, **_TEXT)).message_id
            content: dict[str, Any] = {"filename": file.name, "caption": part or None, "parse_mode": "HTML"}
            if file.is_picture:
                return (await self._bot.send_photo(photo=file.data, **options, **content)).message_id
            return (await self._bot.send_document(document=file.data, **options, **content)).message_id

        try:
            return await self._request(send)
        except BadRequest as error:
            if not entry.place.thread or not says(error, *TOPIC_GONE):
                raise
        options["message_thread_id"] = None  # the topic was closed or deleted, but the group is still there
        return await self._request(send)

    async def _edit(self, entry: OutboxEntry, message_id: int, part: str, keys: Any, *, file: bool = False) -> bool:
        """Edit a message's text and buttons, or only the buttons of a `file`. Returns False if the message is gone."""
        target: dict[str, Any] = {"chat_id": entry.place.chat, "message_id": message_id, "reply_markup": keys}
        try:
            if file:
                await self._request(lambda: self._bot.edit_message_reply_markup(**target))
            else:
                await self._request(lambda: self._bot.edit_message_text(part, **target, **_TEXT))
        except BadRequest as error:
            if says(error, *MESSAGE_GONE):
                return False
            if not says(error, "not modified"):
                raise
        return True

    async def _delete(self, entry: OutboxEntry, message_id: int) -> None:
        try:
            await self._request(lambda: self._bot.delete_message(entry.place.chat, message_id))
        except BadRequest as error:  # already gone, or older than the two days in which a bot may delete
            log.debug("could not delete a message", cause=error.message)

    async def _request(self, request: Callable[[], Awaitable[T]]) -> T:
        """Make a request in its turn, retrying through an outage however long, which keeps the chat's order.

        Raises Stuck if it keeps failing while Telegram answers other requests.
        """
        failing_since = None

        async def attempt() -> T:
            nonlocal failing_since
            await self._turn()
            tried_at = time.monotonic()
            try:
                return await request()
            except (RetryAfter, BadRequest, Forbidden, ChatMigrated):
                raise
            except TelegramError as error:
                if says(error, "too large"):  # a 413, which the library takes for the network's fault
                    raise BadRequest(error.message) from None
                failing_since = failing_since or tried_at
                if tried_at - failing_since > PATIENCE:
                    if await self._reachable():
                        raise Stuck(error.message) from None
                    failing_since = None
                raise

        return await persist(attempt, pause=0.25, give_up=lambda error: isinstance(error, _REFUSALS))

    async def _reachable(self) -> bool:
        try:
            await self._bot.get_me()
        except TelegramError:
            return False
        return True


def _parts(entry: OutboxEntry) -> list[str]:
    if not (post := entry.post):
        return []
    if post.file:
        return render(post.text, CAPTION) or [""]
    if post.hint and post.asker and not post.buttons:  # a selective reply box opens for whoever is mentioned
        *earlier, last = render(post.text, TEXT - 3) or ["…"]
        return [*earlier, f'<a href="tg://user?id={post.asker}">✍️</a> {last}']
    return render(post.text) or ["…"]


def _stand_in(post: Post, index: int) -> str:
    if index:
        return "…"
    return first_words(post.text) if post.ring else heading(post.text)


def _reply_box(entry: OutboxEntry, post: Post) -> ForceReply | None:
    return ForceReply(not entry.place.private, post.hint[:64]) if post.hint else None


def _keyboard(post: Post) -> InlineKeyboardMarkup | None:
    rows = [[InlineKeyboardButton(key.label, callback_data=key.action) for key in row] for row in post.buttons]
    return InlineKeyboardMarkup(rows) if rows else None
