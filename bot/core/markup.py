"""Converts Markdown to styled spans, keeping every word. The chat, the terminal and documents draw from these."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node

from bot.core.formulas import formula_at, readable
from bot.core.grids import Grid
from bot.core.spans import Span, text_of
from bot.core.text import storable

PHONE = 36  # letters of a fixed width that fit across a message
MOST_PICTURED = 40  # rows
_DEEPEST = 20  # the parser drops whatever is nested deeper
_MOST_SURPLUS = 3  # columns added for the cells of a row that is too long; the last takes all that are left
_WEB_LINK = re.compile(r"https?://([a-z0-9-]+\.)+[a-z]{2,}(:\d{2,4})?([/?#][!-~]{0,1500})?", re.IGNORECASE)
_EDGES = re.compile(r"^\||(?<!\\)\|$")
_SIGN_IN_AN_ITEM = re.compile(r">=? ?[$€£₴]?\d|[-+] [$€£₴]?\d|# ")
_SIGN_OPENING_A_LINE = re.compile(r">=?[$€£₴]?\d")
_STYLES = {"strong": "b", "em": "i", "s": "s"}


@dataclass(frozen=True)
class Tree:
    """Parsed Markdown, with the lines that it came from."""

    root: Node
    lines: Sequence[str]


def tree(markdown: str) -> Tree | None:
    """Parse Markdown. None if it is nested so deeply that the parser would drop some of it."""
    markdown = _tidied(markdown)
    tokens = _parser().parse(markdown)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        return None
    for token in tokens:
        _unmark_literals(token.children or [])
    return Tree(Node(tokens), markdown.split("\n"))


def spans(markdown: str, room: int = PHONE) -> list[Span]:
    """Convert Markdown to styled spans. A table keeps its columns if they fit in `room` letters."""
    if not (parsed := tree(markdown)):
        return [Span(_tidied(markdown))]
    found = _Walk(parsed.lines, room).blocks(parsed.root.children, "\n\n")
    return [span for span in found if span.text]


def plain(markdown: str) -> str:
    return text_of(spans(markdown, room=0))


def wide_tables(markdown: str) -> list[Grid]:
    """The tables that a phone is sent as pictures."""
    if "|" not in markdown or not (parsed := tree(markdown)):
        return []
    grids = (grid(node, parsed.lines) for node in parsed.root.walk() if node.type == "table")
    return [each for each in grids if _is_pictured(each)]


def grid(table: Node, lines: Sequence[str]) -> Grid:
    """Read a parsed table into a Grid. Cells come from the source, since the parser drops surplus ones."""
    start, end = table.map or (0, 0)
    head, _, *body = (_cells(line) for line in lines[start:end])
    last = min(max(map(len, (head, *body))), len(head) + _MOST_SURPLUS) - 1
    padded = (row + [""] * (last + 1 - len(row)) for row in (head, *body))
    rows = [[*map(_cell, row[:last]), _cell(" · ".join(row[last:]))] for row in padded]
    return Grid(rows[0], rows[1:])


def _is_pictured(table: Grid) -> bool:
    return 0 < len(table.body) <= MOST_PICTURED and table.aligned(PHONE) is None


def _tidied(markdown: str) -> str:
    return storable(markdown).replace("\r\n", "\n").replace("\r", "\n")


@cache
def _parser() -> MarkdownIt:
    # These rules swallow text, or read prose as something else: `[1]: url`, an indented line, a line above dashes.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST})
    parser.inline.ruler.before("escape", "formula", _formula)
    parser.block.ruler.before("blockquote", "signed", _signed)
    return parser.enable(["table", "strikethrough"]).disable(["reference", "code", "lheading"])


def _signed(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A parser rule that keeps a leading sign as text, as in "- > 50% of sales", "- + 12 users" and "- # of seats"."""
    opens_an_item = bool(state.tokens) and state.tokens[-1].type == "list_item_open"
    sign = _SIGN_IN_AN_ITEM if opens_an_item else _SIGN_OPENING_A_LINE
    return bool(sign.match(state.src, state.bMarks[line] + state.tShift[line])) and paragraph(state, line, end, silent)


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
    room: int

    def blocks(self, nodes: Sequence[Node], between: str, depth: int = 0) -> Iterator[Span]:
        for index, node in enumerate(nodes):
            if index:
                above = self.source[node.map[0] - 1] if node.map else ""
                yield Span("\n" if nodes[index - 1].type == "heading" or above.strip(" >") else between)
            yield from self.block(node, depth)

    def block(self, node: Node, depth: int) -> Iterator[Span]:
        match node.type:
            case "heading":
                yield from (span.styled("b") for span in inline(node))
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
                yield from self.table(grid(node, self.source))
            case _:
                yield from inline(node)

    def table(self, table: Grid) -> Iterator[Span]:
        """Yield a table as aligned lines or, if too wide, as a list, which is folded where a picture is sent too."""
        if (lines := table.aligned(self.room)) is not None:
            yield Span(lines, frozenset({"pre"}))
        elif self.room == PHONE and _is_pictured(table):
            yield from (span.styled("folded") for span in _listed(table))
        else:
            yield from _listed(table)


def _listed(table: Grid) -> Iterator[Span]:
    for index, label in enumerate(filter(None, table.head)):
        yield Span(" · " if index else "")
        yield from (span.styled("i") for span in label)
    for first, *rest in table.body:
        yield Span("\n• ")
        yield from (span.styled("b") for span in first)
        for label, cell in zip(table.head[1:], rest, strict=True):
            if cell:
                yield Span(f" · {text_of(label)}: " if label else " · ")
                yield from cell


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", _EDGES.sub("", line.lstrip("> \t").strip()))]


def _cell(markdown: str) -> list[Span]:
    if not markdown:
        return []
    tokens = _parser().parseInline(re.sub(r"(?i) *(?<!\\)<br ?/?> *", "\n", markdown).replace("\\|", "|"))
    _unmark_literals(tokens[0].children or [])
    return [span for span in inline(Node(tokens)) if span.text]


def inline(node: Node) -> Iterator[Span]:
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
                yield from (span.styled(_STYLES[kind]) if kind in _STYLES else span for span in inline(child))


def _link(node: Node) -> Iterator[Span]:
    label = [span for child in node.children for span in inline(child)]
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
