"""Unpacks zips, and checks the zips that Office files are. Nothing is ever unpacked to disk."""

import contextlib
import io
import lzma
import stat
import zipfile
import zlib
from pathlib import PurePosixPath

from bot.core.language import _
from bot.files.ignoring import GitIgnores, is_hidden
from bot.files.limits import MAX_UNPACKED_BYTES, check_limits, megabytes
from bot.files.upload import Unreadable, Upload, damaged, locked

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_OLE = b"\xd0\xcf\x11\xe0"  # how Office saves both its old formats and anything with a password
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, NotImplementedError)


def unpack(file: Upload) -> list[Upload]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            members = {f"{file.name}/{path}": member for path, member in _wanted(archive).items()}
            _check(list(members.values()))
            check_limits([(name, member.file_size) for name, member in members.items()])
            files = [Upload(name, _read(archive, member), optional=True) for name, member in members.items()]
    except _DAMAGE:
        raise damaged() from None
    if not files:
        raise Unreadable(
            _("it has no files, apart from empty, hidden and git-ignored ones. Send the files themselves.")
        )
    return files


def check_office(file: Upload) -> None:
    if file.data.startswith(_OLE):
        raise Unreadable(
            _("it has a password, or is in an old format. Save it as {suffix} without a password.", suffix=file.suffix)
        )
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            _check(archive.infolist())
    except _DAMAGE:
        raise damaged() from None


def _check(members: list[zipfile.ZipInfo]) -> None:
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise locked()
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED_BYTES:
        raise Unreadable(
            _(
                "it unpacks to {size}, and the limit is {limit}. Send the part that matters.",
                size=megabytes(size),
                limit=megabytes(MAX_UNPACKED_BYTES),
            )
        )


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size)  # `archive.read` would inflate more than a false size admits


def _wanted(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    members = {
        _path(member): member
        for member in archive.infolist()
        if member.file_size and not stat.S_ISLNK(member.external_attr >> 16)
    }
    rules = {path.parent: member for path, member in members.items() if path.name == ".gitignore"}
    _check(list(rules.values()))
    ignores = GitIgnores()
    for folder, member in rules.items():
        ignores.add(folder, _read(archive, member))
    return {
        path: member
        for path, member in sorted(members.items())
        if not any(map(is_hidden, path.parts))
        and not ignores.match(path)
        and not any(ignores.match(folder, is_folder=True) for folder in path.parents)
    }


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:  # macOS writes UTF-8 without saying so
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/").lstrip("/"))
