"""`--annotate`: a review's summary, appended to the Markdown files that it examined."""

import codecs
import os
from collections.abc import Sequence
from pathlib import Path

from bot.core.errors import UserError
from bot.core.text import encoding_of


def targets(paths: Sequence[Path]) -> list[Path]:
    """The Markdown files to annotate: only those that were named, never all those of a folder.

    Raises UserError if there is none or one is read-only, so call it before anything is spent.
    """
    named = dict.fromkeys(path.resolve() for path in paths if path.suffix.lower() in (".md", ".markdown"))
    if not (files := [path for path in named if path.is_file()]):
        raise UserError("--annotate needs a Markdown file to append to, as in: council review plan.md --annotate")
    if locked := next((path for path in files if not os.access(path, os.W_OK)), None):
        raise UserError(f"{locked} is read-only. Make it writable, or leave out --annotate.")
    return files


def annotate(path: Path, summary: str, report: Path | None) -> None:
    """Append the summary and a link to the report, in the file's own encoding and line ends."""
    link = f"\n\nFull report: [{report.stem}]({report.resolve().as_uri()})" if report else ""
    note = f"\n\n---\n\n## Council review\n\n{summary}{link}\n"
    try:
        before = path.read_bytes()
        encoding = _unmarked(before)
        if "\r\n" in before.decode(encoding, "replace"):
            note = note.replace("\n", "\r\n")
        with path.open("ab") as file:
            file.write(note.encode(encoding, "xmlcharrefreplace"))
    except OSError as error:
        raise UserError(f"The review is done, but {path} could not be annotated: {error.strerror}.") from None


def _unmarked(data: bytes) -> str:
    """The data's encoding, under the name that writes no second byte-order mark."""
    encoding = "utf-8" if data.isascii() and b"\0" not in data else encoding_of(data)  # ASCII is both
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'le' if data.startswith(codecs.BOM_UTF16_LE) else 'be'}"
    return encoding.removesuffix("-sig")
