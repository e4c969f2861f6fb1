"""Text as it arrives from people and their files."""

import hashlib
import re
import unicodedata

import chardet

from bot.core.language import _

_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SHAPING = "\u200c\u200d\ufe0e\ufe0f"
_BLANK = re.compile(  # the rest of what Unicode says to draw as nothing
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0d\uffa0\ufff0-\ufff8"
    "\U000e0000-\U000e0fff]"
)


def encoding_of(data: bytes) -> str:
    found = chardet.detect(data, encoding_era=_ERAS, prefer_superset=True, max_bytes=len(data) or 1)
    return (found["encoding"] or "utf-8").lower()  # it names none for a binary file


def decode(data: bytes, encoding: str | None = None) -> str:
    """A text file's content, however it was saved, with Unix line ends."""
    return data.decode(encoding or encoding_of(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def storable(text: str) -> str:
    """Replace what Postgres and UTF-8 cannot hold: NUL and lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def visible(text: str) -> str:
    """Remove the characters that a model reads and a person cannot see.

    One joiner or variation selector stays where a script or an emoji needs it.
    """
    kept: list[str] = []
    for char in text.replace("\u2028", "\n").replace("\u2029", "\n"):
        if char in _SHAPING:
            before = kept[-1] if kept else " "
            is_keycap = char == "\ufe0f" and before in "0123456789#*"
            follows_selector = char == "\u200d" and before == "\ufe0f"
            if is_keycap or follows_selector or not (before.isascii() or before in _SHAPING):
                kept.append(char)
        elif char in "\n\t" or not (unicodedata.category(char) in ("Cc", "Cf", "Cs", "Co") or _BLANK.match(char)):
            kept.append(char)
    return "".join(kept)


def shorten(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def digest(secret: str) -> str:
    """Hash a code or a token for storing, so that a copy of the database lets nobody in."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    if not minutes:
        return _("{seconds} s", seconds=rest)
    if not rest:
        return _("{minutes} min", minutes=minutes)
    return _("{minutes} min {seconds} s", minutes=minutes, seconds=rest)
