"""Parses flags as phones type them: before or after the question, with any dash, quote or letter case."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from bot.core.errors import UserError, nearest, unknown
from bot.core.language import _
from bot.core.posts import literal

_QUOTED = r"\"[^\"]*\"|[“„”][^“”\"]*[“”\"]|«[^»]*»"
_VALUE = rf"(?:{_QUOTED}|'[^']*'|[‘’][^‘’]*’)(?!\S)|(?![—–]|--)\S+(?:(?<=,)[ \t]+(?![—–]|--)\S+)*"
_NAME = re.compile(r"(?:--|[—–]-?)([a-z][a-z0-9_-]*)(?=[\s=]|$)", re.IGNORECASE)
_ARGUMENT = re.compile(rf"(?:\s*=\s*|\s+)({_VALUE})")
_SWITCH = re.compile(r"=(\S*)")
_WORD = re.compile(r"(@?)([\w-]+),?(?=\s|$)")
_YES, _NO = {"true", "yes", "on", "1"}, {"false", "no", "off", "0"}


@dataclass(frozen=True)
class Flag:
    """An option that a command takes."""

    name: str
    about: str
    value: str | None = None  # what to call its value; a switch has none
    choices: Sequence[str] = ()

    @property
    def usage(self) -> str:
        value = "|".join(self.choices) if 0 < len(self.choices) < 6 else self.value
        return f"--{self.name}={value}" if value else f"--{self.name}"

    def accept(self, value: str | None) -> str:
        """Validate a value and return it in its proper form. A switch that is off gives an empty string."""
        if not self.value:
            if value is not None and value.lower() not in _YES | _NO:
                raise UserError(_("--{flag} takes no value. Write it alone.", flag=self.name))
            return "" if value and value.lower() in _NO else "yes"
        if not value or not value.strip():
            examples = ", ".join(self.choices) or self.usage
            raise UserError(_("--{flag} needs a value: {examples}.", flag=self.name, examples=examples))
        if self.choices and value.lower() not in self.choices:
            raise UserError(unknown(f"--{self.name}", value, self.choices))
        return value.lower() if self.choices else value.strip()


@dataclass
class Parsed:
    """A command's text, taken apart."""

    question: str = ""
    flags: dict[str, str] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)


def parse(text: str, flags: Sequence[Flag], names: Collection[str] = ()) -> Parsed:
    """Split a command's text into its question, its flags and the leading `names` that it addresses.

    Leading words count as `names` only when they carry @ or the rest is quoted.
    """
    known = {flag.name: flag for flag in flags}
    for bare_names in (True, False):
        parsed = Parsed()
        rest, took_bare = _take_leading(text.strip(), known, names, bare_names, parsed)
        rest = _take_trailing(rest, known, parsed)
        quoted = re.fullmatch(r"[\"“„”«](.*)[\"“”»]", rest, re.DOTALL) if took_bare else re.fullmatch(_QUOTED, rest)
        parsed.question = rest[1:-1].strip() if quoted else rest
        if quoted or not took_bare:
            break
    return parsed


def parse_arguments(arguments: Sequence[str], flags: Sequence[Flag]) -> tuple[list[str], list[tuple[str, str]]]:
    """Sort arguments that a shell has split into the plain words, and each flag with its value."""
    known, words, given = {flag.name: flag for flag in flags}, [], []
    remaining = list(arguments)
    while remaining:
        argument = remaining.pop(0)
        match = _NAME.match(argument)
        if not match or argument[match.end() :][:1].isspace():
            words.append(argument)
            continue
        flag = known.get(_canonical(match[1])) or _reject(match[1], known)
        equals, value = argument.partition("=")[1:]
        following = remaining.pop(0) if flag.value and not equals and remaining else None
        given.append((flag.name, flag.accept(value if equals else following)))
    return words, given


def _take_leading(
    text: str, known: dict[str, Flag], names: Collection[str], bare_names: bool, parsed: Parsed
) -> tuple[str, bool]:
    took_bare = False
    while text:
        if match := _NAME.match(text):
            if _canonical(match[1]) not in known and not _meant_as_flag(match, known, apart=True):
                break
            flag = known.get(_canonical(match[1])) or _reject(match[1], known)
            value, end = _value_at(text, match.end(), flag)
            parsed.flags[flag.name] = flag.accept(value)
        elif (word := _WORD.match(text)) and word[2].lower() in names and (word[1] or bare_names):
            parsed.names.append(word[2].lower())
            took_bare, end = took_bare or not word[1], word.end()
        else:
            break
        text = text[end:].lstrip()
    return text, took_bare


def _take_trailing(text: str, known: dict[str, Flag], parsed: Parsed) -> str:
    """Move the flags that end the text into `parsed`, and return the rest. Nothing in a quoted question is a flag."""
    quoted = re.match(_QUOTED, text)
    for dash in re.compile(r"(?<=\s)(?:--|[—–])").finditer(text, quoted.end() if quoted else 0):
        if (found := _only_flags(text, dash.start(), known)) is not None:
            for name, value in found:
                flag = known.get(_canonical(name)) or _reject(name, known)
                parsed.flags[flag.name] = flag.accept(value)
            return text[: dash.start()].rstrip()
    return text


def _only_flags(text: str, at: int, known: dict[str, Flag]) -> list[tuple[str, str | None]] | None:
    found: list[tuple[str, str | None]] = []
    while at < len(text):
        if not (match := _NAME.match(text, at)):
            return None
        flag = known.get(_canonical(match[1]))
        if not flag and not _meant_as_flag(match, known, apart=bool(found) or text[:at].rstrip()[-1:] in '?!."”»'):
            return None
        likely = flag or known.get(nearest(match[1], known, 0.8) or "") or Flag("", "")
        value, at = _value_at(text, match.end(), likely)
        found.append((match[1], value))
        at = len(text) - len(text[at:].lstrip())
    return found


def _meant_as_flag(match: re.Match[str], known: dict[str, Flag], *, apart: bool) -> bool:
    """Whether an unknown option was meant as a flag: it is a near miss, or stands `apart` from any sentence.

    `pip install --upgrade` and `—Bob` are prose.
    """
    return bool(nearest(match[1], known, 0.8)) or (apart and (match[0].startswith("--") or match[1].islower()))


def _value_at(text: str, at: int, flag: Flag) -> tuple[str | None, int]:
    if not (match := (_ARGUMENT if flag.value else _SWITCH).match(text, at) or _SWITCH.match(text, at)):
        return None, at
    quoted = len(match[1]) > 1 and match[1][0] in "\"“„”«'‘’" and match[1][-1] in "\"“”»'’"
    return match[1][1:-1] if quoted else match[1], match.end()


def _canonical(name: str) -> str:
    return name.lower().replace("_", "-")


def _reject(name: str, known: dict[str, Flag]) -> NoReturn:
    if guess := nearest(name, known):
        hint = _("Unknown flag “--{name}”. Did you mean --{guess}?", name=name, guess=guess)
    else:
        flags = ", ".join(f"--{each}" for each in known)
        hint = _("Unknown flag “--{name}”. Choose from: {flags}.", name=name, flags=flags)
    remedy = _("If it is part of the question, put the question in quotes.")
    raise UserError(f"{hint} {remedy}")


def flag_list(flags: Sequence[Flag]) -> str:
    return "\n".join(f"- `{flag.usage}` {literal(_(flag.about))}" for flag in flags)
