"""A message or a press, and the means to answer it."""

import gc
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

from bot.config.file import Config
from bot.config.personas import Personas
from bot.core.errors import Declined
from bot.core.items import Item, Rights
from bot.core.language import _
from bot.core.posts import LOCAL_CHATS, Place, Post
from bot.routing.flags import Flag, Parsed, parse
from bot.routing.incoming import Attachment, Incoming, Person
from bot.routing.presence import Presence
from bot.routing.routes import Routes
from bot.runs.admissions import Admissions
from bot.runs.gates import TurnedAway
from bot.runs.services import RunServices
from bot.store import chats, inbox, items, outbox, runs
from bot.store.database import Tx
from bot.store.runs import Run

Work = Callable[[Tx], Awaitable[object]]


@dataclass(frozen=True)
class Services(RunServices):
    """All that a handler works with."""

    config: Config
    personas: Personas
    admissions: Admissions
    routes: Routes
    groups: Presence = field(default_factory=Presence)


class Door(Protocol):
    """What a handler needs from Telegram, or from the terminal in its place."""

    def link(self, code: str) -> str:
        """The address that opens a private chat with the bot and sends `/start code`."""

    async def fetch(self, attachment: Attachment) -> bytes: ...


class AlreadyHandled(Exception):
    """Raised when an update or an entry of the schedule has been handled before.

    Telegram delivered it twice, a commit succeeded without our hearing so, or another worker fired the entry.
    """


@dataclass
class Event:
    """One incoming message or press while it is handled."""

    services: Services
    incoming: Incoming
    door: Door | None = None  # None for an entry of the schedule
    owner: bool = False
    update_ids: Sequence[int] = ()  # until they are marked handled
    parsed: Parsed | None = None  # from a shell or a button, and so not to be read for flags
    toast: str | None = None  # shown to whoever pressed
    with_commit: list[Work] = field(default_factory=list)  # part of the first commit, unless that only refuses
    once: list[Work] = field(default_factory=list)  # part of the first commit, whatever it says
    sources: list[Item] = field(default_factory=list)  # the items in whose words it asks, if not in the person's

    @property
    def place(self) -> Place:
        return self.incoming.place

    @property
    def chat_id(self) -> int:
        return self.incoming.place.chat

    @property
    def person(self) -> Person:
        return self.incoming.person

    @property
    def rights(self) -> Rights:
        return Rights(self.person.id, self.owner)

    @property
    def text(self) -> str:
        return self.incoming.text.strip()

    @property
    def in_terminal(self) -> bool:
        return self.chat_id in LOCAL_CHATS

    def parse(self, flags: Sequence[Flag], names: Collection[str] = ()) -> Parsed:
        return self.parsed or parse(self.incoming.text, flags, names)

    @asynccontextmanager
    async def commit(self) -> AsyncIterator[Tx]:
        """Open a write transaction that also marks the update handled, so a handler's first commit happens once."""
        async with self.services.db.write() as tx:
            if self.update_ids and not await inbox.claim(tx, self.update_ids):
                raise AlreadyHandled
            for work in (*self.once, *self.with_commit):
                await work(tx)
            yield tx
        self.update_ids, self.once, self.with_commit = (), [], []

    @asynccontextmanager
    async def at_the_gates(self) -> AsyncIterator[Tx]:
        """Open a commit that asks for a run. A refusal undoes it, so a pressed button can be pressed again later."""
        try:
            async with self.commit() as tx:
                yield tx
        except TurnedAway as refusal:
            await self.turn_away(refusal)

    async def turn_away(self, refusal: TurnedAway) -> None:
        self.with_commit = []
        async with self.commit() as tx:
            if self.update_ids and not self.incoming.action:  # or their next words would be taken for the question
                await chats.close_prompt(tx, self.place, self.person.id)
            await refusal.record(tx)

    async def say(self, tx: Tx, post: Post | str, name: str | None = None, *, shows: Iterable[Item] = ()) -> None:
        """Post a message. What a reply quotes of it is forgotten with the items that it `shows`."""
        entry_id = await outbox.put(tx, self.place, _post(post).to(self.place, self.person.id), name)
        await items.link(tx, self.chat_id, Item("shown", entry_id), shows)

    async def kept_as(self, tx: Tx, item: Item) -> None:
        """Link the person's message and its transcription to the item made of them, so they are forgotten with it."""
        incoming = self.incoming
        if incoming.dictated:
            await items.link(tx, self.chat_id, Item("transcript", incoming.dictated), [item])
        if incoming.message_id and not incoming.action:
            await items.link(tx, self.chat_id, Item("said", incoming.message_id), [item])

    async def edit(self, tx: Tx, post: Post | str) -> None:
        """Change the message whose button was pressed."""
        await outbox.change(tx, self.place, self.incoming.message_id, _post(post))

    async def reply(self, *posts: Post | str) -> None:
        async with self.commit() as tx:
            for post in posts:
                await self.say(tx, post)

    async def ask_for_text(self, tx: Tx, post: Post, kind: str, *, name: str | None = None, **data: Any) -> None:
        """Ask for typed text, which goes to the handler routed as `kind`."""
        await chats.open_prompt(tx, self.place, self.person.id, kind, data)
        typed = None if self.incoming.action else self.incoming.message_id or None
        await self.say(tx, post.model_copy(update={"ring": True, "reply_to": typed}), name)

    async def redirect(self, command: str, **changes: Any) -> None:
        """Carry on as if this command had been sent."""
        self.incoming = self.incoming.model_copy(update={"command": command, **changes})
        await self.services.routes.commands[command].handler(self)

    def spend_button(self) -> None:
        """Have the next commit take the pressed button off its message, so that a second tap pays for nothing."""

        async def spend(tx: Tx) -> None:
            if not await outbox.remove_button(tx, self.chat_id, self.incoming.message_id, self.incoming.action):
                raise Declined(_("That has been pressed already."))

        self.with_commit.append(spend)

    async def fetch(self, attachment: Attachment) -> bytes:
        assert self.door, "only a door brings attachments"
        data = await self.door.fetch(attachment)
        gc.collect(1)  # httpx's response is a cycle, and would hold its copy of the file until a rare collection
        return data

    def require_owner(self) -> None:
        if not self.owner:
            raise Declined(_("Only an owner can do that. Ask one of them."))

    def require_author(self, user_id: int | None) -> None:
        """Raise Declined unless the person is this author or an owner, as steering, changing and forgetting need."""
        self.rights.require(user_id)

    async def run(self, tx: Tx, run_id: int | str, *, steer: bool = False) -> Run:
        """Load one of this chat's runs. With `steer`, lock it and require that the person is its author or an owner."""
        run = await runs.get(tx, int(run_id), lock=steer)
        if not run or run.chat_id != self.chat_id:
            raise Declined(_("This chat has no run {run}. /audit lists its runs.", run=run_id))
        if steer:
            self.require_author(run.user_id)
        return run


def _post(post: Post | str) -> Post:
    return Post(text=post) if isinstance(post, str) else post
