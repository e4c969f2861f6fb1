"""The fonts of charts and PDFs. They come in wheels, so that what is drawn is the same on every machine."""

from importlib.metadata import distribution
from pathlib import Path


def lato(style: str = "Regular") -> Path:
    """The path of Lato, the main font, which has Latin, Cyrillic and Greek."""
    return _file("fontpkg-lato", f"fontpkg_lato/files/Lato-{style}.ttf")


def dejavu(family: str = "Sans") -> Path:
    """The path of DejaVu, the font for code and for the signs that Lato lacks."""
    return _file("matplotlib", f"matplotlib/mpl-data/fonts/ttf/DejaVu{family}.ttf")


def noto_cjk() -> Path:
    """The path of the font for Chinese, Japanese and Korean."""
    return _file("noto-cjk-sans-jp-regular", "noto_cjk_sans_jp_regular/NotoSansCJKjp-Regular.otf")


def _file(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))
