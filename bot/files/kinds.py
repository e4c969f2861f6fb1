"""Which reader a file needs. Each is imported when it is first used, with its library."""

import importlib

from bot.core.evidence import Document
from bot.core.isolation import Stopped
from bot.files import archives, limits
from bot.files.upload import Part, Unreadable, Upload

_READERS = {
    "pdf": ".pdf",
    "word": ".docx",
    "slides": ".pptx",
    "spreadsheets": ".csv .tsv .xlsx .xlsm",
    "pictures": ".png .jpg .jpeg .webp .gif .bmp .tif .tiff .avif",
}
_SIGNATURES = {b"%PDF-": "pdf", b"\x89PNG": "pictures", b"\xff\xd8\xff": "pictures"}
_OFFICE = (".docx", ".pptx", ".xlsx", ".xlsm")
_CONVERT_TO = {
    "DOCX or PDF": ".doc .odt .rtf .pages",
    "PPTX or PDF": ".ppt .odp .key",
    "XLSX or CSV": ".xls .xlsb .ods .numbers",
    "JPEG or PNG": ".heic .heif .psd",
    "a zip": ".rar .7z .tar .gz .tgz",
}


def is_plain(file: Upload) -> bool:
    return _reader(file) == "plain" and file.suffix != ".zip"


def read(file: Upload) -> list[Part]:
    _check(file)
    reader = importlib.import_module(f"{__package__}.{_reader(file)}")
    try:
        parts: list[Part] = reader.read(file)
    except (Unreadable, Stopped, MemoryError):
        raise
    except Exception as error:  # parsers meet damage with errors of every kind
        raise Unreadable(
            f"it is damaged, or is not the kind of file that its name says ({type(error).__name__}). Export it again."
        ) from None
    if sum(len(part.text) for part in parts if isinstance(part, Document)) > limits.MAX_CHARACTERS:
        raise Unreadable(f"it has more than {limits.MAX_CHARACTERS:,} characters. Send the part that matters.")
    return parts


def _check(file: Upload) -> None:
    if not file.data:
        raise Unreadable("it is empty. Check that it was saved.")
    if file.suffix == ".zip":
        raise Unreadable("it is a zip inside a zip or a folder. Send it by itself.")
    for kind, suffixes in _CONVERT_TO.items():
        if file.suffix in suffixes.split():
            raise Unreadable(f"{file.suffix} files are not supported. Save it as {kind}.")
    if file.suffix in _OFFICE:
        archives.check_office(file)


def _reader(file: Upload) -> str:
    by_content = (reader for signature, reader in _SIGNATURES.items() if file.data.startswith(signature))
    by_name = (reader for reader, suffixes in _READERS.items() if file.suffix in suffixes.split())
    return next(by_content, None) or next(by_name, "plain")
