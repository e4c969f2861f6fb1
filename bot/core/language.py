"""The bot's own words, in the language of whoever is being spoken to.

A message is a whole English sentence with named placeholders, and is its own key in the catalogues.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

ENGLISH = "en"
CATALOGUES = Path(__file__).parents[1] / "locales"

_language = ContextVar("language", default=ENGLISH)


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
    return _catalogue(spoken()).gettext(message).format(**values)


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """As `_`, in the form that the number calls for. The number is the placeholder `n`."""
    return _catalogue(spoken()).ngettext(one, many, n).format(n=n, **values)


def N_(message: str) -> str:
    """Marks a constant for the catalogues. It goes through `_` where it is shown."""
    return message


@cache
def _catalogue(language: str) -> NullTranslations:
    """Compiled on first use, so that there is no build step to forget."""
    if not (path := CATALOGUES / f"{language}.po").is_file():
        return NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with path.open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
