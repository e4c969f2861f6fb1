"""A run as another agent gets it: progress meanwhile, and all its messages at the end."""

import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from bot.commands.dispatch import press
from bot.core.markup import plain
from bot.core.posts import Post, paragraphs
from bot.core.text import shorten
from bot.routing.event import Event
from bot.store.runs import Run
from bot.terminal.feed import Feed

GOING_ON = ("start", "yes", "open", "skip")  # the options that go on without deciding anything for the founder
REPEAT_SECONDS = 10  # a client may give up on a call that reports nothing


class Transcript(Feed):
    """Collects a run's messages, and never waits for a person."""

    def __init__(self, event: Event, report: Callable[[int, str], Awaitable[None]]) -> None:
        super().__init__(event)
        self._report, self._parts = report, list[str]()
        self._reports, self._headline, self._reported_at = 0, "", 0.0

    @property
    def text(self) -> str:
        return paragraphs(*self._parts)

    def add(self, text: str) -> None:
        self._parts.append(text)

    async def show(self, post: Post, saved: Path | None) -> None:
        self.add(post.text)
        if post.file and post.file.name.endswith(".md"):
            self.add(post.file.data.decode())
        elif saved:
            self.add(f"Saved as {saved}")
        await self._progress(post.text)

    async def show_drafts(self, drafts: list[str]) -> None:
        await self._progress(drafts[0] if drafts else self._headline)

    async def answer(self, run: Run) -> None:
        assert run.pause
        for index, (value, label) in enumerate(run.pause.options):
            if value in GOING_ON:
                self.add(f"→ {label}")
                await press(self.event, f"pick:{run.id}:{run.ticket}:{index}")
                return
        await press(self.event, f"cancel:{run.id}")
        self.add("Nobody can answer that here. Call again with the answer in `question`.")

    async def _progress(self, markdown: str) -> None:
        headline, now = markdown.partition("\n")[0], time.monotonic()
        if headline != self._headline or now - self._reported_at > REPEAT_SECONDS:
            self._reports, self._headline, self._reported_at = self._reports + 1, headline, now
            await self._report(self._reports, shorten(plain(headline), 120) or "Working")
