"""Which reader a file needs. Each is imported when it is first used, with its library."""

import importlib

from bot.core.evidence import Document
from bot.core.isolation import Stopped
from bot.core.language import _
from bot.files import archives, limits
from bot.files.upload import Part, Unreadable, Upload, damaged, empty

_READERS = {
    "pdf": ".pdf",
    "word": ".docx",
    "slides": ".pptx",
    "spreadsheets": ".csv .tsv .xlsx .xlsm .xltx .xlsb .xls .ods",
    "pictures": ".png .jpg .jpeg .webp .gif .bmp .tif .tiff .avif .heic .heif",
}
_SIGNATURES = {b"%PDF-": "pdf", b"\x89PNG": "pictures", b"\xff\xd8\xff": "pictures"}
_ZIPPED = (".docx", ".pptx", ".xlsx", ".xlsm", ".xltx", ".xlsb", ".ods")
_CONVERT_TO = {
    "DOCX": ".doc .odt .rtf .pages",
    "PDF": ".ppt .odp .key",
    "XLSX": ".numbers",
    "PNG": ".psd",
    "ZIP": ".rar .7z .tar .gz .tgz",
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
    except Exception:  # parsers meet damage with errors of every kind
        raise damaged() from None
    if characters(parts) > limits.MAX_CHARACTERS:
        raise Unreadable(
            _("it has more than {limit:,} characters. Send the part that matters.", limit=limits.MAX_CHARACTERS)
        )
    return parts


def characters(parts: list[Part]) -> int:
    return sum(len(part.text) for part in parts if isinstance(part, Document))


def _check(file: Upload) -> None:
    if not file.data:
        raise empty()
    if file.web_page:
        return
    if file.suffix == ".zip":
        raise Unreadable(_("it is a zip inside a zip or a folder. Send it by itself."))
    for kind, suffixes in _CONVERT_TO.items():
        if file.suffix in suffixes.split():
            raise Unreadable(_("{suffix} files are not supported. Save it as {kind}.", suffix=file.suffix, kind=kind))
    if file.suffix in _ZIPPED:
        archives.check_office(file)


def _reader(file: Upload) -> str:
    by_content = (reader for signature, reader in _SIGNATURES.items() if file.data.startswith(signature))
    by_name = (reader for reader, suffixes in _READERS.items() if file.suffix in suffixes.split())
    return next(by_content, None) or ("web_pages" if file.web_page else next(by_name, "plain"))
