"""Delivers the messages of a run in this process to a terminal or an agent, as the Telegram sender does to a chat."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from bot.commands.manage.approvals import PROPOSAL
from bot.core.posts import File, Post
from bot.routing.event import Event
from bot.store import attachments, outbox
from bot.store.outbox import OutboxEntry, Posted
from bot.store.runs import Run


class Feed(ABC):
    """Takes one place's messages from the outbox, in order, to whoever asked."""

    def __init__(self, event: Event) -> None:
        self.event, self._db = event, event.services.db
        self._drafts: dict[int, str] = {}
        self._asked: dict[int, str] = {}  # the messages that were shown with buttons
        self.attached: list[Path] = []
        self.report: Path | None = None  # the last file that was no attachment

    @abstractmethod
    async def show(self, post: Post, saved: Path | None) -> None:
        """Show a finished message, and where its file was saved."""

    @abstractmethod
    async def show_drafts(self, drafts: list[str]) -> None:
        """Show the messages that are still being written. Called ten times a second while the run works."""

    @abstractmethod
    async def answer(self, run: Run) -> None:
        """Answer the question that the run waits on, or cancel it."""

    async def follow(self, work: asyncio.Future[None]) -> None:
        """Show messages as they are finished, and drafts as they are written, until the work is done."""
        posted = asyncio.Event()
        work.add_done_callback(lambda _: posted.set())
        with self._db.listening(Posted, lambda _: posted.set()):
            while not work.done():
                with suppress(TimeoutError):
                    async with asyncio.timeout(0.1):
                        await posted.wait()
                if posted.is_set():
                    posted.clear()
                    await self.catch_up()
                previews = self.event.services.previews.of(self.event.chat_id)
                await self.show_drafts(
                    [previews[key]() if key in previews else text for key, text in self._drafts.items()]
                )
        await self.catch_up()

    async def catch_up(self) -> None:
        self._drafts = {}
        for entry in await self._db.look(outbox.pending_in, self.event.place):
            if entry.post and (entry.post.draft or self._drafts):  # what follows a draft keeps its place
                self._drafts[entry.id] = entry.post.text
                continue
            if entry.post and not self._only_lost_its_buttons(entry, entry.post):
                await self.show(entry.post, self._save(entry, entry.post.file) if entry.post.file else None)
                if entry.post.buttons:
                    self._asked[entry.id] = entry.post.text
            await self._db.transact(outbox.delivered, entry)

    def _save(self, entry: OutboxEntry, file: File) -> Path:
        """Save a message's file under reports/ in the home, and return its path.

        A run's attachments get a folder of their own, since every run may have a cash.png.
        """
        folder = self.event.services.settings.council_home / "reports"
        if attachments.MARK in (entry.name or ""):
            path = folder / f"run-{entry.run_id}" / Path(file.name).name
            self.attached.append(path)
        else:
            path = self.report = folder / Path(file.name).name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.data)
        return path

    def _only_lost_its_buttons(self, entry: OutboxEntry, post: Post) -> bool:
        if post.buttons:
            return False
        proposal = PROPOSAL in (entry.name or "")  # which another process may have shown
        return proposal or (entry.id in self._asked and post.text.startswith(self._asked[entry.id]))
