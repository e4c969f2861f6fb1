"""Previews of answers that are still being written. They live in memory only, and a newer replaces an older."""

from collections import defaultdict
from collections.abc import Callable


class Previews:
    """The latest words of each draft, by chat."""

    def __init__(self) -> None:
        self.listener: Callable[[int], object] = lambda chat_id: None
        self._texts: defaultdict[int, dict[int, Callable[[], str]]] = defaultdict(dict)

    def of(self, chat_id: int) -> dict[int, Callable[[], str]]:
        """A chat's previews by outbox id. Each is a function that gives the Markdown, since most are never read."""
        return self._texts.get(chat_id, {})

    def set(self, chat_id: int, entry_id: int, text: Callable[[], str]) -> None:
        self._texts[chat_id][entry_id] = text
        self.listener(chat_id)

    def clear(self, chat_id: int, entry_id: int) -> None:
        self._texts[chat_id].pop(entry_id, None)
        if not self._texts[chat_id]:
            del self._texts[chat_id]
