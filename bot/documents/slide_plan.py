"""Decides what stands where on which slide, so that none overflows. Lengths are in points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from bot.core.charts import Chart
from bot.core.grids import Grid
from bot.core.spans import Span, pieces
from bot.documents.blocks import Block, Divider, Heading, Passage
from bot.documents.measures import LEADING, FittedTable, fitted, lines_of


class Box(NamedTuple):
    """A place on a slide."""

    left: float
    top: float
    width: float
    height: float


WIDTH, HEIGHT = 960, 540
TITLE, BODY = Box(56, 16, 848, 74), Box(56, 122, 848, 366)
LEFT, RIGHT = Box(56, 122, 496, 366), Box(580, 122, 324, 366)  # a chart, and what is said of it
SIZES = (24, 22, 20, 18)  # of text; the first that lets a section keep to one slide is taken
INDENT, GAP = 32, 18
INSET = 14  # of a call-out's text, in its box
SPACE = 0.7  # above a paragraph, for each point of type
LOWEST_CHART = 230
MOST_TEXTS = 2  # on a slide, besides call-outs: as many as a layout has placeholders


@dataclass
class TextPart:
    """Paragraphs that share a placeholder."""

    passages: list[Passage]
    size: float

    @property
    def is_call_out(self) -> bool:
        return self.passages[0].kind == "quote"


@dataclass
class SlidePlan:
    """A slide's title and parts. With no parts it opens a section."""

    title: Sequence[Span]
    parts: list[tuple[Box, TextPart | FittedTable | Chart]] = field(default_factory=list)
    place: str = ""  # "2/3", where a section takes several slides

    @property
    def texts(self) -> int:
        return sum(isinstance(part, TextPart) and not part.is_call_out for _, part in self.parts)


def plan(title: Sequence[Span], blocks: Sequence[Block]) -> Iterator[SlidePlan]:
    for heading, content in _sections(title, blocks):
        slides = _one_slide(content) or _Stack(BODY, 20).of(content)
        for number, slide in enumerate(slides, 1):
            yield replace(slide, title=heading, place=f"{number}/{len(slides)}" if slides[1:] else "")


def _sections(title: Sequence[Span], blocks: Sequence[Block]) -> list[tuple[Sequence[Span], list[Block]]]:
    """Split blocks into sections at dividers and at the highest headings that have content.

    Lower headings are bold lines on a slide.
    """
    shown = [block for block in blocks if not isinstance(block, Divider)]
    levels = [
        one.level for one, after in pairwise(shown) if isinstance(one, Heading) and not isinstance(after, Heading)
    ]
    sections: list[tuple[Sequence[Span], list[Block]]] = []
    divided = True
    for block in blocks:
        if isinstance(block, Divider):
            divided = True
        elif isinstance(block, Heading) and (divided or block.level <= min(levels, default=1)):
            sections.append((block.spans, []))
            divided = False
        else:
            if divided and (not sections or sections[-1][1]):
                sections.append((sections[-1][0] if sections else title, []))
            sections[-1][1].append(block)
            divided = False
    return sections


def _one_slide(content: Sequence[Block]) -> list[SlidePlan] | None:
    charts = [block for block in content if isinstance(block, Chart)]
    if charts and content[1:]:
        rest = [block for at, block in enumerate(content) if at != content.index(charts[0])]
        halves = Box(56, 122, 412, 366), Box(492, 122, 412, 366)
        for left, right in (halves,) if charts[1:] else ((LEFT, RIGHT), halves):
            for size in (20, 18, 16):
                slide, *more = _Stack(right, size).of(rest)
                tables = [part for _, part in slide.parts if isinstance(part, FittedTable)]
                if not more and len(tables) == sum(isinstance(block, Grid) for block in rest):
                    return [SlidePlan((), [(left, charts[0]), *slide.parts])]
    return next((slides for size in SIZES if len(slides := _Stack(BODY, size).of(content)) == 1), None)


class _Stack:
    """Fills a column from the top, and goes on to another slide when it is full."""

    def __init__(self, column: Box, size: float) -> None:
        self._column, self._size = column, size
        self._slides, self._used = [SlidePlan(())], 0.0

    def of(self, content: Sequence[Block]) -> list[SlidePlan]:
        for block in content:
            match block:
                case Heading():
                    self._text(
                        Passage([span.styled("b").styled("accent") for span in block.spans]), followed_by=4 * self._size
                    )
                case Passage():
                    self._text(block)
                case Grid():
                    for table in fitted(block, self._column.width, size=self._size - 4, smallest=12):
                        self._table(table)
                case Chart():
                    self._make_room(LOWEST_CHART)
                    self._place(block, self._room)
        return self._slides

    @property
    def _room(self) -> float:
        """The height left on the slide, below its content and a gap."""
        return self._column.height - self._used - (GAP if self._used else 0)

    def _make_room(self, height: float) -> None:
        if self._used and height > self._room:
            self._slides.append(SlidePlan(()))
            self._used = 0

    def _place(self, part: TextPart | FittedTable | Chart, height: float) -> None:
        top = self._column.height - self._room
        self._slides[-1].parts.append((self._column._replace(top=self._column.top + top, height=height), part))
        self._used = top + height

    def _text(self, passage: Passage, followed_by: float = 0) -> None:
        inset = 2 * INSET if passage.kind == "quote" else 0
        lines = lines_of(passage.spans, self._size, self._column.width - INDENT * passage.depth - inset)
        height = lines * LEADING * self._size + inset
        if height > self._column.height:
            length = sum(len(span.text) for span in passage.spans)
            for index, piece in enumerate(pieces(passage.spans, max(1, length * 5 // lines))):
                self._text(replace(passage, spans=piece, kind="text" if index else passage.kind))
            return
        parts = self._slides[-1].parts
        box, last = parts[-1] if parts else (self._column, None)
        more = height - inset + SPACE * self._size
        if isinstance(last, TextPart) and last.is_call_out == bool(inset) and more + followed_by <= self._room + GAP:
            last.passages.append(passage)
            parts[-1] = box._replace(height=box.height + more), last
            self._used += more
            return
        is_full = self._slides[-1].texts == MOST_TEXTS and not inset
        self._make_room(HEIGHT if is_full else height + followed_by)
        self._place(TextPart([passage], self._size), height)

    def _table(self, table: FittedTable) -> None:
        head = table.height_of(table.head) if table.head else 0
        heights = [table.height_of(row) for row in table.body]
        start = 0
        while True:
            self._make_room(head + sum(heights[start : start + 3]))
            end, height = start, head
            while end < len(heights) and (end == start or height + heights[end] <= self._room):
                end, height = end + 1, height + heights[end]
            if len(heights) - end == 1 and end - start > 3:  # no row stands alone on a slide
                end, height = end - 2, height - sum(heights[end - 2 : end])
            self._place(replace(table, body=table.body[start:end], totals=table.totals[start:end]), height)
            if end == len(heights):
                return
            start = end
            self._make_room(HEIGHT)
