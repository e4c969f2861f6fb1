"""Prompts are Jinja files in `prompts/`. Outside text enters them only through the `data` filter."""

import hashlib
from functools import cache

import jinja2


def prompt(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.md").render(values).strip()


def compile_all() -> None:
    """Compile every template now, so that no first turn waits for one."""
    for name in _environment().list_templates():
        _environment().get_template(name)


def data(text: object, label: str) -> str:
    """Wrap outside text, unchanged, in tags that hold its hash, so that the text cannot close them early."""
    tag = f"{label}-{hashlib.sha256(str(text).encode(errors='replace')).hexdigest()[:12]}"
    return f"<{tag}>\n{text}\n</{tag}>"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("bot.formats", "prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["data"] = data
    return environment
