"""Rich messages, which clients make of formatted pastes, as Markdown. The library hands them over as plain JSON."""

from collections.abc import Iterator, Mapping
from typing import Any

from bot.core.posts import code_block, quote

# Where a node keeps its words. Going by these, and not by type, also reads the types that Telegram adds later.
_WORDS = ("label", "summary", "text", "alternative_text", "expression", "blocks", "items", "cells", "caption", "credit")


def markdown(node: Any) -> str:
    if isinstance(node, list):
        return "".join(map(markdown, node))
    if not isinstance(node, Mapping):
        return str(node)
    pieces = [_field(name, node[name]) for name in _WORDS if node.get(name)]
    if "label" in node:
        return _list_item(node, pieces)
    words = "\n".join(pieces)
    match node.get("type"):
        case "heading":
            return f"{'#' * node.get('size', 1)} {words}"
        case "pre":
            return code_block(words, node.get("language") or "")
        case "code":
            return f"`{words}`"
        case "strikethrough":
            return f"~~{words}~~"
        case "superscript":
            return f"^{words}"
        case "url" if node["url"] != words:
            return f"[{words}]({node['url']})"
        case "blockquote" | "pullquote":
            return quote(words)
    return words


def photos(node: Any) -> Iterator[Mapping[str, Any]]:
    """The largest size of each picture."""
    if isinstance(node, list):
        for child in node:
            yield from photos(child)
    elif isinstance(node, Mapping):
        yield from node.get("photo", [])[-1:]
        yield from photos(node.get("blocks") or node.get("items"))


def _field(name: str, value: Any) -> str:
    match name:
        case "blocks":
            return "\n\n".join(filter(None, map(markdown, value)))
        case "items":
            return "\n".join(map(markdown, value))
        case "cells":
            return "\n".join(f"| {' | '.join(map(markdown, row))} |" for row in value)
    return markdown(value)


def _list_item(item: Mapping[str, Any], pieces: list[str]) -> str:
    if item.get("has_checkbox"):
        pieces.insert(-1, "[x]" if item.get("is_checked") else "[ ]")
    return " ".join(pieces).replace("\n", "\n  ")
