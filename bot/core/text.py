"""Text as it arrives from people and their files."""

import hashlib
import re

import chardet

from bot.core.language import _

_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def encoding_of(data: bytes) -> str:
    found = chardet.detect(data, encoding_era=_ERAS, prefer_superset=True, max_bytes=len(data) or 1)
    return (found["encoding"] or "utf-8").lower()  # it names none for a binary file


def decode(data: bytes, encoding: str | None = None) -> str:
    """A text file's content, however it was saved, with Unix line ends."""
    return data.decode(encoding or encoding_of(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def storable(text: str) -> str:
    """Replace what Postgres and UTF-8 cannot hold: NUL and lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def shorten(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def digest(secret: str) -> str:
    """What is stored in place of a code or a token, so that a copy of the database lets nobody in."""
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
