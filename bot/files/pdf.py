"""PDF: the text of each page, or a picture of a page that was scanned."""

import pypdfium2 as pdfium

from bot.core.evidence import Document
from bot.core.text import storable
from bot.files import pictures
from bot.files.limits import MAX_IMAGES
from bot.files.upload import Part, Unreadable, Upload

_STAMP = 40  # characters: a scanner's name or a page number, not the page's text


def read(file: Upload) -> list[Part]:
    pdf = _open(file.data)
    texts, scans, illustrated = [], [], False
    for number, page in enumerate(pdf, 1):
        text = _text(page)
        cover = _largest_picture(page)
        if (len(text) < _STAMP and cover > 0.5) or (not text and any(page.get_objects())):
            scans.append(number)
            text = f"{text}\n(This page is attached as an image.)".strip()
        else:
            illustrated |= cover > 0.1
        texts.append(text)
        page.close()
    if not any(texts):
        raise Unreadable("its pages are empty. Export it again.")
    if len(scans) > MAX_IMAGES:
        raise Unreadable(f"it has {len(scans)} scanned pages, and the limit is {MAX_IMAGES}. Send those that matter.")

    parts: list[Part] = [_picture(f"{file.name}, page {number}", pdf[number - 1]) for number in scans]
    if len(scans) < len(texts):
        pages = (f"[Page {number}]\n{text}" for number, text in enumerate(texts, 1))
        parts.append(Document(name=file.name, text="\n\n".join(pages)))
    if illustrated:
        parts.append(f"Pictures beside the text of {file.name} were not read. Send any that matter as images.")
    return parts


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("it is protected by a password. Send a copy without one.") from None
        raise Unreadable("it is damaged, cut off, or not a PDF. Export it again.") from None


def _text(page: pdfium.PdfPage) -> str:
    text = page.get_textpage().get_text_bounded().replace("\r\n", "\n")
    return storable(text.replace("\x02", "-").replace("\ufffe", "-")).strip()  # pdfium's hyphens at a line's end


def _largest_picture(page: pdfium.PdfPage) -> float:
    """As a share of the page."""
    bounds = (each.get_bounds() for each in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    area = max(((right - left) * (top - bottom) for left, bottom, right, top in bounds), default=0)
    return float(area / (page.get_width() * page.get_height()))


def _picture(name: str, page: pdfium.PdfPage) -> Part:
    return pictures.encode(name, page.render(scale=pictures.LONGEST_SIDE / max(page.get_size())).to_pil())
