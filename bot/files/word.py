"""DOCX as Markdown, with their clause numbers.

anydoc counts the clauses, and reads tracked changes as accepted. It passes over comments, headers and what was
deleted, which is where a negotiation is. So those are first written into the document, each beside its paragraph.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

import anydoc
import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from bot.core.evidence import Document
from bot.core.language import _, ngettext
from bot.files import pictures
from bot.files.upload import Part, Summary, Unreadable, Upload, aside

_PAGE_AREA = 5_943_600 * 8_229_600  # inside a letter page's margins
_PICTURES = "//a:blip | //*[local-name() = 'imagedata'][not(ancestor::*[local-name() = 'Fallback'])]"  # new and old
_PADDED = "\U0010fff0"  # a private character, put before a number that is to have two digits
_WORDS = (qn("w:t"), qn("w:delText"))
_GAPS = (qn("w:p"), qn("w:tab"), qn("w:br"))
_CHANGES = {
    qn("w:ins"): "inserted",
    qn("w:del"): "deleted",
    qn("w:moveFrom"): "moved away",
    qn("w:moveTo"): "moved here",
}


def read(file: Upload) -> list[Part]:
    document = docx.Document(io.BytesIO(file.data))
    _number_as_word_does(document)
    changes, comments = _write_changes(document), _write_comments(document)
    found, small = _mark_pictures(document)
    text = "\n\n".join([_markdown(document), *dict.fromkeys(_margins(document))]).strip()
    if not text:
        raise Unreadable(_("it has no text. If it is made of pictures, send it as a PDF."))
    summary = ngettext("Read {name}: {n} word.", "Read {name}: {n} words.", len(text.split()), name=file.name)
    parts = [Document(name=file.name, text=text), Summary(summary), *pictures.embedded(file.name, found, small)]
    if changes:
        parts.append(
            ngettext(
                "{name} has {n} tracked change. It is read as accepted, and marked.",
                "{name} has {n} tracked changes. They are read as accepted, and each is marked.",
                changes,
                name=file.name,
            )
        )
    if comments:
        parts.append(ngettext("Read {n} comment in {name}.", "Read {n} comments in {name}.", comments, name=file.name))
    return parts


def _markdown(document: Any) -> str:
    saved = io.BytesIO()
    document.save(saved)
    text = anydoc.to_markdown_bytes(saved.getvalue(), "docx", ocr="reject")  # or it could go to a server
    return re.sub(rf"{_PADDED}(\d*)", lambda number: number[1].zfill(2), text).strip()


def _number_as_word_does(document: Any) -> None:
    """Adjust the document so that its clauses are numbered as in Word.

    A struck-out clause and a bare section break take no number, and "Section 1.01" keeps its zero.
    """
    for paragraph in document.element.xpath("//w:p[w:pPr[w:sectPr or w:rPr/w:del or w:rPr/w:moveFrom]]"):
        if not paragraph.xpath(".//w:t[not(ancestor::w:moveFrom)]"):
            paragraph.remove(paragraph.pPr)
    for part in _related(document, "numbering"):
        for level in part.element.xpath("//w:lvl[w:numFmt/@w:val = 'decimalZero']"):
            own = f"%{int(level.get(qn('w:ilvl'))) + 1}"
            for label in level.getparent().iter(qn("w:lvlText")):
                label.set(qn("w:val"), label.get(qn("w:val"), "").replace(own, _PADDED + own))


def _write_changes(document: Any) -> int:
    count = 0
    for change in list(document.element.iter(*_CHANGES)):
        if text := _text(change):
            _remark(change, f"Tracked change: {_author(change)} {_CHANGES[change.tag]} “{text}”")
            count += 1
    return count


def _write_comments(document: Any) -> int:
    anchors = {each.get(qn("w:id")): each for each in document.element.iter(qn("w:commentReference"))}
    comments = [comment for part in _related(document, "comments") for comment in part.element]
    for comment in comments:
        anchor = anchors.get(comment.get(qn("w:id")))
        remark = f"Comment by {_author(comment)}: {_text(comment)}"
        _remark(document.element.body if anchor is None else anchor, remark)
    return len(comments)


def _mark_pictures(document: Any) -> tuple[list[tuple[str, bytes]], int]:
    """Mark the pictures worth seeing in the text. Returns them, and how many others there are."""
    found: list[tuple[str, bytes]] = []
    small = 0
    for picture in document.element.xpath(_PICTURES):
        part = document.part.related_parts.get(picture.get(qn("r:embed")) or picture.get(qn("r:id")))
        size = next(picture.iterancestors(qn("w:drawing")), picture).find(".//{*}extent")
        if part and (size is None or int(size.get("cx")) * int(size.get("cy")) > pictures.WORTH_SEEING * _PAGE_AREA):
            found.append((f"picture {len(found) + 1}", part.blob))
            _remark(picture, f"Picture {len(found)}")
        else:
            small += 1
    return found, small


def _margins(document: Any) -> Iterator[str]:
    for kind in ("header", "footer"):
        for part in _related(document, kind):
            if text := _text(part.element):
                yield aside(f"Page {kind}: {text}")


def _remark(beside: Any, text: str) -> None:
    """Add a remark at the end of an element's paragraph, so that the clause still reads as a sentence."""
    paragraph = next(beside.iterancestors(qn("w:p")), None)
    if paragraph is None:
        paragraph = OxmlElement("w:p")
        beside.append(paragraph)
    paragraph.add_r().text = f" {aside(text)}"


def _related(document: Any, kind: str) -> list[Any]:
    return [link.target_part for link in document.part.rels.values() if link.reltype.endswith(f"/{kind}")]


def _text(element: Any) -> str:
    pieces = element.iter(*_WORDS, *_GAPS)
    return "".join(" " if piece.tag in _GAPS else piece.text or "" for piece in pieces).strip()


def _author(element: Any) -> str:
    return str(element.get(qn("w:author")) or "someone")
