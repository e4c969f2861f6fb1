"""Small files of each kind, made in memory."""

import io
import zipfile

import docx
import PIL.Image
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from bot.core.evidence import Document, Image
from bot.files import Upload, kinds

BARS = "20 20 20 30 re f 50 20 20 50 re f 80 20 20 70 re f"


def saved(thing, *args, **options):
    thing.save(data := io.BytesIO(), *args, **options)
    return data.getvalue()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def pdf(*pages, trailer="", extra=""):
    """A page is its text, or its text and a drawing. pdfium rebuilds the missing cross-reference table."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        text, drawing = (page, "") if isinstance(page, str) else page
        content = (text and f"BT /F {min(12, 300 / len(text)):f} Tf 20 100 Td ({text}) Tj ET ") + drawing
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]{font}{extra}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def memo():
    document = docx.Document()
    document.add_heading("Terms", 2)
    document.add_paragraph("Vesting", "List Bullet")
    changed = document.add_paragraph("The cap is ")._p
    changed.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>$8M</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>$6M</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Discount", "20%"], strict=True):
        cell.text = text
    document.sections[0].footer.paragraphs[0].text = "Draft"
    return saved(document)


def opened(image):
    return PIL.Image.open(io.BytesIO(image.data))


def png(colour):
    return io.BytesIO(saved(PIL.Image.new("RGB", (40, 30), colour), "PNG"))


def made_of(name, data):
    """The text, the pictures and the receipt."""
    parts = kinds.read(Upload(name, data))
    text = "".join(part.text for part in parts if isinstance(part, Document))
    receipt = [getattr(part, "text", part) for part in parts if not isinstance(part, Document | Image)]
    return text, [part for part in parts if isinstance(part, Image)], receipt
