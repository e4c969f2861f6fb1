"""Where the shipped personas and migrations are: inside the package once installed, beside it in a checkout."""

from pathlib import Path


def bundled(folder: str) -> Path:
    package = Path(__file__).parents[1]
    installed = package / "_bundled" / folder
    return installed if installed.is_dir() else package.parent / folder
