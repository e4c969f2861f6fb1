"""Fetching the spreadsheet behind a link that was made for people to open."""

import hashlib
import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from bot.core.language import _
from bot.files.upload import Unreadable, Upload

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_GOOGLE = re.compile(
    r"https://docs\.google\.com/spreadsheets/(?:u/\d+/)?d/(?P<published>e/)?(?P<id>[\w-]+)"
    r"(?:/(?:edit|view|preview|htmlview|pubhtml|pub)?)?(?:\?(?!.*\boutput=).*)?"
)


def download_address(link: str) -> str:
    """The address of the file behind a Google Sheets or Dropbox link. Any other link is returned as it is."""
    if sheet := _GOOGLE.fullmatch(link):
        root = "https://docs.google.com/spreadsheets/d"
        return (
            f"{root}/e/{sheet['id']}/pub?output=xlsx"
            if sheet["published"]
            else f"{root}/{sheet['id']}/export?format=xlsx"
        )
    if re.match(r"https://(www\.)?dropbox\.com/", link):
        return re.sub(r"\bdl=0\b", "dl=1", link)
    return link


async def fetch_sheet(link: str, *, private: bool) -> Upload:
    """Fetch a `download_address`. Raises `Unreadable`."""
    from bot.files.fetching import ErrorStatus, fetch

    try:
        file = await fetch(link, private=private)
    except ErrorStatus as error:
        advice = _(
            "the site answered with error {status}. Check that anyone with the link can view it.", status=error.status
        )
        raise Unreadable(advice) from None
    if file.web_page:
        raise Unreadable(_("it opens a web page or a sign-in. Share the sheet with anyone who has the link."))
    name = PurePosixPath(file.name).name
    if file.suffix not in _SUFFIXES:
        if not (suffix := _suffix_of(file.data)):
            raise Unreadable(_("it is not a CSV file or a workbook."))
        name = PurePosixPath(name).stem + suffix
    return replace(file, name=name)


def fingerprint(data: bytes) -> str:
    """Hash a file so that two downloads of one workbook match, though they were packed at different times."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = (part for part in archive.infolist() if not part.filename.startswith(("docProps/", "meta.xml")))
        data = repr(sorted((part.filename, part.CRC, part.file_size) for part in parts)).encode()
    return hashlib.sha256(data).hexdigest()


def _suffix_of(data: bytes) -> str:
    """Guess .xlsx or .csv from the content, for a server that does not say what it sends. Empty if neither."""
    if data.startswith(b"PK\3\4"):
        return ".xlsx"
    first_line = data[:4096].lstrip().partition(b"\n")[0]
    is_delimited = re.search(rb"[,;\t]", first_line) and not first_line.startswith((b"{", b"[", b"<", b"%PDF"))
    return ".csv" if is_delimited else ""
