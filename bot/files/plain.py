"""Text, Markdown, code and diffs."""

import re

from bot.core.evidence import Document
from bot.core.text import decode
from bot.files.upload import Part, Unreadable, Upload

_NOT_TEXT = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f\ufffd]")  # logs have escapes, and DOS ends a file with \x1a
_SAMPLE = 20_000


def read(file: Upload) -> list[Part]:
    text = text_of(file)
    lost = [f"{file.name} has characters that could not be read, shown as \ufffd."] if "\ufffd" in text else []
    return [Document(name=file.name, text=text), *lost]


def text_of(file: Upload) -> str:
    text = decode(file.data).rstrip("\x1a")
    if len(_NOT_TEXT.findall(text, 0, _SAMPLE)) > max(min(len(text), _SAMPLE) / 50, 1):
        raise Unreadable(
            "this kind of file is not supported. Send text, code, PDF, DOCX, PPTX, CSV, XLSX, an image or a zip."
        )
    if not text.strip():
        raise Unreadable("it is empty. Check that it was saved.")
    return text.replace("\0", "\ufffd")
