"""Stores updates, then handles each person's in order."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

import structlog
from telegram import Bot, Update
from telegram.error import TelegramError

from bot.commands.dispatch import dispatch
from bot.routing.event import Event, Incoming, Services
from bot.store import inbox, supergroups
from bot.store.database import Unavailable
from bot.telegram.client import TelegramDoor
from bot.telegram.incoming import continues, incoming_of, may_continue

log = structlog.get_logger()


class Receiver:
    def __init__(self, bot: Bot, services: Services) -> None:
        self._bot, self._services, self._db = bot, services, services.db
        self._stored: asyncio.Queue[inbox.Update] = asyncio.Queue()
        self._lines: dict[tuple[int, int], asyncio.Queue[Update]] = {}
        self._in_hand: set[int] = set()

    async def accept(self, updates: Sequence[inbox.Update]) -> None:
        """Once this returns the updates are safe, and Telegram may be told so."""
        await self._db.transact(inbox.add, updates)
        for update in await self._db.look(inbox.unhandled, [update["update_id"] for update in updates]):
            self._stored.put_nowait(update)

    async def recover(self) -> None:
        for update in await self._db.look(inbox.unhandled):
            self._stored.put_nowait(update)

    async def _keep_gleaning(self) -> None:
        """In a deploy that overlaps, the old process may store an update after this one has started, and then stop."""
        seconds = self._services.settings.council_worker_timeout_seconds
        while True:
            await asyncio.sleep(seconds / 2)
            for update in await self._db.look(inbox.left_behind, timedelta(seconds=seconds)):
                self._stored.put_nowait(update)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._keep_gleaning())
            while True:
                if not (update := await self._parsed(await self._stored.get())) or update.update_id in self._in_hand:
                    continue
                self._in_hand.add(update.update_id)
                chat, user = update.effective_chat, update.effective_user
                if (speaker := (chat.id if chat else 0, user.id if user else 0)) not in self._lines:
                    self._lines[speaker] = asyncio.Queue()
                    group.create_task(self._serve(speaker))
                self._lines[speaker].put_nowait(update)

    async def _parsed(self, raw: inbox.Update) -> Update | None:
        try:
            return Update.de_json(raw, self._bot)
        except Exception as error:  # one odd update must not block the rest for ever
            log.warning("an update could not be read", update_id=raw["update_id"], cause=type(error).__name__)
            await self._db.transact(inbox.claim, [raw["update_id"]])
            return None

    async def _serve(self, speaker: tuple[int, int]) -> None:
        line = self._lines[speaker]
        following: Update | None = None
        while following or not line.empty():
            parts, following = [following or line.get_nowait()], None
            while not following and (seconds := may_continue(parts[-1])):
                try:
                    later = await asyncio.wait_for(line.get(), seconds)
                except TimeoutError:
                    break
                parts, following = ([*parts, later], None) if continues(parts[-1], later) else (parts, later)
            await self._handle(parts)
        del self._lines[speaker]

    async def _handle(self, parts: Sequence[Update]) -> None:
        ids, first, toast = [part.update_id for part in parts], parts[0], None
        try:
            if first.message and first.message.migrate_to_chat_id:
                await self._db.transact(supergroups.move, first.message.chat_id, first.message.migrate_to_chat_id)
            if incoming := incoming_of(parts, self._bot.bot):
                toast = await self._dispatch(incoming, ids)
            else:
                await self._db.transact(inbox.claim, ids)
        except Exception:
            log.exception("an update could not be handled", update_id=ids[0])
            await self._db.transact(inbox.claim, ids)
        self._in_hand.difference_update(ids)
        if first.callback_query:
            with suppress(TelegramError):  # too old to answer, after a restart
                await self._bot.answer_callback_query(first.callback_query.id, toast and toast[:200], bool(toast))

    async def _dispatch(self, incoming: Incoming, ids: Sequence[int]) -> str | None:
        while True:
            event = Event(self._services, incoming, TelegramDoor(self._bot), update_ids=ids)
            try:
                await dispatch(event)
            except Unavailable as error:
                log.warning("waiting for the database", cause=str(error))
                await asyncio.sleep(1)
            else:
                return event.toast
