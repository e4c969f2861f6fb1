"""A run as a person at a terminal sees it."""

import asyncio
import re
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.style import Style
from rich.text import Text

from bot.commands.dispatch import press
from bot.core.markup import spans
from bot.core.posts import Button, Post
from bot.routing.event import Event
from bot.store.runs import Run
from bot.terminal import keyboard
from bot.terminal.feed import Feed
from bot.terminal.startup import tell

TABLE_ROOM = 80
_STYLES = {"b": "bold", "i": "italic", "s": "strike", "code": "cyan", "pre": "cyan", "blockquote": "dim"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a model's words must not steer the terminal


def styled(markdown: str) -> Text:
    text = Text()
    for span in spans(markdown, TABLE_ROOM):
        style = Style.parse(" ".join(_STYLES[name] for name in span.styles) or "none")
        address = "" if span.url in (None, span.text) else f" ({span.url})"
        text.append(_CONTROL.sub("", span.text + address), style)
    return text


class Screen(Feed):
    """Prints messages, redraws drafts in place, and puts a run's questions to the keyboard."""

    def __init__(self, event: Event, *, quiet: bool) -> None:
        """A `quiet` screen writes to stderr, leaving stdout to JSON."""
        super().__init__(event)
        self._console, self._errors = Console(stderr=quiet, highlight=False), Console(stderr=True, highlight=False)
        self._live = Live(console=self._console, transient=True, auto_refresh=False, redirect_stderr=False)
        self._keys: list[Button] = []

    async def follow(self, work: asyncio.Future[None]) -> None:
        with self._live:
            await super().follow(work)
            self._live.update("")

    async def show_drafts(self, drafts: list[str]) -> None:
        if self._console.is_terminal:
            self._live.update(styled("\n\n".join(drafts)), refresh=True)

    async def answer(self, run: Run) -> None:
        assert run.pause
        keyboard.offer(self._keys)
        line = await keyboard.read_line()
        if line is None:
            tell("No answer came, so the run is cancelled.")
            await press(self.event, f"cancel:{run.id}")
        elif key := keyboard.chosen(line, self._keys):
            await press(self.event, key.action)
        elif line and run.pause.typed:
            async with self.event.commit() as tx:
                await self.event.services.admissions.answer(tx, await self.event.run(tx, run.id, steer=True), line)

    async def show(self, post: Post, saved: Path | None = None) -> None:
        self._keys = [key for row in post.buttons for key in row]
        console = self._errors if post.text.startswith("⚠️") else self._console
        parts = [styled(post.text), Text(f"Saved as {saved}" if saved else "")]
        console.print(Text("\n").join(filter(None, parts)), end="\n\n", soft_wrap=not console.is_terminal)
