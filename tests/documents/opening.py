"""Reads a finished document back, with other code than wrote it where there is any."""

import re
import zipfile
from io import BytesIO

import pypdfium2
from lxml import etree


def pages(pdf):
    return [page.get_textpage().get_text_bounded().replace("\r\n", "\n") for page in pypdfium2.PdfDocument(pdf)]


def parts(office):
    """Each XML part by name. Parsing them shows that they are well formed."""
    with zipfile.ZipFile(BytesIO(office)) as package:
        names = [name for name in package.namelist() if name.endswith((".xml", ".rels"))]
        return {name: etree.tostring(etree.fromstring(package.read(name)), encoding="unicode") for name in names}


def words(file):
    if file.name.endswith(".pdf"):
        return "\n".join(pages(file.data))
    shown = (
        xml for name, xml in parts(file.data).items() if re.fullmatch(r"word/document.xml|ppt/slides/\w+.xml", name)
    )
    return "\n".join("".join(etree.fromstring(xml).itertext()) for xml in shown)


def one_page(pdf):
    """The words of its one page, none of which may lie outside the margins."""
    (page,) = pypdfium2.PdfDocument(pdf)
    text = page.get_textpage()
    boxes = [text.get_rect(index) for index in range(text.count_rects())]
    assert all(left > 45 and bottom > 45 and right < 550 and top < 800 for left, bottom, right, top in boxes)
    return " ".join(text.get_text_range().split())
