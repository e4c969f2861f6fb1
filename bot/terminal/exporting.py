"""`council export`: the database and the home's files, as one zip."""

import asyncio
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from bot import __version__
from bot.config.settings import Settings
from bot.core.errors import UserError
from bot.store import archive, migrate
from bot.terminal.manifest import FOLDERS, FORMAT, MANIFEST, STREAM, Manifest, member_of
from bot.terminal.options import Files
from bot.terminal.startup import load, tell


def export(files: Files, path: Path | None) -> None:
    settings, _ = load(files)
    if not path or path.is_dir():
        path = (path or Path()) / f"council-{datetime.now(settings.council_timezone):%Y-%m-%d-%H%M%S}.zip"
    try:
        with _output(path) as out, ZipFile(out, "w", ZIP_DEFLATED, strict_timestamps=False) as zipped:
            manifest = asyncio.run(_write(settings, zipped))
    except OSError as error:
        raise UserError(f"Nothing was exported to {path}: {error.strerror}. Check the paths and the disk.") from None
    tell(f"Exported {manifest.summary} to {'standard output' if path == STREAM else path}")
    tell("It holds everything that people asked. It does not hold .env or config.json: copy those yourself.")


@contextmanager
def _output(path: Path) -> Iterator[IO[bytes]]:
    """Open the archive for writing. A file is readable by its owner only, and gets its name only once it is whole."""
    if path == STREAM:
        if sys.stdout.isatty():
            raise UserError("An archive is not for the screen. Redirect it to a file, or name one.")
        yield sys.stdout.buffer
        return
    if path.exists():
        raise UserError(f"{path} exists, and an export overwrites nothing. Choose another name.")
    descriptor, partial = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as out:
            yield out
            out.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


async def _write(settings: Settings, zipped: ZipFile) -> Manifest:
    tables = {}
    async with migrate.open_database(settings) as db, archive.snapshot(db) as tx:
        revision = await migrate.revision_of(tx)
        for table in archive.stored_tables():
            with zipped.open(member_of(table.name), "w", force_zip64=True) as out:
                tables[table.name] = await archive.dump(tx, table, out)
    names = list(_home_files(settings.council_home))
    for name in names:
        zipped.write(settings.council_home / name, name)
    manifest = Manifest(format=FORMAT, release=__version__, revision=revision, tables=tables, files=names)
    zipped.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _home_files(home: Path) -> Iterator[str]:
    """The names of the home's files to export. Hidden files and links are left out: either could be somebody's keys."""
    for path in sorted(path for folder in FOLDERS for path in (home / folder).rglob("*")):
        name = path.relative_to(home)
        if path.is_symlink():
            tell(f"Left out {path}, which is a link.")
        elif path.is_file() and not any(part.startswith(".") for part in name.parts):
            yield name.as_posix()
