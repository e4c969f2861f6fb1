"""Writes a PDF."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import groupby
from typing import Any, NamedTuple

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, HRFlowable, Image, PageTemplate, Spacer

from bot.core.charts import Chart
from bot.core.grids import Grid
from bot.core.language import spoken
from bot.core.spans import Span, text_of
from bot.core.text import shorten
from bot.documents import look, pdf_tables
from bot.documents.blocks import Block, Content, Heading, Passage
from bot.documents.look import MARGIN, PAGE_HEIGHT, PAGE_WIDTH
from bot.documents.measures import fitted
from bot.documents.typefaces import typeface
from bot.documents.typesetting import Typesetter

INDENT = 18  # for each level of a list

BASE = ParagraphStyle("base", fontName="Regular", fontSize=10.5, leading=15.5, textColor=HexColor(look.INK))
BODY = ParagraphStyle("body", BASE, spaceBefore=7, spaceAfter=7, allowWidows=0, bulletFontName="Bold")
SMALL = ParagraphStyle("small", BODY, fontSize=8.5, leading=11, textColor=HexColor(look.QUIET))
SUBTITLE = ParagraphStyle("subtitle", SMALL, fontSize=12, leading=17, spaceBefore=0, spaceAfter=2)
HEADING = ParagraphStyle("heading", BODY, fontName="Bold", textColor=HexColor(look.NAVY), keepWithNext=1)
TITLE = ParagraphStyle("title", HEADING, fontSize=25, leading=30, spaceAfter=5)
HEADINGS = {
    1: ParagraphStyle("h1", HEADING, fontSize=14.5, leading=19, spaceBefore=17, spaceAfter=5),
    2: ParagraphStyle("h2", HEADING, fontSize=11.5, leading=16, spaceBefore=11, spaceAfter=3),
    3: ParagraphStyle("h3", HEADING, textColor=HexColor(look.QUIET), spaceBefore=9, spaceAfter=2),
}
ITEM = ParagraphStyle("item", BODY, spaceBefore=3, spaceAfter=3, bulletFontSize=10.5, bulletColor=HexColor(look.ACCENT))
CALL_OUT = ParagraphStyle("call-out", BODY, fontSize=11.5, leading=17, textColor=HexColor(look.NAVY))
CODE = ParagraphStyle("code", BODY, fontSize=10, leading=12, leftIndent=INDENT, spaceBefore=1, spaceAfter=0)


class Pdf(NamedTuple):
    """A finished file."""

    data: bytes
    pages: int
    lost_letters: bool


def write(content: Content, *, one_page: bool = False) -> Pdf:
    setter, scale = Typesetter("".join(_words(content))), 1.0
    while True:
        data, pages = _at_scale(content, setter, scale)
        if pages == 1 or not one_page:
            return Pdf(data, pages, setter.lost_letters)
        scale *= 0.94


def _at_scale(content: Content, setter: Typesetter, scale: float) -> tuple[bytes, int]:
    """Render the PDF at a scale, and count its pages. To be set smaller, it is laid out larger and then shrunk."""
    margin, width, height = MARGIN / scale, look.TEXT_WIDTH / scale, (PAGE_HEIGHT - 2 * MARGIN) / scale

    def begin_page(canvas: Canvas, document: Any) -> None:
        if document.page > 1:
            footer = setter.paragraph([Span(shorten(content.name, 80))], SMALL)
            footer.wrapOn(canvas, look.TEXT_WIDTH - 30, MARGIN)
            footer.drawOn(canvas, MARGIN, MARGIN / 2)
            canvas.setFont("Regular", SMALL.fontSize)
            canvas.setFillColor(SMALL.textColor)
            canvas.drawRightString(PAGE_WIDTH - MARGIN, MARGIN / 2 + 2.5, str(document.page))
        canvas.scale(scale, scale)

    typeface("Regular"), typeface("Bold")  # registers them, since the styles know them only by name
    page = PageTemplate(frames=[Frame(margin, margin, width, height, 0, 0, 0, 0)], onPage=begin_page)
    about: dict[str, Any] = {"title": content.name, "author": "", "subject": "", "creator": "", "lang": spoken()}
    out = BytesIO()
    document = BaseDocTemplate(out, pagesize=(PAGE_WIDTH, PAGE_HEIGHT), pageTemplates=[page], **about)
    document.build([*_masthead(content, setter), *_body(content.blocks, setter, width), Spacer(0, 0)])
    return out.getvalue(), document.page


def _masthead(content: Content, setter: Typesetter) -> Iterator[Flowable]:
    if content.title:
        long = ParagraphStyle("long", TITLE, fontSize=18, leading=23)
        yield setter.paragraph(content.title, long if len(content.name) > 60 else TITLE)
        if content.subtitle:
            yield setter.paragraph(content.subtitle, SUBTITLE)
        yield HRFlowable(44, 2.5, "butt", HexColor(look.ACCENT), spaceBefore=9, spaceAfter=14, hAlign="LEFT")


def _body(blocks: Sequence[Block], setter: Typesetter, width: float) -> Iterator[Flowable]:
    for are_quotes, group in groupby(blocks, lambda block: isinstance(block, Passage) and block.kind == "quote"):
        if are_quotes:
            quotes = [setter.paragraph(block.spans, CALL_OUT) for block in group if isinstance(block, Passage)]
            yield pdf_tables.call_out(quotes, width)
            continue
        for block in group:
            match block:
                case Heading():
                    yield setter.paragraph(block.spans, HEADINGS[block.level])
                case Passage():
                    yield _passage(block, setter)
                case Grid():
                    for table in fitted(block, width, size=9.5, smallest=7.5):
                        yield from pdf_tables.rows(table, setter)
                case Chart():
                    png, across, down = look.page_picture(block, width)
                    picture = Image(BytesIO(png), across, down)
                    picture.spaceBefore, picture.spaceAfter = 8, 8
                    yield picture


def _passage(passage: Passage, setter: Typesetter) -> Flowable:
    if not passage.depth:
        style = CODE if passage.kind == "code" else BODY
        leads_in = text_of(passage.spans).endswith(":") and len(text_of(passage.spans)) < 200
        return setter.paragraph(passage.spans, ParagraphStyle("lead", style, keepWithNext=1) if leads_in else style)
    bullet = {"bullet": "•" if passage.depth == 1 else "–", "numbered": f"{passage.number}."}.get(passage.kind)
    indents: dict[str, Any] = {"leftIndent": INDENT * passage.depth, "bulletIndent": INDENT * (passage.depth - 1)}
    return setter.paragraph(passage.spans, ParagraphStyle("level", ITEM, **indents), bullet)


def _words(content: Content) -> Iterator[str]:
    yield content.name + text_of(content.subtitle)
    for block in content.blocks:
        if isinstance(block, Grid):
            yield from (text_of(cell) for row in block.rows for cell in row)
        elif isinstance(block, Heading | Passage):
            yield text_of(block.spans)
