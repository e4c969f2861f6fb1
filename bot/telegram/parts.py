"""Joins the messages that make up one request: a long paste, an album, or forwards with their comment."""

import re
from collections.abc import Sequence
from datetime import timedelta

from telegram import Message

from bot.telegram.contents import is_forward, words

COMMAND = re.compile(r"\s*/([a-z0-9_]+)(?:@(\w+))?(?:[:,]?(?:\s+|$))", re.IGNORECASE)

_LONGEST = 4096
_TOGETHER = timedelta(seconds=3)  # by Telegram's dates, since a day's backlog arrives all at once
_BATCH_SECONDS, _PASTE_SECONDS = 1.2, 2


def seconds_to_wait(last: Message, lull: float) -> float:
    """How long to wait for another part. Any message may be the comment on forwards, which follow within the `lull`."""
    if _may_be_cut(last):
        return _PASTE_SECONDS
    return _BATCH_SECONDS if last.media_group_id or is_forward(last) else lull


def continues(parts: Sequence[Message], later: Message) -> bool:
    last = parts[-1]
    if later.media_group_id and later.media_group_id == last.media_group_id:
        return True
    if later.date - last.date > _TOGETHER:
        return False
    if is_forward(later) or all(map(is_forward, parts)):
        return True
    return _may_be_cut(last) and bool(later.text) and not COMMAND.match(later.text or "")


def own_words(parts: Sequence[Message]) -> str:
    own = [part for part in parts if not is_forward(part)]
    if not own:
        return ""
    if own[0].media_group_id:  # any item may carry the command
        captions = filter(None, map(words, own))
        return "\n".join(sorted(captions, key=lambda caption: not COMMAND.match(caption)))
    return "".join(words(each) + _seam(each) for each in own[:-1]) + words(own[-1])


def _may_be_cut(message: Message) -> bool:
    """Whether a message is long enough to be part of a longer paste, which clients cut anywhere past half the limit."""
    return not is_forward(message) and _units(message.text or "") > 2000


def _seam(part: Message) -> str:
    """What joins this part to the next: a newline if it was cut at white space, which Telegram trims, or else ""."""
    text = part.text or ""
    return "" if _units(text) >= _LONGEST - 1 or text[-1:].isspace() else "\n"


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
