"""Expands `${NAME}` in an MCP server's entry, and redacts the values from its errors."""

import re
from typing import Any

from bot.config.file import McpServer
from bot.config.settings import Settings
from bot.core.errors import SettingsError

_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")


def expanded(entry: McpServer, settings: Settings) -> McpServer:
    def value_of(match: re.Match[str]) -> str:
        value = settings.variable(match[1]) or match[2]
        if value is None:
            raise SettingsError(f"{match[1]} is not set. Add it to {settings.env_file} and restart.")
        return value

    def expand(value: Any) -> Any:
        match value:
            case str():
                return _VARIABLE.sub(value_of, value)
            case list():
                return [expand(item) for item in value]
            case dict():
                return {key: expand(item) for key, item in value.items()}
        return value

    return entry.model_copy(update=expand(entry.model_dump()))


def redacted(text: str, entry: McpServer, settings: Settings) -> str:
    """Hide secrets in a text, with the values of the entry's variables: whatever its name, one may hold a password."""
    for name, _ in _VARIABLE.findall(entry.model_dump_json()):
        value = settings.variable(name) or ""
        if len(value) >= 8:
            text = text.replace(value, f"${{{name}}}")
    return settings.redact(text)
