"""Makes one message in Telegram look as its outbox row says."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any, TypeVar

import structlog
from telegram import Bot, ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.core.posts import Post
from bot.store.outbox import Entry
from bot.telegram.render import CAPTION, TEXT, render

log = structlog.get_logger()
T = TypeVar("T")

# A link preview would have Telegram fetch any address that a model wrote, with whatever data is in it.
_TEXT: dict[str, Any] = {"parse_mode": "HTML", "link_preview_options": LinkPreviewOptions(is_disabled=True)}
_GONE = ("message to edit not found", "message can't be edited", "message_id_invalid", "no text in the message")


class MessageWriter:
    def __init__(
        self, bot: Bot, turn: Callable[[], Awaitable[None]], placed: Callable[[Entry, list[int]], Awaitable[None]]
    ) -> None:
        """`turn` is awaited before each request, and `placed` whenever the entry's message ids change."""
        self._bot, self._turn, self._placed = bot, turn, placed

    async def deliver(self, entry: Entry) -> None:
        post, ids = entry.post, list(entry.message_ids)
        parts = (render(post.text, CAPTION if post.file else TEXT) or ["" if post.file else "…"]) if post else []
        for index, part in enumerate(parts):
            assert post
            keys = _keyboard(post) if index == len(parts) - 1 else None
            if index < len(ids) and await self._edit(entry, ids[index], part, keys, file=bool(post.file and not index)):
                continue
            # A send may be repeated, if its response is lost, but an edit is harmless twice. So an answer is an edit.
            stand_in = (render(post.text.partition("\n")[0], 100)[:1] if not index else []) or ["…"]
            previous = ids[index - 1] if index else None
            message_id = await self._send(entry, post, stand_in[0] if post.answer else part, keys, previous)
            ids[index : index + 1] = [message_id]
            await self._placed(entry, ids)
            if post.answer:
                await self._edit(entry, message_id, part, keys)
        for surplus in ids[len(parts) :]:
            await self._delete(entry, surplus)
        if len(ids) > len(parts):
            await self._placed(entry, ids[: len(parts)])

    async def preview(self, entry: Entry, part: str) -> None:
        """One try, since a newer preview will come."""
        await self._turn()
        await self._bot.edit_message_text(part, entry.place.chat, entry.message_ids[0], **_TEXT)

    async def _send(self, entry: Entry, post: Post, part: str, keys: Any, previous: int | None) -> int:
        reply_to = previous or post.reply_to
        options: dict[str, Any] = {
            "chat_id": entry.place.chat,
            "message_thread_id": entry.place.thread or None,
            "disable_notification": not post.ring or bool(previous),
            "reply_markup": keys or (post.hint and ForceReply(bool(post.reply_to), post.hint[:64])) or None,
            "reply_parameters": ReplyParameters(reply_to, allow_sending_without_reply=True) if reply_to else None,
        }

        async def send() -> int:
            if not (file := post.file) or previous:
                return (await self._bot.send_message(text=part, **options, **_TEXT)).message_id
            content: dict[str, Any] = {"filename": file.name, "caption": part or None, "parse_mode": "HTML"}
            if file.name.endswith(".png"):
                return (await self._bot.send_photo(photo=file.data, **options, **content)).message_id
            return (await self._bot.send_document(document=file.data, **options, **content)).message_id

        try:
            return await self._request(send)
        except BadRequest as error:
            if not entry.place.thread or not any(word in error.message.lower() for word in ("thread", "topic")):
                raise
        options["message_thread_id"] = None  # the topic was closed or deleted, but the group is still there
        return await self._request(send)

    async def _edit(self, entry: Entry, message_id: int, part: str, keys: Any, *, file: bool = False) -> bool:
        """False if the message is gone."""
        target: dict[str, Any] = {"chat_id": entry.place.chat, "message_id": message_id, "reply_markup": keys}
        try:
            if file:
                await self._request(lambda: self._bot.edit_message_reply_markup(**target))
            else:
                await self._request(lambda: self._bot.edit_message_text(part, **target, **_TEXT))
        except BadRequest as error:
            if any(words in error.message.lower() for words in _GONE):
                return False
            if "not modified" not in error.message:
                raise
        return True

    async def _delete(self, entry: Entry, message_id: int) -> None:
        try:
            await self._request(lambda: self._bot.delete_message(entry.place.chat, message_id))
        except BadRequest as error:  # already gone, or older than the two days in which a bot may delete
            log.debug("could not delete a message", cause=error.message)

    async def _request(self, request: Callable[[], Awaitable[T]]) -> T:
        pause = 0.25
        while True:
            await self._turn()
            try:
                return await request()
            except RetryAfter as flood:
                await wait_out(flood)
            except (BadRequest, Forbidden, ChatMigrated):
                raise
            except TelegramError as error:
                log.warning("Telegram did not answer", cause=error.message)
                await asyncio.sleep(pause)
                pause = min(pause * 2, 30)


async def wait_out(flood: RetryAfter) -> None:
    wait = flood.retry_after
    seconds = wait.total_seconds() if isinstance(wait, timedelta) else wait
    log.warning("Telegram asked us to wait", seconds=seconds)
    await asyncio.sleep(seconds)


def _keyboard(post: Post) -> InlineKeyboardMarkup | None:
    rows = [[InlineKeyboardButton(key.label, callback_data=key.action) for key in row] for row in post.buttons]
    return InlineKeyboardMarkup(rows) if rows else None
