"""Writes a PowerPoint deck."""

from collections.abc import Sequence
from copy import deepcopy
from io import BytesIO
from typing import Any

from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Pt

from bot.core.charts import Chart
from bot.core.spans import Span, text_of
from bot.core.text import shorten
from bot.documents import look
from bot.documents import slide_template as template
from bot.documents.blocks import Content, DocumentError, Passage
from bot.documents.measures import LEADING, PADDING, FittedTable, lines_of
from bot.documents.slide_plan import BODY, INDENT, INSET, SIZES, TITLE, Box, SlidePlan, TextPart, plan
from bot.documents.slide_template import element, move

MOST_SLIDES = 200


def write(content: Content) -> tuple[bytes, int]:
    """Write a deck, and return the file and its number of slides."""
    blocks, subtitle = content.blocks, content.subtitle
    first = blocks[0] if content.title and blocks else None
    if (
        not subtitle
        and isinstance(first, Passage)
        and first.kind == "text"
        and _fits(first.spans, 22, template.COVER_SUBTITLE)
    ):
        blocks, subtitle = blocks[1:], first.spans
    plans = list(plan(content.title or [Span(content.name)], blocks))
    if len(plans) > MOST_SLIDES:
        raise DocumentError(f"That makes {len(plans)} slides, and a deck takes {MOST_SLIDES}. Shorten it, or use .pdf.")
    deck = template.blank(content.name)
    if content.title:
        _opener(deck, template.COVER, content.title, subtitle)
    for each in plans:
        slide = _slide(deck, each) if each.parts else _opener(deck, template.SECTION, each.title, ())
        _add_foot(slide, content.name, len(deck.slides))
    deck.save(out := BytesIO())
    return out.getvalue(), len(deck.slides)


def _opener(deck: Any, layout: str, title: Sequence[Span], subtitle: Sequence[Span]) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name(layout))
    _set_title(slide, title, template.COVER_SIZE, template.COVER_TITLE)
    below = slide.placeholders[1]
    if subtitle:
        _add_runs(below.text_frame.paragraphs[0], subtitle)
    else:
        below.element.getparent().remove(below.element)
    return slide


def _slide(deck: Any, planned: SlidePlan) -> Any:
    slide = deck.slides.add_slide(deck.slide_layouts.get_by_name(template.CONTENT[planned.texts]))
    place = [Span(f" ({planned.place})")] if planned.place else []
    _set_title(slide, [*planned.title, *place], template.TITLE_SIZE, TITLE)
    placeholders = iter(list(slide.placeholders)[1:])
    for box, part in planned.parts:
        if isinstance(part, TextPart) and part.is_call_out:
            _add_call_out(slide, box, part)
        elif isinstance(part, TextPart):
            placeholder = next(placeholders)
            if part is planned.parts[-1][1]:  # it may as well have room for more
                box = box._replace(height=BODY.top + BODY.height - box.top)
            if box != BODY:
                move(placeholder, box)
            _add_text(placeholder.text_frame, part)
        elif isinstance(part, Chart):
            _add_chart(slide, box, part, titled=part.title.casefold() != text_of(planned.title).casefold())
        else:
            _add_table(slide, box, part)
    return slide


def _fits(spans: Sequence[Span], size: float, box: Box) -> bool:
    return lines_of([span.styled("b") for span in spans], size, box.width) * size * LEADING <= box.height


def _set_title(slide: Any, spans: Sequence[Span], usual: int, box: Box) -> None:
    size = next((size for size in range(usual, 10, -2) if _fits(spans, size, box)), 10)
    _add_runs(slide.shapes.title.text_frame.paragraphs[0], spans, None if size == usual else size)


def _add_text(frame: Any, part: TextPart) -> None:
    starts: dict[int, tuple[int, int]] = {}  # at each depth: the number that its list began with here, and its next
    for index, passage in enumerate(part.passages):
        paragraph = frame.add_paragraph() if index else frame.paragraphs[0]
        paragraph.level = max(passage.depth - 1, 0)
        form = paragraph._p.get_or_add_pPr()
        # PowerPoint counts anew after any other paragraph of a list's level or above, so it must be told where from.
        unbroken = passage.depth if passage.kind == "numbered" else passage.depth - 1
        starts = {depth: count for depth, count in starts.items() if depth <= unbroken}
        if passage.kind == "numbered":
            start, expected = starts.get(passage.depth, (0, -1))
            start = start if passage.number == expected else passage.number
            starts[passage.depth] = start, passage.number + 1
            form.append(element("a:buFont", typeface="+mn-lt"))
            begins = {"startAt": min(start, 32767)} if start > 1 else {}
            form.append(element("a:buAutoNum", "", type="arabicPeriod", **begins))
        elif passage.kind != "bullet":
            form.attrib.update({"marL": str(Pt(INDENT * passage.depth)), "indent": "0"})
            form.append(element("a:buNone"))
        _add_runs(paragraph, passage.spans, None if part.size == SIZES[0] and not part.is_call_out else part.size)


def _add_call_out(slide: Any, box: Box, part: TextPart) -> None:
    shape = slide.shapes.add_textbox(*map(Pt, box))
    shape.fill.solid()
    shape.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_2
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, MSO_ANCHOR.MIDDLE
    frame.margin_left = frame.margin_right = Pt(INSET)
    _add_text(frame, part)


def _add_runs(paragraph: Any, spans: Sequence[Span], size: float | None = None) -> None:
    for span in spans:
        for index, line in enumerate(span.text.split("\n")):
            if index:
                paragraph.add_line_break()
            run = paragraph.add_run()
            run.text = line
            run.font.bold, run.font.italic = "b" in span.styles or None, "i" in span.styles or None
            run.font.size, run.font.name = size and Pt(size), "Consolas" if "code" in span.styles else None
            if "s" in span.styles:
                run._r.get_or_add_rPr().set("strike", "sngStrike")
            if "accent" in span.styles:
                run.font.color.theme_color = MSO_THEME_COLOR.ACCENT_1


def _add_table(slide: Any, box: Box, fitted: FittedTable) -> None:
    rows = [*([(fitted.head, False)] if fitted.head else []), *zip(fitted.body, fitted.totals, strict=True)]
    table = slide.shapes.add_table(len(rows), len(fitted.widths), *map(Pt, box)).table
    table.first_row, table.horz_banding = bool(fitted.head), False
    table._tbl.tblPr[0].text = template.TABLE_STYLE
    for column, width in zip(table.columns, fitted.widths, strict=True):
        column.width = Pt(width)
    for row, (cells, total) in zip(table.rows, rows, strict=True):
        row.height = Pt(fitted.height_of(cells))
        for cell, spans, right in zip(row.cells, cells, fitted.right, strict=True):
            cell.margin_left = cell.margin_right = Pt(PADDING * fitted.size)
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.RIGHT if right else PP_ALIGN.LEFT
            _add_runs(paragraph, spans, fitted.size)
            paragraph._p.append(element("a:endParaRPr", sz=int(fitted.size * 100)))  # or an empty cell is taller
            if total:
                cell.fill.solid()
                cell.fill.fore_color.theme_color = MSO_THEME_COLOR.BACKGROUND_2


def _add_chart(slide: Any, box: Box, chart: Chart, *, titled: bool) -> None:
    png, aspect = look.picture(chart, box.width, box.height, type_size=15, titled=titled)
    width = min(box.width, box.height / aspect)
    picture = slide.shapes.add_picture(BytesIO(png), Pt(box.left + (box.width - width) / 2), Pt(box.top), Pt(width))
    picture.element.nvPicPr.cNvPr.set("descr", chart.title)


def _add_foot(slide: Any, title: str, number: int) -> None:
    """Copy the layout's footer and number onto a slide, which shows them only if it has its own copies."""
    for shape in slide.slide_layout.placeholders:
        kind = shape.placeholder_format.type.name
        if kind in ("FOOTER", "SLIDE_NUMBER"):
            copy = deepcopy(shape.element)
            copy.nvSpPr.cNvPr.set("id", str(slide.shapes._next_shape_id))
            slide.shapes._spTree.append(copy)
            copy.xpath(".//a:t")[0].text = shorten(title, 80) if kind == "FOOTER" else str(number)
