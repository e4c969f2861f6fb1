"""The terminal's counterpart of the Telegram sender."""

import asyncio
import re
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.style import Style
from rich.text import Text

from bot.core.markup import spans
from bot.core.posts import File, Place, Post
from bot.routing.event import Services
from bot.store import outbox
from bot.store.outbox import Posted

_STYLES = {"b": "bold", "i": "italic", "s": "strike", "code": "cyan", "pre": "cyan", "blockquote": "dim"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a model's words must not steer the terminal


def styled(markdown: str) -> Text:
    text = Text()
    for span in spans(markdown):
        style = Style.parse(" ".join(_STYLES[name] for name in span.styles) or "none")
        text.append(
            _CONTROL.sub("", span.text + (f" ({span.url})" if span.url not in (None, span.text) else "")), style
        )
    return text


class Screen:
    def __init__(self, services: Services, place: Place, *, quiet: bool) -> None:
        """A `quiet` screen writes to stderr, leaving stdout to JSON."""
        self._services, self._place = services, place
        self._console, self._errors = Console(stderr=quiet, highlight=False), Console(stderr=True, highlight=False)
        self._posted = asyncio.Event()
        self._drafts: dict[int, str] = {}
        self.last: Post | None = None
        self.files: list[Path] = []
        services.db.listen(Posted, lambda _: self._posted.set())

    async def follow(self, work: asyncio.Future[None]) -> None:
        """Show messages as they are finished, and drafts as they are written, until the work is done."""
        work.add_done_callback(lambda _: self._posted.set())
        with Live(console=self._console, transient=True, auto_refresh=False, redirect_stderr=False) as live:
            while not work.done():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._posted.wait(), 0.1)
                if self._posted.is_set():
                    self._posted.clear()
                    await self.catch_up()
                previews = self._services.previews.of(self._place.chat)
                drafts = (previews[key]() if key in previews else text for key, text in self._drafts.items())
                live.update(styled("\n\n".join(drafts)) if self._console.is_terminal else "", refresh=True)
            live.update("")
        await self.catch_up()

    async def catch_up(self) -> None:
        self._drafts = {}
        for entry in await self._services.db.look(outbox.pending_in, self._place):
            if entry.post and (entry.post.draft or self._drafts):  # what follows a draft keeps its place
                self._drafts[entry.id] = entry.post.text
                continue
            if entry.post:
                self._print(entry.post)
            await self._services.db.transact(outbox.delivered, entry)

    def _print(self, post: Post) -> None:
        if self.last and self.last.buttons and post.text.startswith(self.last.text):
            return  # the question again, without its buttons
        self.last = post
        console = self._errors if post.text.startswith("⚠️") else self._console
        text = styled(post.text) + (f"\nSaved as {self._save(post.file)}" if post.file else "")
        console.print(text, end="\n\n", soft_wrap=not console.is_terminal)

    def _save(self, file: File) -> Path:
        path = self._services.settings.council_home / "reports" / Path(file.name).name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(file.data)
        self.files.append(path)
        return path
