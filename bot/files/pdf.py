"""PDF: the text of each page, and a picture of each page that the text does not do justice to."""

import ctypes
import re
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium

from bot.core.evidence import Document
from bot.core.language import _, ngettext
from bot.core.text import storable
from bot.files import pdf_layout, pdf_tables, pdf_words, pictures
from bot.files.limits import MAX_ILLUSTRATIONS, MAX_IMAGES
from bot.files.pdf_tables import PageTable
from bot.files.upload import Part, Summary, Unreadable, Upload, aside, damaged, locked

_STAMP = 40  # characters: a scanner's name or a page number, not the page's text
_LINE_ENDS_IN_A_FIGURE = re.compile(r"\d.{0,5}$", re.MULTILINE)
_PICTURED = aside("This page has a picture, a chart or a table that its text does not show.")


def read(file: Upload) -> list[Part]:
    pdf = _open(file.data)
    texts, marks = {}, {}
    tables: list[PageTable] = []
    tangled = set()  # pages with a table that only a picture shows truly
    for number, page in enumerate(pdf, 1):
        texts[number], tables = _text(page, tables[-1] if tables else None)
        if any(table.has_blanks() and table.is_tangled() for table in tables):
            tangled.add(number)
        marks[number] = pdf_layout.marks_on(page)
        page.close()
    template = pdf_layout.template(list(marks.values()))
    scans = [number for number, text in texts.items() if _is_scan(marks[number], text)]
    drawn = [number for number, text in texts.items() if pdf_layout.is_illustrated(marks[number] - template, text)]
    drawn = sorted({*drawn, *tangled} - set(scans), key=lambda number: len(texts[number]))  # fewest words, most need
    if not scans and not any(texts.values()):
        raise Unreadable(_("its pages are empty. Export it again."))
    if len(scans) > MAX_IMAGES:
        raise Unreadable(
            _(
                "it has {pages} scanned pages, and the limit is {limit}. Send those that matter.",
                pages=len(scans),
                limit=MAX_IMAGES,
            )
        )

    has_text = any(text for number, text in texts.items() if number not in scans)
    shown = [*scans, *drawn[:MAX_ILLUSTRATIONS]]
    parts: list[Part] = [_picture(file, pdf, number, optional=has_text) for number in shown]
    if has_text:
        for number in (*scans, *drawn):
            texts[number] = f"{texts[number]}\n{_PICTURED}".strip()
        pages = (f"[Page {number}]\n{text}" for number, text in texts.items())
        parts.append(Document(name=file.name, text="\n\n".join(pages)))
    summary = _summary(file.name, len(texts), len(shown))
    return [*parts, summary, *pictures.left_out(file.name, len(drawn[MAX_ILLUSTRATIONS:]))]


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        has_password = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise (locked() if has_password else damaged()) from None


def _is_scan(marks: set[pdf_layout.Graphic], text: str) -> bool:
    if not text:
        return bool(marks)
    return len(text) < _STAMP and any(mark.checksum is not None and mark.share > 0.5 for mark in marks)


def _text(page: pdfium.PdfPage, before: PageTable | None) -> tuple[str, list[PageTable]]:
    """The page's text, and its tables. `before` is the last table of the page before."""
    textpage = page.get_textpage()
    text, tables = textpage.get_text_bounded(), []
    if _LINE_ENDS_IN_A_FIGURE.search(text):
        characters = _characters(textpage)
        tables = pdf_tables.find(pdf_words.lines(page, textpage, characters), before)
        if with_blanks := [table for table in tables if table.has_blanks() and not table.is_tangled()]:
            text = pdf_tables.written_into(characters, with_blanks)
    text = text.replace("\r\n", "\n")
    text = text.replace("\x02", "-").replace("\ufffe", "-")  # pdfium's hyphens at a line's end
    return storable("\n".join([text, *_annotations(page)])).strip(), tables


def _characters(textpage: pdfium.PdfTextPage) -> str:
    """The text with one character for each of pdfium's, so that an index gives a place on the page."""
    text: str = textpage.get_text_range()
    if len(text) == textpage.count_chars():
        return text
    codes = (pdfium.raw.FPDFText_GetUnicode(textpage, index) for index in range(textpage.count_chars()))
    return "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)


def _annotations(page: pdfium.PdfPage) -> Iterator[str]:
    """Yield a page's comments and filled-in form fields, which are not in its text."""
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.raw.FPDFPage_GetAnnot(page, index)
        kind = pdfium.raw.FPDFAnnot_GetSubtype(annotation)
        title, value, comment = (_entry(annotation, key) for key in (b"T", b"V", b"Contents"))
        pdfium.raw.FPDFPage_CloseAnnot(annotation)
        if kind == pdfium.raw.FPDF_ANNOT_WIDGET and value:
            yield aside(f"Form field {title}: {value}")
        elif comment and kind not in (pdfium.raw.FPDF_ANNOT_LINK, pdfium.raw.FPDF_ANNOT_POPUP):
            yield aside(f"Comment by {title or 'someone'}: {comment}")


def _entry(annotation: Any, key: bytes) -> str:
    size = pdfium.raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    pdfium.raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer).decode("utf-16-le", errors="replace").rstrip("\0")


def _picture(file: Upload, pdf: pdfium.PdfDocument, number: int, *, optional: bool) -> Part:
    page = pdf[number - 1]
    drawn = page.render(scale=pictures.LONGEST_SIDE / max(page.get_size())).to_pil()
    return pictures.encode(f"{file.name}, page {number}", drawn, optional=optional)


def _summary(name: str, pages: int, shown: int) -> Summary:
    if not shown:
        return Summary(ngettext("Read {name}: {n} page.", "Read {name}: {n} pages.", pages, name=name))
    return Summary(
        ngettext(
            "Read {name}: {n} page, with a picture of it.",
            "Read {name}: {n} pages, with pictures of {shown}.",
            pages,
            name=name,
            shown=shown,
        )
    )
