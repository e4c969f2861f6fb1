"""PPTX: each slide's text, tables, chart data and speaker notes."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

import pptx
from pptx.shapes.group import GroupShape

from bot.core.evidence import Document
from bot.files.upload import Part, Unreadable, Upload


def read(file: Upload) -> list[Part]:
    slides = list(pptx.Presentation(io.BytesIO(file.data)).slides)
    texts = ["\n".join(filter(str.strip, _slide(slide))).replace("\v", "\n") for slide in slides]
    if not any(texts):
        raise Unreadable("it has no text. If its slides are pictures, send it as a PDF.")
    pages = (
        f"[Slide {number}{', hidden' if slide.element.get('show') == '0' else ''}]\n{text}"
        for number, (slide, text) in enumerate(zip(slides, texts, strict=True), 1)
    )
    parts: list[Part] = [Document(name=file.name, text="\n\n".join(pages))]
    if any(slide.element.xpath(".//p:pic | .//a:graphicData[contains(@uri, 'diagram')]") for slide in slides):
        parts.append(f"Pictures and SmartArt in {file.name} were not read. Send any that matter as images.")
    return parts


def _slide(slide: Any) -> Iterator[str]:
    yield from _shapes(slide.shapes)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) and notes.text.strip():
        yield f"Speaker notes: {notes.text}"


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):  # stored back to front
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield from (" | ".join(" ".join(cell.text.split()) for cell in row.cells) for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _chart(chart: Any) -> Iterator[str]:
    yield f"Chart: {chart.chart_title.text_frame.text if chart.has_title else ''}"
    try:
        for plot in chart.plots:
            yield " | ".join(["Series", *plot.categories])
            for series in plot.series:
                yield " | ".join([series.name, *("" if each is None else f"{each:.15g}" for each in series.values)])
    except (ValueError, NotImplementedError):  # python-pptx knows only the common kinds
        yield "(Its data could not be read.)"
