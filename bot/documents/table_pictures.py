"""A table as pictures for a phone: a document's table on narrow pages, each cut to its content."""

from io import BytesIO

import pypdfium2
from PIL import ImageChops
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate

from bot.core.grids import Grid
from bot.core.spans import text_of
from bot.documents import pdf_tables
from bot.documents.blocks import spelled_out
from bot.documents.measures import fitted
from bot.documents.typesetting import Typesetter

WIDTH, HEIGHT, MARGIN = 400, 640, 10  # points, which are about a phone's own
SCALE = 3
MOST_PICTURES = 4


def draw(grid: Grid) -> list[bytes]:
    grid = spelled_out(grid)
    setter = Typesetter("".join(text_of(cell) for row in grid.rows for cell in row))
    tables = fitted(grid, WIDTH - 2 * MARGIN, size=13, smallest=10.5)
    frame = Frame(0, 0, WIDTH, HEIGHT, MARGIN, MARGIN, MARGIN, MARGIN)
    document = BaseDocTemplate(out := BytesIO(), pagesize=(WIDTH, HEIGHT), pageTemplates=[PageTemplate(frames=[frame])])
    document.build([row for table in tables for row in pdf_tables.rows(table, setter)])
    if setter.lost_letters or document.page > MOST_PICTURES:
        return []
    pictures = []
    for page in pypdfium2.PdfDocument(out.getvalue()):
        image = page.render(SCALE).to_pil().convert("RGB")
        *_, bottom = ImageChops.invert(image).getbbox() or (image.height,)
        image.crop((0, 0, image.width, min(bottom + MARGIN * SCALE, image.height))).save(png := BytesIO(), "png")
        pictures.append(png.getvalue())
    return pictures
