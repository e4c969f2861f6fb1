"""Roundtable logs, as Markdown files under the home."""

import itertools
import unicodedata
from datetime import datetime
from pathlib import Path

from bot.core.text import storable

FOLDER = Path("memory", "roundtable")


def slug(topic: str) -> str:
    """Turn a topic into part of a file's name: letters and digits of any script, joined by hyphens."""
    kept = (
        c if unicodedata.category(c)[0] in "LNM" else " " for c in unicodedata.normalize("NFC", topic[:500].lower())
    )
    return "-".join("".join(kept).split())[:48].strip("-") or "question"


def write(home: Path, when: datetime, topic: str, markdown: str) -> Path:
    """Write a log under a name that no other run's has, and return its path within the home."""
    (home / FOLDER).mkdir(parents=True, exist_ok=True)
    content, stem = storable(markdown).encode(), f"{when:%Y-%m-%d-%H-%M}-{slug(topic)}"
    for number in itertools.count(1):
        path = FOLDER / (f"{stem}.md" if number == 1 else f"{stem}-{number}.md")
        try:
            with (home / path).open("xb") as file:
                file.write(content)
            break
        except FileExistsError:
            if (home / path).read_bytes() == content:  # this run wrote it, and then crashed
                break
    return path
