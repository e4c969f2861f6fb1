"""Errors that a person reads. Each message is plain text that names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError

from bot.core.language import N_, _

# What a chat can be told is unknown. Any other kind is a flag's name, or is for the operator.
_UNKNOWN = {
    "command": N_("Unknown command “{word}”."),
    "lens": N_("Unknown lens “{word}”."),
    "model": N_("Unknown model “{word}”."),
    "provider": N_("Unknown provider “{word}”."),
}


class UserError(Exception):
    """Bad input. Nothing was spent."""


class SettingsError(UserError):
    """A setting, config file or persona file that the operator must mend."""


class Refused(UserError):
    """A request that was turned down or could not go on, as when a gate refuses it."""


class Declined(UserError):
    """An action that is not this person's to take, or comes too late. After a press, only the presser is told."""


def ungrouped(error: BaseException) -> BaseException:
    """The first error inside an exception group, or the error itself if it is not a group."""
    return ungrouped(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    return next(iter(get_close_matches(word.lower(), list(known), 1, cutoff)), None)


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """Say that `word` is no known `what`, with the likely one and all the valid ones."""
    known = list(known)
    sentences = [_(_UNKNOWN.get(what, N_("Unknown {what} “{word}”.")), what=what, word=word)]
    if match := nearest(word, known):
        sentences.append(_("Did you mean {match}?", match=match))
    sentences.append(_("Choose from: {choices}.", choices=", ".join(known)))
    return " ".join(sentences)


def problems(error: ValidationError) -> str:
    """Pydantic's complaints in one line, without the values, which may be secrets."""
    found = []
    for each in error.errors():
        where, what = ".".join(map(str, each["loc"])), each["msg"].removeprefix("Value error, ")
        found.append(f"{where}: {what}" if where else what)
    return "; ".join(found)
