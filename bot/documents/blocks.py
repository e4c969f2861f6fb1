"""Reads Markdown into the few kinds of block that all three writers know."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode as Node

from bot.core import markup
from bot.core.charts import Chart
from bot.core.grids import Grid
from bot.core.spans import Span, pieces, text_of, with_addresses

LONGEST_HEADING, LONGEST_SUBTITLE = 200, 110
LONGEST_PARAGRAPH = 4000  # characters; a longer one is laid out in pieces, or each page would measure all the rest
DEEPEST = 3  # levels of headings, and of lists
MOST_PICTURES = 30
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")  # XML refuses most of them
_COMMENT = re.compile(r"^ *<!--[^<]*--> *$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A\s*---\n(?:[a-z_]+: .*\n)+---\n")
_FRONT_TITLE = re.compile(r"""^title: ["']?(.+?)["']?$""", re.MULTILINE)
_FENCED_WHOLE = re.compile(r"`{3,}(?:markdown|md)\n(.*)\n`{3,}", re.DOTALL)
_UNDERLINED_TITLE = re.compile(r"\A(.+)\n={3,}$", re.MULTILINE)
_CHART_LINK = re.compile(r"!\[([^\n\[\]]{0,200})\]\((?!<|https?:)([^\n()<>\"]{0,200})\)")
_BOXES = {"[ ] ": "☐ ", "[x] ": "✓ ", "[X] ": "✓ "}


class DocumentError(ValueError):
    """Why a document cannot be made and what to do, for whoever wrote it."""


@dataclass(frozen=True)
class Heading:
    """A heading. Level 1 is the highest below the title."""

    spans: Sequence[Span]
    level: int


@dataclass(frozen=True)
class Passage:
    """A paragraph, an item of a list, a call-out or a line of code."""

    spans: Sequence[Span]
    kind: Literal["text", "bullet", "numbered", "quote", "code"] = "text"
    depth: int = 0  # how many lists it is inside
    number: int = 0


@dataclass(frozen=True)
class Divider:
    """A break that starts a new slide. Pages have their headings, and need none."""


Block = Heading | Passage | Grid | Chart | Divider


@dataclass
class Content:
    """All that a document says."""

    name: str  # its title, or else its file's name
    title: Sequence[Span] = ()
    subtitle: Sequence[Span] = ()
    blocks: list[Block] = field(default_factory=list)
    unknown_pictures: list[str] = field(default_factory=list)


def parse(markdown: str, charts: Sequence[Chart], name: str) -> Content:
    tree = markup.tree(_as_meant(markdown))
    if not tree:
        raise DocumentError("Its lists or quotations are nested too deeply. Keep to three levels.")
    reader = _Reader(tree.lines, charts)
    blocks = list(reader.blocks(tree.root))
    if all(isinstance(block, Divider) for block in blocks):
        raise DocumentError("The document is empty. Give its whole text as Markdown.")
    if sum(isinstance(block, Chart) for block in blocks) > MOST_PICTURES:
        raise DocumentError(f"A document takes at most {MOST_PICTURES} charts.")
    content = Content(name, unknown_pictures=reader.unknown_pictures)
    while isinstance(blocks[0], Divider):
        del blocks[0]
    if isinstance(blocks[0], Heading) and blocks[0].level == 1:
        content.title, content.name = blocks[0].spans, " ".join(text_of(blocks[0].spans).split())
        del blocks[0]
        if subtitle := _subtitle(blocks):
            content.subtitle = subtitle
            del blocks[0]
    content.blocks = _ranked(blocks)
    return content


def _as_meant(markdown: str) -> str:
    """Mend the slips that models make, each of which would show as stray marks."""
    if markdown.startswith("#") and "\n" not in markdown:  # its JSON was escaped twice
        markdown = markdown.replace("\\n", "\n")
    if fenced := _FENCED_WHOLE.fullmatch(markdown.strip()):
        markdown = fenced[1]
    markdown = _UNPRINTABLE.sub("", _COMMENT.sub("", markdown))
    if front := _FRONT_MATTER.match(markdown):
        markdown, title = markdown[front.end() :], _FRONT_TITLE.search(front[0])
        if title and not markdown.lstrip().startswith("# "):
            markdown = f"# {title[1]}\n\n{markdown}"
    markdown = _UNDERLINED_TITLE.sub(r"# \1", markdown.lstrip())
    return _CHART_LINK.sub(lambda link: f"![{link[1]}](<{link[2]}>)" if " " in link[2] else link[0], markdown)


def _subtitle(blocks: Sequence[Block]) -> Sequence[Span]:
    """The subtitle that the first block gives, if any.

    That is a short line that is no sentence, such as a company and a date, or a heading with nothing under it.
    """
    match blocks:
        case [Heading() as first, Divider(), *_] if first.level > 1:
            return first.spans
        case [Heading() as first, Heading() as second, *_] if first.level > 1 and first.level >= second.level:
            return first.spans
        case [Passage(kind="text") as line, *_] if _is_a_label(text_of(line.spans).strip()):
            return line.spans
    return ()


def _is_a_label(words: str) -> bool:
    is_a_sentence = words.endswith((".", ",", ":", "!", "?", "。")) and not re.search(r"\b(Inc|Ltd|р)\.$", words)
    return not is_a_sentence and len(words) <= LONGEST_SUBTITLE and words.count("\n") <= 2


def _ranked(blocks: Sequence[Block]) -> list[Block]:
    """Number the headings' levels from 1, whichever the author began with."""
    used = sorted({block.level for block in blocks if isinstance(block, Heading)})
    ranks = {level: min(rank, DEEPEST) for rank, level in enumerate(used, 1)}
    return [replace(block, level=ranks[block.level]) if isinstance(block, Heading) else block for block in blocks]


@dataclass
class _Reader:
    """Flattens the parsed tree."""

    lines: Sequence[str]
    charts: Sequence[Chart]
    unknown_pictures: list[str] = field(default_factory=list)

    def blocks(self, parent: Node, like: Passage | None = None) -> Iterator[Block]:
        """Yield the blocks inside a node. `like` is how a paragraph looks here."""
        like = like or Passage(())
        for node in parent.children:
            match node.type:
                case "bullet_list" | "ordered_list":
                    yield from self._list(node, min(like.depth + 1, DEEPEST))
                case "blockquote":
                    yield from self.blocks(node, Passage((), "quote"))
                case "table":
                    if (grid := spelled_out(markup.grid(node, self.lines))).rows:
                        yield grid
                case "fence":
                    for line in node.content.expandtabs(4).splitlines():
                        yield from _passages([Span(line or " ", frozenset({"code"}))], Passage((), "code"))
                case "hr":
                    yield Divider()
                case _:
                    yield from self._prose(node, like)
            if like.kind in ("bullet", "numbered"):  # an item's later paragraphs have no mark
                like = replace(like, kind="text")

    def _list(self, node: Node, depth: int) -> Iterator[Block]:
        """Yield a list's items.

        They keep their numbers, which may be days, as in "15. April". Only "1. 1. 1." is counted up.
        """
        numbers = [int(item.info or 1) for item in node.children]
        if set(numbers) == {1}:
            numbers = list(range(1, len(numbers) + 1))
        for number, item in zip(numbers, node.children, strict=True):
            yield from self.blocks(item, Passage((), "numbered" if item.info else "bullet", depth, number))

    def _prose(self, node: Node, like: Passage) -> Iterator[Block]:
        """Yield a heading or a paragraph. A chart becomes a block of its own, even from inside a paragraph."""
        spans: list[Span] = []
        for child in node.children[0].children if node.children else ():
            if child.type == "image" and (chart := self._chart(child)):
                yield from _passages(spans, like)
                yield chart
                spans = []
            elif child.type != "image" or str(child.attrs["src"]).startswith("http"):
                spans += markup.inline(child)
        spans = _as_text(spans)
        if node.type == "heading" and 0 < len(text_of(spans)) <= LONGEST_HEADING:
            yield Heading(spans, int(node.tag[1]))
        else:
            yield from _passages(spans, like)

    def _chart(self, image: Node) -> Chart | None:
        address = re.sub(r"^(chart|attachment):|\.png$", "", unquote(str(image.attrs["src"])))
        for wanted in (image.content, address):
            for chart in reversed(self.charts):
                if _letters(chart.title) == _letters(wanted):
                    return chart
        if address == "chart" and len(self.charts) == 1:
            return self.charts[0]
        self.unknown_pictures.append(image.content or address)
        return None


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, title.casefold()))


def _passages(spans: Sequence[Span], like: Passage) -> Iterator[Passage]:
    spans = _as_text(spans)
    if like.kind != "code":
        while spans and spans[0].text.isspace():
            del spans[0]
        while spans and spans[-1].text.isspace():
            del spans[-1]
    if spans and like.depth and (box := _BOXES.get(spans[0].text[:4])):
        spans[0] = replace(spans[0], text=box + spans[0].text[4:])
        like = replace(like, kind="text")
    for piece in pieces(spans, LONGEST_PARAGRAPH) if spans else ():
        yield replace(like, spans=piece)
        like = replace(like, kind="text") if like.depth else like


def spelled_out(grid: Grid) -> Grid:
    """The table with each link written as its words and its address."""
    rows = [[_as_text(cell) for cell in row] for row in (grid.head, *grid.body)]
    return Grid(rows[0], rows[1:])


def _as_text(spans: Sequence[Span]) -> list[Span]:
    """Spell out links and drop unprintable characters.

    Nothing in a document may act or hide where it leads, and `&#12;` is decoded only by now.
    """
    printable = (Span(_UNPRINTABLE.sub("", span.text), span.styles) for span in with_addresses(spans))
    return [span for span in printable if span.text]
