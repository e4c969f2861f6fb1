"""Files named on the command line. Nothing that a chat says may reach this module."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from bot.core.errors import UserError
from bot.files.ignoring import GitIgnores, is_hidden
from bot.files.limits import MAX_FILES, check_limits
from bot.files.upload import Upload


def collect(paths: Sequence[Path]) -> list[Upload]:
    """Read the files at these paths.

    A file that is named is always taken. A folder gives its files, without hidden or ignored ones or links.
    """
    try:
        files: dict[Path, Path] = {}
        for path in paths:
            for file in _files(path):
                files.setdefault(file.resolve(), file)
        check_limits([(_name(file), file.stat().st_size) for file in files.values()])
        return [Upload(_name(file), file.read_bytes(), optional=file not in paths) for file in files.values()]
    except OSError as error:
        raise UserError(f"{error.filename} cannot be read: {error.strerror}. Check the path.") from None


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is neither a file nor a folder. Save its content as a file.")
    root = path.resolve(strict=True)
    found = itertools.islice(_walk(root, _inherited(root)), MAX_FILES + 1)  # enough to refuse a huge tree at once
    if files := [path / file.relative_to(root) for file in found]:
        return files
    raise UserError(f"{path} has no files, apart from empty, hidden and git-ignored ones. Name a file to read it.")


def _inherited(folder: Path) -> GitIgnores:
    """The git-ignore rules from above `folder`, up to the root of its repository."""
    ignores = GitIgnores()
    root = next((each for each in [folder, *folder.parents] if (each / ".git").exists()), None)
    if root:
        for parent in folder.parents:
            if parent.is_relative_to(root):
                _learn(parent, ignores)
    return ignores


def _walk(folder: Path, ignores: GitIgnores) -> Iterator[Path]:
    _learn(folder, ignores)
    for path in sorted(folder.iterdir()):
        if is_hidden(path.name) or path.is_symlink() or ignores.match(path, is_folder=path.is_dir()):
            continue
        if path.is_dir():
            yield from _walk(path, ignores)
        elif path.is_file() and path.stat().st_size:
            yield path


def _learn(folder: Path, ignores: GitIgnores) -> None:
    files = [folder / ".git/info/exclude", folder / ".gitignore"]
    if rules := [file.read_bytes() for file in files if file.is_file() and not file.is_symlink()]:
        ignores.add(folder, b"\n".join(rules))


def _name(file: Path) -> str:
    return os.fsencode(file.as_posix()).decode(errors="replace")
