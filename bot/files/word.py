"""DOCX as Markdown, read as if its tracked changes had been accepted.

python-docx's own `text` leaves out tracked insertions, content controls and text boxes, which is where a contract's
latest terms tend to be. So the text is taken from its XML.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from bot.core.evidence import Document
from bot.files.upload import Part, Unreadable, Upload

_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # a second copy, for old readers
_SKIPPED = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), _FALLBACK}
_ASIDES = ("header", "footer", "footnotes", "endnotes", "comments")


def read(file: Upload) -> list[Part]:
    document = docx.Document(io.BytesIO(file.data))
    headings = {style.style_id: re.fullmatch(r"Heading (\d)", style.name or "") for style in document.styles}
    prefixes = {style: "#" * int(level[1]) + " " for style, level in headings.items() if level}
    blocks = list(_blocks(document.element.body, prefixes))
    for link in document.part.rels.values():
        if (kind := link.reltype.rpartition("/")[2]) in _ASIDES:
            aside = list(_blocks(parse_xml(link.target_part.blob), {}))
            blocks += [f"[{kind.capitalize()}]", *aside] if aside else []
    if not blocks:
        raise Unreadable("it has no text. If it is made of pictures, send it as a PDF.")
    parts: list[Part] = [Document(name=file.name, text="\n\n".join(blocks))]
    if document.inline_shapes:
        parts.append(f"Pictures and charts in {file.name} were not read. Send any that matter as images.")
    return parts


def _blocks(parent: Any, prefixes: dict[str, str]) -> Iterator[str]:
    for element in parent:
        if element.tag == qn("w:p"):
            if text := _text(element).strip():
                listed = element.xpath("w:pPr/w:numPr") or (element.style or "").startswith("List")
                yield prefixes.get(element.style, "- " if listed else "") + text
        elif element.tag == qn("w:tbl"):
            yield "\n".join(map(_row, element.xpath("w:tr | w:sdt/w:sdtContent/w:tr")))
        else:
            label = f"[^{element.get(qn('w:id'))}] " if element.tag == qn("w:footnote") else ""
            yield from (label + block for block in _blocks(element, prefixes))


def _row(row: Any) -> str:
    cells = row.xpath("w:tc | w:sdt/w:sdtContent/w:tc")
    return " | ".join(" ".join(_text(cell).split()) + " |" * (cell.grid_span - 1) for cell in cells)


def _text(element: Any) -> str:
    if element.tag in _SKIPPED:
        return ""
    if element.tag == qn("w:t"):
        return element.text or ""
    if element.tag == qn("w:footnoteReference"):
        return f"[^{element.get(qn('w:id'))}]"
    text = _CHARACTERS.get(element.tag) or "".join(map(_text, element))
    return f"\n{text}\n" if element.tag == qn("w:p") else text
