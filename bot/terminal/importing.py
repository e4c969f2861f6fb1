"""`council import`: all of an archive into an empty installation, or none of it."""

import asyncio
import json
import lzma
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError
from sqlalchemy.exc import StatementError

from bot.config.settings import Settings
from bot.core.errors import Refused, UserError, problems
from bot.store import archive, migrate
from bot.terminal.manifest import FORMAT, MANIFEST, STREAM, Manifest, member_of
from bot.terminal.options import Files
from bot.terminal.startup import load, tell

_BROKEN_ZIP = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
_BROKEN_CONTENT = (ValueError, LookupError, TypeError, ArithmeticError, StatementError)


def import_(files: Files, path: Path) -> None:
    settings, _ = load(files)
    with _input(path) as source:
        with _damage_told(path, *_BROKEN_ZIP, *_BROKEN_CONTENT):
            zipped = ZipFile(source)
            manifest = _checked(zipped)
        asyncio.run(_restore(settings, zipped, manifest, path))
    tell(f"Imported {manifest.summary}. Runs that were under way go on when the bot starts.")


@contextmanager
def _input(path: Path) -> Iterator[IO[bytes]]:
    if path == STREAM:
        with tempfile.TemporaryFile() as copy:  # a zip is read from its end
            shutil.copyfileobj(sys.stdin.buffer, copy)
            yield copy
        return
    try:
        source = path.open("rb")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Name a file that council export wrote.") from None
    with source:
        yield source


@contextmanager
def _damage_told(path: Path, *signs: type[Exception]) -> Iterator[None]:
    try:
        yield
    except signs as error:
        cause = problems(error) if isinstance(error, ValidationError) else str(getattr(error, "orig", error))
        raise UserError(
            f"{path} is damaged, or is not a Council archive ({cause.partition(chr(10))[0]}). "
            "Nothing was changed. Export it again."
        ) from None


def _checked(zipped: ZipFile) -> Manifest:
    """Verify the whole archive, before the database is touched, and return its manifest."""
    if broken := zipped.testzip():
        raise ValueError(f"{broken} fails its checksum")
    said = json.loads(zipped.read(MANIFEST))
    if said["format"] > FORMAT or said["revision"] not in migrate.revisions():
        raise UserError(f"That archive is from a newer Council ({said['release']}). Upgrade this one, and try again.")
    manifest = Manifest.model_validate(said)
    if set(zipped.namelist()) != {MANIFEST, *map(member_of, manifest.tables), *manifest.files}:
        raise ValueError("its contents are not those that it lists")
    return manifest


async def _restore(settings: Settings, zipped: ZipFile, manifest: Manifest, path: Path) -> None:
    async with migrate.open_database(settings, silence=migrate.PATIENT) as db:
        with ExitStack() as undo:
            async with db.write() as tx:
                if tables := await archive.occupied(tx):
                    raise Refused(
                        f"The database {db.url.render_as_string()} already has data (in {', '.join(tables)}). "
                        "Nothing was changed. Point DATABASE_URL or COUNCIL_HOME at an empty one."
                    )
                async with archive.loading(tx, manifest.revision):
                    with _damage_told(path, *_BROKEN_CONTENT):
                        for table, dumped in manifest.tables.items():
                            with zipped.open(member_of(table)) as lines:
                                await archive.load(tx, table, dumped, lines)
                for name in manifest.files:
                    _place(zipped.read(name), settings.council_home / name, undo)
            undo.pop_all()


def _place(content: bytes, target: Path, undo: ExitStack) -> None:
    try:
        if target.exists():
            if target.read_bytes() != content:
                tell(f"Kept {target}, which differs from the archive's.")
            return
        for folder in reversed([folder for folder in target.parents if not folder.exists()]):
            folder.mkdir()
            undo.callback(folder.rmdir)
        with target.open("xb") as out:
            undo.callback(target.unlink)
            out.write(content)
    except OSError as error:
        raise UserError(f"Cannot write {target}: {error.strerror}. Nothing was changed. Check the folder.") from None
