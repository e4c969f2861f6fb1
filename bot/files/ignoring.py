"""What is left out of a folder or a zip: dotfiles, and whatever git would ignore."""

import re
from pathlib import PurePath

from pathspec import GitIgnoreSpec

from bot.core.text import decode

_CLUTTER = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER  # "~$" is Office's lock file


class GitIgnores:
    """The `.gitignore` files of a tree."""

    def __init__(self) -> None:
        self._specs: dict[PurePath, GitIgnoreSpec] = {}

    def add(self, folder: PurePath, content: bytes) -> None:
        self._specs[folder] = GitIgnoreSpec.from_lines(filter(_is_valid, decode(content).splitlines()))

    def match(self, path: PurePath, *, is_folder: bool = False) -> bool:
        for folder in path.parents:  # the nearest file that has an opinion decides
            if (spec := self._specs.get(folder)) is not None:
                verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
                if verdict is not None:
                    return verdict
        return False


def _is_valid(pattern: str) -> bool:
    """Whether pathspec accepts a pattern. It raises on a malformed one, which git passes over."""
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True
