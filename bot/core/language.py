"""The bot's own words, in the language of whoever is being spoken to.

A message is a whole English sentence with named placeholders, and is its own key in the catalogues.
"""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from string import Formatter

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "uk": "Українська", "de": "Deutsch", "es": "Español"}
CATALOGUES = Path(__file__).parents[1] / "locales"

_language = ContextVar("language", default=ENGLISH)
_NAMES = {"ukrainian": "uk", "german": "de", "spanish": "es"} | {name.lower(): code for code, name in LANGUAGES.items()}


def known(wanted: str) -> str | None:
    """The code of a supported language, from a tag such as `de-AT` or a name typed into the wizard, or None."""
    wanted = wanted.strip().lower()
    code = _NAMES.get(wanted) or re.split("[-_]", wanted)[0]
    return code if code in LANGUAGES else None


def first_known(*wanted: str) -> str:
    return next(filter(None, map(known, wanted)), ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def spoken() -> str:
    return _language.get()


def _(message: str, /, **values: object) -> str:
    """The message in the language being spoken, with its placeholders filled."""
    return _Filler().format(_catalogue(spoken()).gettext(message), **values)


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate as `_` does, in the plural form that `n` calls for. The number is the placeholder `n`."""
    return _Filler().format(_catalogue(spoken()).ngettext(one, many, n), n=n, **values)


def translated(words: str) -> str:
    """Translate a bundled persona's name or role. A user's own come back as they are."""
    return _catalogue(spoken()).gettext(words) if words else words


def N_(message: str) -> str:
    """Marks a constant for the catalogues. It goes through `_` where it is shown."""
    return message


class _Filler(Formatter):
    """Writes `{n:,}` and `{score:.1f}` with the language's own separators: to a German, 1,234 is just over one."""

    def format_field(self, value: object, format_spec: str) -> str:
        written = format(value, format_spec)
        if spoken() == ENGLISH or not format_spec.endswith((",", "f")):
            return written
        from babel.numbers import get_decimal_symbol, get_group_symbol

        return written.translate({ord(","): get_group_symbol(spoken()), ord("."): get_decimal_symbol(spoken())})


@cache
def _catalogue(language: str) -> NullTranslations:
    """Load a language's translations. They are compiled on first use, so there is no build step to forget."""
    if not (path := CATALOGUES / f"{language}.po").is_file():
        return NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with path.open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
