"""PPTX: each slide's text, tables, charts, SmartArt, pictures, comments and speaker notes."""

import io
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.oxml import parse_xml
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from bot.core.evidence import Document, Image
from bot.core.language import _, ngettext
from bot.files import drawings, pictures
from bot.files.upload import Part, Summary, Unreadable, Upload, aside

_SLIDE_AREA = 9_144_000 * 6_858_000  # where a deck does not say


def read(file: Upload) -> list[Part]:
    deck = pptx.Presentation(io.BytesIO(file.data))
    area = (deck.slide_width or 0) * (deck.slide_height or 0) or _SLIDE_AREA
    uses = Counter(data for slide in deck.slides for data in {picture[0] for picture in _pictures(slide)})
    pages, found, small, has_text = [], [], set(), False
    for number, slide in enumerate(deck.slides, 1):
        lines = [line.replace("\v", "\n") for line in _slide(slide) if line.strip()]
        has_text |= bool(lines)
        length = sum(map(len, lines))
        for data, size, described in _pictures(slide):
            if pictures.is_template(uses[data], len(deck.slides)):
                continue
            if size / area > pictures.WORTH_SEEING:
                found.append((length, f"slide {number}", data))
                lines.append(aside(f"A picture. {described}"))
            else:
                small.add(data)
        hidden = ", hidden" if slide.element.get("show") in ("0", "false") else ""
        pages.append("\n".join([f"[Slide {number}{hidden}]", *lines]))

    found.sort(key=lambda picture: picture[0])  # fewest words, most need
    parts = pictures.embedded(file.name, [picture[1:] for picture in found], len(small), optional=has_text)
    shown = sum(isinstance(part, Image) for part in parts)
    if has_text:
        parts.append(Document(name=file.name, text="\n\n".join(pages)))
    elif not shown:
        raise Unreadable(_("it has no text. If its slides are pictures, send it as a PDF."))
    return [*parts, _summary(file.name, len(pages), shown)]


def _slide(slide: Any) -> Iterator[str]:
    yield from _shapes(slide.shapes)
    for link in slide.part.rels.values():
        match link.reltype.rpartition("/")[2]:
            case "chart" | "chartEx":
                yield from drawings.chart(parse_xml(link.target_part.blob))
            case "diagramData":
                yield from drawings.smartart(parse_xml(link.target_part.blob))
            case "comments":
                for comment in parse_xml(link.target_part.blob).iter("{*}cm"):
                    yield aside(f"Comment: {comment.findtext('{*}text') or drawings.words(comment)}")
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes and notes.text.strip():
        yield f"Speaker notes: {notes.text}"


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):  # stored back to front
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            for row in shape.table.rows:
                yield " | ".join(" ".join(cell.text.split()) for cell in row.cells)


def _pictures(slide: Any) -> Iterator[tuple[bytes, float, str]]:
    """Yield each picture of a slide, with its area and description.

    Some tools save a picture as a shape's fill, or as the background.
    """
    for picture in slide.element.iter(qn("a:blip")):
        link = slide.part.rels.get(picture.get(qn("r:embed")))
        if not link or link.is_external:
            continue
        shape = next(picture.iterancestors(qn("p:pic"), qn("p:sp")), picture)
        size = _area(shape.find("{*}spPr/{*}xfrm/{*}ext")) or math.inf  # it fills a placeholder, or the slide
        for group in shape.iterancestors(qn("p:grpSp")):
            outer, inner = (_area(group.find(f"{{*}}grpSpPr/{{*}}xfrm/{{*}}{tag}")) for tag in ("ext", "chExt"))
            size *= outer / inner if inner else 1
        names = shape.find(".//{*}cNvPr")
        yield link.target_part.blob, size, "" if names is None else names.get("descr", "")[:300]


def _area(extent: Any) -> float:
    return 0 if extent is None else float(extent.get("cx")) * float(extent.get("cy"))


def _summary(name: str, slides: int, shown: int) -> Summary:
    if not shown:
        return Summary(ngettext("Read {name}: {n} slide.", "Read {name}: {n} slides.", slides, name=name))
    return Summary(
        ngettext(
            "Read {name}: {n} slide, and {shown} of its pictures.",
            "Read {name}: {n} slides, and {shown} of its pictures.",
            slides,
            name=name,
            shown=shown,
        )
    )
