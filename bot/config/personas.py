"""Personas: Markdown files with front matter, in `personas/<format>/<id>.md`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BeforeValidator, Field, ValidationError

from bot.config.file import Strict
from bot.core.errors import SettingsError, problems
from bot.core.evidence import Frozen
from bot.core.language import translated
from bot.core.text import decode

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)(.*)", re.DOTALL)
_EXAMPLE = "Begin the file with a line of ---, then name: and role: lines, another ---, and the persona's brief."


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [word.strip() for word in value.split(",") if word.strip()]
    return value or ()


Words = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Seat(Frozen):
    """Who answers in a turn: a persona on a model."""

    id: str
    name: str
    role: str
    brief: str
    model: str  # provider/model
    tools: tuple[str, ...] = ()  # names, or patterns such as `stripe__*`
    emoji: str = ""

    @property
    def title(self) -> str:
        return f"{self.emoji} {self.name}".strip()

    def without_tools(self) -> "Seat":
        return self.model_copy(update={"tools": ()})


class FrontMatter(Strict):
    """What a persona's file may say between its two lines of dashes."""

    name: str = Field(min_length=1, max_length=60)
    role: str = Field(min_length=1, max_length=120)
    emoji: str = ""
    tools: Words = ()
    model: str | None = None
    order: int | None = None  # its place when nobody is named; without one it sits only when asked for
    aliases: Words = ()
    keywords: Words = ()  # words in a document that call for this lens


class Persona(FrontMatter):
    """An adviser as its file describes it, not yet given a model."""

    id: str
    brief: str
    path: Path

    def on(self, model: str) -> Seat:
        """Seat the persona on a model, under its translated name, so that seats use the names that the chat sees."""
        same = self.model_dump(include={"id", "role", "brief", "tools", "emoji"})
        return Seat(model=model, name=translated(self.name), **same)


Personas = dict[str, dict[str, Persona]]  # by format, then by id


def load_personas(folders: Iterable[Path]) -> Personas:
    """Read the personas in these folders. A later folder adds to and overrides an earlier one."""
    personas: Personas = {}
    for folder in folders:
        for path in sorted(folder.glob("*/*")):
            if path.suffix.lower() == ".md" and not path.name.startswith("."):
                persona = _read(path)
                seats = personas.setdefault(path.parent.name.lower(), {})
                if persona.id in seats and "order" not in persona.model_fields_set:
                    persona = persona.model_copy(update={"order": seats[persona.id].order})
                seats[persona.id] = persona
    return personas


def in_order(personas: Iterable[Persona]) -> list[Persona]:
    """The personas that sit by default, sorted by their `order`."""
    return sorted((each for each in personas if each.order is not None), key=lambda each: each.order or 0)


def _read(path: Path) -> Persona:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,31}", path.stem.lower()):
        raise SettingsError(f"{path}: the file's name is the persona's id. Use up to 32 of a-z, 0-9, - and _.")
    try:
        parts = _FRONT_MATTER.fullmatch(decode(path.read_bytes()))
        if not parts or not parts[2].strip():
            raise SettingsError(f"{path}: {'the brief' if parts else 'the front matter'} is missing. {_EXAMPLE}")
        front = FrontMatter.model_validate(yaml.safe_load(parts[1]))
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 2}" if mark else ""
        cause = getattr(error, "problem", "unreadable front matter")
        raise SettingsError(f"{path}{line}: {cause}. Put quotes round a value that has : or * in it.") from None
    except ValidationError as error:
        raise SettingsError(f"{path}: {problems(error)}. {_EXAMPLE}") from None
    brief = "\n".join(line.rstrip() for line in parts[2].strip().split("\n"))
    return Persona(id=path.stem.lower(), brief=brief, path=path, **front.model_dump(exclude_unset=True))
