"""Which pages of a PDF say something in a picture or a drawing."""

import ctypes
import itertools
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pypdfium2 as pdfium

from bot.files.pictures import WORTH_SEEING, is_template

_WORDY = 1200  # characters: a page of prose, where boxes are tables and a full-page picture is the paper
_THIN = 3  # points: a rule, or a cell's border
_BOX = 6  # segments, at most


@dataclass(frozen=True)
class Graphic:
    """Something on a page that is not text. The same mark on another page is equal to it."""

    left: int
    bottom: int
    right: int
    top: int
    share: float  # of the page
    curved: bool = False  # a shape that is no upright box, such as a slice or a line on a chart
    checksum: int | None = None  # of a picture


def marks_on(page: pdfium.PdfPage) -> set[Graphic]:
    marks, area = set(), page.get_width() * page.get_height()
    for thing in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE, pdfium.raw.FPDF_PAGEOBJ_PATH]):
        left, bottom, right, top = _bounds(thing)
        share = (right - left) * (top - bottom) / area
        if isinstance(thing, pdfium.PdfImage):
            marks.add(Graphic(left, bottom, right, top, share, checksum=zlib.crc32(thing.get_data())))
        elif min(right - left, top - bottom) > _THIN:
            marks.add(Graphic(left, bottom, right, top, share, curved=not _is_box(thing)))
    return marks


def template(pages: Sequence[set[Graphic]]) -> set[Graphic]:
    seen = Counter(mark for marks in pages for mark in marks)
    return {mark for mark, times in seen.items() if is_template(times, len(pages))}


def is_illustrated(marks: set[Graphic], text: str) -> bool:
    wordy = len(text) > _WORDY
    pictured = sum(mark.share for mark in marks if mark.checksum is not None and not (wordy and mark.share > 0.9))
    shapes = [mark for mark in marks if mark.checksum is None and mark.share < 0.9]
    curved = sum(shape.share for shape in shapes if shape.curved)
    if pictured > WORTH_SEEING or curved > WORTH_SEEING / 2:
        return True
    return _has_bars(shapes) if wordy else len(shapes) >= 3


def _has_bars(shapes: Sequence[Graphic]) -> bool:
    """Whether three boxes stand on one line at three heights, as bars do and a table's cells do not."""
    tops = defaultdict(set)
    for shape in shapes:
        tops[shape.bottom].add(shape.top)
    return any(len(heights) >= 3 for heights in tops.values())


def _is_box(path: pdfium.PdfObject) -> bool:
    segments = pdfium.raw.FPDFPath_CountSegments(path)
    if segments > _BOX:
        return False
    corners = []
    for index in range(segments):
        x, y = ctypes.c_float(), ctypes.c_float()
        pdfium.raw.FPDFPathSegment_GetPoint(pdfium.raw.FPDFPath_GetPathSegment(path, index), x, y)
        corners.append((x.value, y.value))
    return all(a[0] == b[0] or a[1] == b[1] for a, b in itertools.pairwise(corners))


def _bounds(thing: pdfium.PdfObject) -> list[int]:
    """An object's bounds on the page. pdfium gives them within the group that holds it."""
    bounds = thing.get_bounds()
    while thing.container:
        thing = thing.container
        bounds = thing.get_matrix().on_rect(*bounds)
    return [round(edge) for edge in bounds]
