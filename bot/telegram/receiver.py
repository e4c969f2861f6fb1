"""Stores updates, then handles each person's in order."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import suppress
from datetime import timedelta

import structlog
from telegram import Bot, Update
from telegram.error import TelegramError

from bot.commands.dispatch import abandon, dispatch
from bot.core.posts import Place
from bot.routing.event import Event, Services
from bot.routing.incoming import Incoming
from bot.runs import blocked_chats
from bot.store import groups, inbox, supergroups
from bot.store.outages import outwait
from bot.telegram.client import TelegramDoor
from bot.telegram.incoming import incoming_of, joined, shut_out, upgrade_in
from bot.telegram.pacing import Limits
from bot.telegram.update_queue import UpdateQueue

log = structlog.get_logger()
Handler = Callable[[Event], Awaitable[None]]

CANCEL_WAITS = 1  # seconds, for the request ahead of it


class Receiver:
    """Takes updates from the poll or the webhook, and sees each one handled once."""

    def __init__(self, bot: Bot, services: Services, limits: Limits) -> None:
        self._bot, self._services, self._db, self._limits = bot, services, services.db, limits
        self._stored: asyncio.Queue[inbox.Update] = asyncio.Queue()
        self._lines: dict[Hashable, UpdateQueue] = {}
        self._in_hand: set[int] = set()
        self._upgraded: dict[int, int] = {}  # groups' old ids, and their new ones
        self._tasks = asyncio.TaskGroup()
        self._starting = asyncio.Lock()

    async def accept(self, updates: Sequence[inbox.Update]) -> None:
        """Store updates and queue them for handling. Once this returns, Telegram may be told that they arrived."""
        await self._db.transact(inbox.add, updates)
        for update in await self._db.look(inbox.unhandled, [update["update_id"] for update in updates]):
            self._stored.put_nowait(update)

    async def recover(self) -> None:
        for update in await self._db.look(inbox.unhandled):
            self._stored.put_nowait(update)

    async def run(self) -> None:
        async with self._tasks:
            self._tasks.create_task(self._keep_gleaning())
            while True:
                raw = await self._stored.get()
                if raw["update_id"] in self._in_hand:
                    continue
                try:
                    await self._route(Update.de_json(raw, self._bot))
                except Exception as error:  # one odd update must not block the rest for ever
                    log.warning("an update could not be read", update_id=raw["update_id"], cause=type(error).__name__)
                    await self._db.transact(inbox.claim, [raw["update_id"]])

    async def _keep_gleaning(self) -> None:
        """Keep queueing the stored updates that have been left unhandled.

        In a deploy that overlaps, the old process may store an update after this one has started, and then stop.
        """
        seconds = self._services.settings.council_worker_timeout_seconds
        while True:
            await asyncio.sleep(seconds / 2)
            for update in await self._db.look(inbox.left_behind, timedelta(seconds=seconds)):
                self._stored.put_nowait(update)

    async def _route(self, update: Update) -> None:
        if upgrade := upgrade_in(update):  # at once, so that every later update finds the chat moved
            self._upgraded.update([upgrade])
            await self._db.transact(supergroups.move, *upgrade)
        if update.message and update.message.left_chat_member:
            await self._db.transact(groups.leave, update.message.chat_id, update.message.left_chat_member.id)
        incoming = incoming_of([update], self._bot.bot)
        self._in_hand.add(update.update_id)
        if joined(update, self._bot.bot) or shut_out(update):
            self._tasks.create_task(self._change_membership(update))
        elif not incoming or (incoming.action or "").startswith("cancel:"):
            self._tasks.create_task(self._handle([update]))
        else:
            speaker = incoming.place, incoming.person.id
            if speaker not in self._lines:
                self._lines[speaker] = UpdateQueue(self._limits.lull)
                self._tasks.create_task(self._serve(speaker))
            self._lines[speaker].add(update, cancels=incoming.command == "cancel")

    async def _change_membership(self, update: Update) -> None:
        """Handle the bot's joining a chat or being shut out of one, unless that is only a group's upgrade.

        An upgrade looks like leaving one group and joining another, until its other updates have come.
        """
        assert update.effective_chat
        chat = update.effective_chat.id
        await asyncio.sleep(self._limits.upgrade_lag if chat < 0 else 0)
        if not shut_out(update):
            if chat in self._upgraded.values():
                await self._db.transact(inbox.claim, [update.update_id])
        elif chat not in self._upgraded:
            await self._db.transact(blocked_chats.stop_chat, chat)
        await self._handle([update])

    async def _serve(self, speaker: Hashable) -> None:
        line = self._lines[speaker]
        while line:
            parts = await line.next_request()
            handling = await self._start(parts)
            while not handling.done():
                await asyncio.wait([handling], timeout=CANCEL_WAITS)
                if line.cancelling and not handling.done():
                    await self._handle(parts, abandon)
                    break
        del self._lines[speaker]

    async def _start(self, parts: Sequence[Update]) -> asyncio.Task[None]:
        """Start handling a request, with a head start on the next one from anybody.

        Handled all at once, a burst's first request would wait as long as its last, and the runs would keep colliding.
        """
        async with self._starting:
            handling = self._tasks.create_task(self._handle(parts))
            await asyncio.wait([handling], timeout=self._limits.head_start)
        return handling

    async def _handle(self, parts: Sequence[Update], handler: Handler = dispatch) -> None:
        ids, toast = [part.update_id for part in parts], None
        try:
            if incoming := incoming_of(parts, self._bot.bot):
                toast = await self._dispatch(handler, self._rehoused(incoming), ids)
            else:
                await self._db.transact(inbox.claim, ids)
        except Exception:
            log.exception("an update could not be handled", update_id=ids[0])
            await self._db.transact(inbox.claim, ids)
        self._in_hand.difference_update(ids)
        if press := parts[0].callback_query:
            with suppress(TelegramError):  # too old to answer, after a restart
                await self._bot.answer_callback_query(press.id, toast and toast[:200], bool(toast))

    def _rehoused(self, incoming: Incoming) -> Incoming:
        """Move a message sent just before its group's upgrade to the supergroup, so that it is answered there."""
        if incoming.action or incoming.place.chat not in self._upgraded:
            return incoming
        return incoming.model_copy(update={"place": Place(chat=self._upgraded[incoming.place.chat])})

    async def _dispatch(self, handler: Handler, incoming: Incoming, ids: Sequence[int]) -> str | None:
        async def attempt() -> str | None:
            event = Event(self._services, incoming, TelegramDoor(self._bot), update_ids=ids)
            await handler(event)
            return event.toast

        return await outwait(attempt)
