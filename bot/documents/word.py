"""Writes a Word document."""

from collections.abc import Sequence
from io import BytesIO
from itertools import count
from typing import Any

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from bot.core.charts import Chart
from bot.core.grids import Grid
from bot.core.spans import Span, text_of
from bot.documents import look
from bot.documents.blocks import Content, Heading, Passage
from bot.documents.measures import FittedTable, fitted
from bot.documents.word_template import CELL, CODE, STYLES, TABLE, TINT, blank, element

_PLAIN = {"text": "Normal", "quote": "Quote", "code": CODE}
_LISTED = {"text": "List Continue", "bullet": "List Bullet", "numbered": "List Number"}


def write(content: Content) -> bytes:
    writer = _Writer(content.name)
    for spans, style in ((content.title, "Title"), (content.subtitle, "Subtitle")):
        if spans:
            writer.paragraph(spans, style)
    for block in content.blocks:
        match block:
            case Heading():
                writer.paragraph(block.spans, f"Heading {block.level}")
            case Passage():
                writer.passage(block)
            case Grid():
                for table in fitted(block, look.TEXT_WIDTH, size=10, smallest=8):
                    writer.table(table)
            case Chart():
                writer.chart(block)
    return writer.finish()


class _Writer:
    """Adds each block before a last, empty paragraph. The library's own way searches the whole document each time."""

    def __init__(self, title: str) -> None:
        self._document = blank(title)
        self._styles = {name: self._document.styles[name] for name in STYLES}
        self._end = self._document.add_paragraph()
        self._counting: dict[int, tuple[int, int]] = {}  # at each depth: the list's id, and its next number
        self._list_ids = count(100)  # past the template's own
        self._after_table = False

    def paragraph(self, spans: Sequence[Span], style: str) -> Paragraph:
        paragraph = self._end.insert_paragraph_before()
        self._fill(paragraph, spans, style)
        if self._after_table and not style.startswith(("Heading 1", "Quote")):  # a table has no space of its own
            paragraph.paragraph_format.space_before = Pt(12)
        self._after_table = False
        return paragraph

    def passage(self, passage: Passage) -> None:
        if not passage.depth:
            paragraph = self.paragraph(passage.spans, _PLAIN[passage.kind])
            if text_of(passage.spans).endswith(":"):
                paragraph.paragraph_format.keep_with_next = True
            return
        style = _LISTED[passage.kind] + ("" if passage.depth == 1 else f" {passage.depth}")
        paragraph = self.paragraph(passage.spans, style)
        if passage.kind == "numbered":
            numbered: Any = paragraph._p.get_or_add_pPr()
            numbered.get_or_add_numPr().get_or_add_numId().val = self._list_of(passage, style)

    def table(self, fitted: FittedTable) -> None:
        if self._after_table:  # or Word would join the two
            self._after_table = False
            self.paragraph((), CELL)
        rows = [*([(fitted.head, False)] if fitted.head else []), *zip(fitted.body, fitted.totals, strict=True)]
        table = self._document.add_table(len(rows), len(fitted.widths), TABLE)
        self._end._p.addprevious(table._tbl)
        table.autofit = False
        if not fitted.head:
            table._tbl.tblPr.replace(table._tbl.tblPr[-1], element('<w:tblLook w:val="0000" w:firstRow="0"/>'))
        for column, width in zip(table.columns, fitted.widths, strict=True):
            column.width = Pt(width)
        for index, (row, (cells, total)) in enumerate(zip(table.rows, rows, strict=True)):
            row._tr.get_or_add_trPr().append(element("<w:cantSplit/>"))
            if fitted.head and not index:
                row._tr.get_or_add_trPr().append(element("<w:tblHeader/>"))
            stays_with_next = index < len(rows) - 1 and (len(rows) <= look.KEPT_WHOLE or index < 2)
            for cell, spans, width, right in zip(row.cells, cells, fitted.widths, fitted.right, strict=True):
                cell.width, paragraph = Pt(width), cell.paragraphs[0]
                self._fill(paragraph, spans, CELL, fitted.size if fitted.size < STYLES[CELL][0] else None)
                if right:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
                if stays_with_next:
                    paragraph.paragraph_format.keep_with_next = True
                if total:
                    cell._tc.get_or_add_tcPr().append(element(f'<w:shd w:val="clear" w:fill="{TINT}"/>'))
        self._after_table = True

    def chart(self, chart: Chart) -> None:
        png, width, height = look.page_picture(chart, look.TEXT_WIDTH)
        paragraph = self.paragraph((), "Normal")
        paragraph.paragraph_format.line_spacing = 1
        picture: Any = paragraph.add_run().add_picture(BytesIO(png), Pt(width), Pt(height))._inline
        picture.docPr.set("descr", chart.title)
        picture.attrib.update({"distL": "0", "distR": "0"})

    def finish(self) -> bytes:
        if not self._after_table:  # a document may not end in a table
            self._document.element.body.remove(self._end._p)
        self._document.save(out := BytesIO())
        return out.getvalue()

    def _fill(self, paragraph: Paragraph, spans: Sequence[Span], style: str, size: float | None = None) -> None:
        paragraph._p.style = self._styles[style].style_id
        for span in spans:
            font = paragraph.add_run(span.text).font
            for mark, name in (("b", "bold"), ("i", "italic"), ("s", "strike")):
                if mark in span.styles:
                    setattr(font, name, True)
            if "code" in span.styles and style != CODE:
                font.name = "Consolas"
            if size:
                font.size = Pt(size)

    def _list_of(self, item: Passage, style: str) -> int:
        """The id of the numbering for a list item. Word counts on through a document unless each list has its own."""
        list_id, expected = self._counting.get(item.depth, (0, -1))
        if item.number != expected:
            numbering = self._document.part.numbering_part.element
            shape = numbering.num_having_numId(self._styles[style].element.pPr.numPr.numId.val).abstractNumId.val
            own = element(f'<w:num w:numId="{next(self._list_ids)}"><w:abstractNumId w:val="{shape}"/></w:num>')
            numbering.append(own)
            own.add_lvlOverride(0).add_startOverride(item.number)
            list_id = own.numId
        self._counting[item.depth] = list_id, item.number + 1
        return list_id
