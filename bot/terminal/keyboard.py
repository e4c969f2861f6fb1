"""Asking at the keyboard where a chat has buttons."""

import asyncio
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future

from bot.core.posts import Button
from bot.terminal.startup import tell


def offer(keys: Sequence[Button]) -> None:
    tell("  ".join(f"[{number}] {key.label}" for number, key in enumerate(keys, 1)) or "Your answer:")


def chosen(line: str, keys: Sequence[Button]) -> Button | None:
    """The button that a typed line names by its number or label, if any. Yes and No also go by their first letter."""
    for number, key in enumerate(keys, 1):
        spellings = [str(number), key.label.lower()]
        if key.label in ("Yes", "No"):
            spellings.append(key.label[0].lower())
        if line.lower() in spellings:
            return key
    return None


async def read_line() -> str | None:
    """Read a line from standard input, or None at its end.

    It reads in a daemon thread, so that the heartbeat goes on meanwhile, and Ctrl-C need not wait for Enter.
    """
    read: Future[str] = Future()
    threading.Thread(target=lambda: read.set_result(sys.stdin.readline()), daemon=True).start()
    line = await asyncio.shield(asyncio.wrap_future(read))
    return line.strip() if line else None
