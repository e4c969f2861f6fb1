"""`config.json`: defaults, aliases, prices, providers and MCP servers."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from bot.config.settings import Url
from bot.core.errors import SettingsError, problems, unknown
from bot.core.text import decode

Tidy = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Rate = Annotated[Decimal, Field(ge=0)]
Budget = Literal["low", "medium", "high"]
Preset = Literal["cheap", "balanced", "premium", "diverse", "single"]


class Strict(BaseModel):
    """Written by hand, so an unknown key is a slip."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values if isinstance(values, dict) else ():
            if key not in known:
                raise ValueError(unknown("key", str(key), known).removesuffix("."))
        return values


class Defaults(Strict):
    """How the formats behave, unless a chat or a flag says otherwise."""

    scholar_model: str | None = None
    engineer_model: str | None = None
    muse_model: str | None = None
    round2: Annotated[bool | Literal["ask"], Tidy] = True
    language: str = "auto"
    log_sessions: Annotated[bool, Tidy] = False
    max_budget: Annotated[Budget | None, Tidy] = None
    parallel: Annotated[bool, Tidy] = False
    brief: Annotated[bool, Tidy] = False
    ask_first: Annotated[bool, Tidy] = False


class Presets(Strict):
    """Which set of models the roundtable gets."""

    default_preset: Annotated[Preset, Tidy] = "balanced"


class PriceEntry(Strict):
    """Dollars per million tokens."""

    input: Rate
    output: Rate
    cache_read: Rate | None = None
    cache_write: Rate | None = None


class ProviderEntry(Strict):
    """A server that speaks Chat Completions."""

    base_url: Url
    api_key_env: str | None = None
    free: Annotated[bool, Tidy] = False
    vision: Annotated[bool, Tidy] = False


class McpServer(Strict):
    """An MCP server: a command to start, or an address."""

    type: str | None = None  # other clients write it; the keys below already tell
    command: str | None = None
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: Url | None = None
    headers: dict[str, str] = {}
    read_only: list[str] = []
    timeout: float = Field(20, gt=0)

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self


class Config(Strict):
    """The whole file."""

    defaults: Defaults = Defaults()
    presets: Presets = Presets()
    aliases: dict[Annotated[str, Tidy], str] = {}
    prices: dict[str, PriceEntry] = {}
    providers: dict[Annotated[str, Tidy], ProviderEntry] = {}
    mcp_servers: dict[str, McpServer] = Field({}, alias="mcpServers")

    def defaults_for(self, chosen: Mapping[str, Any]) -> Defaults:
        """The defaults in force in a chat, with its `chosen` settings laid over the file's."""
        return self.defaults.model_copy(update=chosen.get("defaults", {}))

    @classmethod
    def load(cls, path: Path, *, required: bool = False) -> Self:
        try:
            text = decode(path.read_bytes())
        except OSError as error:
            if isinstance(error, FileNotFoundError) and not required:
                return cls()
            raise SettingsError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        try:
            values = json.loads(_as_json(text) or "{}", parse_float=Decimal, object_pairs_hook=_no_repeats)
            return cls.model_validate(values)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise SettingsError(f"{path}, {where}: {_slip(error)}. Compare it with config.example.json.") from None
        except ValueError as error:
            cause = problems(error) if isinstance(error, ValidationError) else error
            raise SettingsError(f"{path}: {cause}. Compare it with config.example.json.") from None


def _slip(error: json.JSONDecodeError) -> str:
    """Describe the likely typing mistake behind a JSON error, since the parser says only what it expected."""
    before, found = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 1]
    if (before == "," and found in ("}", "]")) or "trailing comma" in error.msg:  # as Python 3.13 puts it
        return "remove the comma before the closing bracket"
    if found in ("/", "#", "`"):
        return "JSON has no comments or code fences, so remove this one"
    if found in ("'", "“", "”", "„"):
        return 'JSON takes only straight double quotes (")'
    return error.msg


def _as_json(text: str) -> str:
    """Turn Python's True, False and None into JSON's spellings, outside strings."""
    words = {"True": "true", "False": "false", "None": "null"}
    return re.sub(r'"(?:\\.|[^"\\\n])*"|\b(?:True|False|None)\b', lambda m: words.get(m[0], m[0]), text).rstrip()


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise ValueError(f"the key “{repeated}” stands twice, so one would be ignored")
    return dict(pairs)
