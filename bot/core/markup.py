"""Markdown to styled spans, keeping every word. Both doors draw from these."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from bot.core.formulas import formula_at, readable
from bot.core.text import storable

_DEEPEST = 20  # the parser drops whatever is nested deeper
_WEB_LINK = re.compile(r"https?://([a-z0-9-]+\.)+[a-z]{2,}(:\d{2,4})?([/?#][!-~]{0,1500})?", re.IGNORECASE)
_STYLES = {"strong": "b", "em": "i", "s": "s"}


@dataclass(frozen=True)
class Span:
    """A stretch of text that has one look."""

    text: str
    styles: frozenset[str] = frozenset()  # b, i, s, code, pre, blockquote
    url: str | None = None

    def styled(self, style: str) -> "Span":
        return replace(self, styles=self.styles | {style})


def spans(markdown: str) -> list[Span]:
    markdown = storable(markdown).replace("\r\n", "\n").replace("\r", "\n")
    tokens = _parser().parse(markdown)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        return [Span(markdown)]
    for token in tokens:
        _unmark_literals(token.children or [])
    found = _Walk(markdown.split("\n")).blocks(Node(tokens).children, "\n\n")
    return [span for span in found if span.text]


def plain(markdown: str) -> str:
    return "".join(span.text for span in spans(markdown))


@cache
def _parser() -> MarkdownIt:
    # These rules swallow text, or read prose as something else: `[1]: url`, an indented line, a line above dashes.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST})
    parser.inline.ruler.before("escape", "formula", _formula)
    return parser.enable(["table", "strikethrough"]).disable(["reference", "code", "lheading"])


def _formula(state: StateInline, silent: bool) -> bool:
    found = formula_at(state.src, state.pos)
    if not found or found[1] > state.posMax:
        return False
    text, state.pos = found
    if not silent:
        state.push("text", "", 0).content = text
    return True


def _unmark_literals(tokens: list[Token]) -> None:
    """Turn emphasis back into the characters meant, as in `2*3*4` and `__init__.py`."""
    literal: list[bool] = []
    before = ""
    for token in tokens:
        if token.tag in {"em", "strong"}:
            if token.nesting == 1:
                literal.append(token.markup == "__" or bool(re.fullmatch(r"[A-Za-z0-9)]", before)))
            if literal[-1] if token.nesting == 1 else literal.pop():
                token.type, token.nesting, token.content = "text", 0, token.markup
        before = token.content[-1:] or ("" if token.type != "text" else before)


@dataclass
class _Walk:
    """Goes through the parsed blocks, with the source's lines at hand."""

    source: Sequence[str]

    def blocks(self, nodes: Sequence[Node], between: str, depth: int = 0) -> Iterator[Span]:
        for index, node in enumerate(nodes):
            if index:
                above = self.source[node.map[0] - 1] if node.map else ""
                yield Span("\n" if nodes[index - 1].type == "heading" or above.strip(" >") else between)
            yield from self.block(node, depth)

    def block(self, node: Node, depth: int) -> Iterator[Span]:
        match node.type:
            case "heading":
                yield from (span.styled("b") for span in _inline(node))
            case "blockquote":
                yield from (span.styled("blockquote") for span in self.blocks(node.children, "\n\n", depth))
            case "bullet_list" | "ordered_list":
                yield from self.blocks(node.children, "\n", depth)
            case "list_item":
                yield Span("  " * depth + (f"{node.info}. " if node.info else "• "))
                yield from self.blocks(node.children, "\n", depth + 1)
            case "fence" if node.info.strip() == "math":
                yield Span(readable(node.content))
            case "fence":
                remark = "" if re.fullmatch(r"[a-z+#]*", node.info.strip()) else f"{node.info.strip()}\n"
                yield Span(remark + node.content.removesuffix("\n"), frozenset({"pre"}))
            case "hr":
                yield Span("———")
            case "table":
                yield from self.table(node)
            case _:
                yield from _inline(node)

    def table(self, node: Node) -> Iterator[Span]:
        """As a list, since a phone is narrow. Cells come from the source: the parser drops surplus ones."""
        start, end = node.map or (0, 0)
        head, _, *body = (_cells(line) for line in self.source[start:end])
        yield from (span.styled("i") for span in _cell(" · ".join(head)))
        for first, *rest in body:
            yield Span("\n• ")
            yield from (span.styled("b") for span in _cell(first))
            for label, cell in zip([*head[1:], *[""] * len(rest)], rest, strict=False):
                yield Span(" · ")
                yield from _cell(f"{label}: {cell}" if label else cell)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.lstrip("> \t").strip().strip("|"))]


def _cell(markdown: str) -> Iterator[Span]:
    tokens = _parser().parseInline(markdown)
    _unmark_literals(tokens[0].children or [])
    return _inline(Node(tokens))


def _inline(node: Node) -> Iterator[Span]:
    match node.type:
        case "text" | "text_special":
            yield Span(node.content)
        case "softbreak" | "hardbreak":
            yield Span("\n")
        case "code_inline":
            yield Span(node.content, frozenset({"code"}))
        case "link" | "image":
            yield from _link(node)
        case kind:
            for child in node.children:
                yield from (span.styled(_STYLES[kind]) if kind in _STYLES else span for span in _inline(child))


def _link(node: Node) -> Iterator[Span]:
    label = [span for child in node.children for span in _inline(child)]
    url = str(node.attrs.get("href") or node.attrs.get("src") or "")
    words = "".join(span.text for span in label).strip()
    if words and _WEB_LINK.fullmatch(url) and not any("code" in span.styles for span in label):
        yield from (span if span.url else replace(span, url=url) for span in label)
    else:
        yield from label
        if url and node.markup != "autolink":
            address = _parser().normalizeLinkText(url)
            yield Span(f" ({address})" if words else address)
    if title := node.attrs.get("title"):
        yield Span(f" ({title})")
