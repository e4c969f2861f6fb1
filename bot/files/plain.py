"""Text, Markdown, code and diffs."""

import re

from bot.core.evidence import Document
from bot.core.language import _, ngettext
from bot.core.text import decode, encoding_of
from bot.files.upload import Part, Summary, Unreadable, Upload, empty

_NOT_TEXT = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f\ufffd]")  # logs have escapes, and DOS ends a file with \x1a
_SAMPLE = 20_000


def read(file: Upload) -> list[Part]:
    text, doubts = decoded(file)
    lines = text.rstrip("\n").count("\n") + 1
    summary = ngettext("Read {name}: {n} line.", "Read {name}: {n} lines.", lines, name=file.name)
    return [Document(name=file.name, text=text), Summary(summary), *doubts]


def decoded(file: Upload) -> tuple[str, list[str]]:
    """The text, and what the receipt must say of its characters."""
    encoding = encoding_of(file.data)
    text = decode(file.data, encoding).rstrip("\x1a")
    sample = text[:_SAMPLE]
    if len(_NOT_TEXT.findall(sample)) > max(len(sample) / 50, 1):
        raise Unreadable(
            _("this kind of file is not supported. Send text, code, PDF, DOCX, PPTX, CSV, XLSX, an image or a zip.")
        )
    if not text.strip():
        raise empty()
    text, doubts = text.replace("\0", "\ufffd"), []
    if not encoding.startswith("utf") and not text.isascii():
        doubts.append(
            _(
                "{name} is not Unicode, and was read as {encoding}. If letters look wrong, save it as UTF-8.",
                name=file.name,
                encoding=encoding,
            )
        )
    if "\ufffd" in text:
        doubts.append(_("{name} has characters that could not be read, shown as \ufffd.", name=file.name))
    return text, doubts
