import io
import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import PIL.Image
import pptx
import pypdfium2 as pdfium
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from bot.core.errors import UserError
from bot.files import Upload, archives, check_limits, collect, kinds, limits, read
from bot.files.upload import Unreadable

MB = 2**20


def saved(thing, *args, **options):
    thing.save(data := io.BytesIO(), *args, **options)
    return data.getvalue()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def pdf(*pages, trailer=""):
    """pdfium rebuilds the missing cross-reference table."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for text in pages:
        content = text and f"BT /F 12 Tf 20 100 Td ({text}) Tj ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]{font}/Contents {len(objects) + 2} 0 R>>")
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


def deck():
    slides = pptx.Presentation()
    first, second = (slides.slides.add_slide(slides.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text = "Traction"
    first.notes_slide.notes_text_frame.text = "Skip churn"
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    second.shapes.add_table(1, 1, 0, 10, 9, 9).table.cell(0, 0).text = "Cell"
    chart = CategoryChartData()
    chart.categories = ["Q1", "Q2"]
    chart.add_series("MRR", [10, 12.5])
    second.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 20, 9, 9, chart)
    return saved(slides)


def opened(image):
    return PIL.Image.open(io.BytesIO(image.data))


async def test_a_request_is_sorted_into_documents_images_and_tables():
    reading = await read(
        [
            Upload("plan.md", "Our café\r\n".encode("cp1252")),
            Upload("photo", saved(PIL.Image.new("RGB", (9, 9)), "JPEG")),
            Upload("Revenue.csv", "month\tmrr\r\n2026-01\t1.234\r\n".encode("utf-16")),
            Upload("revenue.tsv", b"a\tb\n1\t5\n"),
        ]
    )
    assert [(each.name, each.text) for each in reading.documents] == [("plan.md", "Our café\n")]
    assert [each.name for each in reading.images] == ["photo"]
    assert [each.name for each in reading.datasets] == ["revenue", "revenue_2"]
    assert reading.notes[0].startswith("Table revenue: Column mrr is ambiguous")


def test_importing_loads_no_parser():
    heavy = {"duckdb", "PIL", "pypdfium2", "docx", "pptx", "openpyxl", "charset_normalizer", "sqlalchemy"}
    code = "import sys, bot.files, bot.tables.query; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_pdf_pages_keep_their_numbers():
    (document,) = kinds.read(Upload("deck.pdf", pdf("Problem", "", "Ask")))
    assert document.text == "[Page 1]\nProblem\n\n[Page 2]\n\n\n[Page 3]\nAsk"


def test_a_scanned_page_becomes_an_image():
    mixed = pdfium.PdfDocument(pdf("Cover"))
    mixed.import_pages(pdfium.PdfDocument(saved(PIL.Image.new("RGB", (400, 200), "red"), "PDF")))
    image, document = kinds.read(Upload("deck.pdf", saved(mixed)))
    assert (image.name, opened(image).size) == ("deck.pdf, page 2", (1568, 784))
    assert opened(image).getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=3)
    assert document.text.endswith("[Page 2]\n(This page is attached as an image.)")


def test_a_docx_reads_with_its_changes_accepted():
    (document,) = kinds.read(Upload("safe.docx", memo()))
    assert document.text == "## Terms\n\n- Vesting\n\nThe cap is $6M\n\nDiscount | 20%\n\n[Footer]\n\nDraft"


def test_slides_keep_their_numbers_notes_and_chart_data():
    (document,) = kinds.read(Upload("deck.pptx", deck()))
    assert document.text == (
        "[Slide 1]\nTraction\nSpeaker notes: Skip churn\n\n"
        "[Slide 2]\nGrouped\nCell\nChart: \nSeries | Q1 | Q2\nMRR | 10 | 12.5"
    )


def test_a_photo_is_turned_upright_and_made_small():
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    photo = saved(PIL.Image.effect_noise((2000, 1000), 60), "JPEG", exif=exif)
    (image,) = kinds.read(Upload("board.jpg", photo))
    assert (image.media_type, opened(image).size, dict(opened(image).getexif())) == ("image/jpeg", (784, 1568), {})


def test_transparency_becomes_white():
    (image,) = kinds.read(Upload("logo.png", saved(PIL.Image.new("RGBA", (4, 4)), "PNG")))
    assert (image.media_type, opened(image).getpixel((0, 0))) == ("image/png", (255, 255, 255))


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
UNREADABLE = {
    "empty.txt": (lambda: b"", "empty"),
    "blank.txt": (lambda: b" \n", "empty"),
    "long.txt": (lambda: b"a" * 6_000_000, "characters"),
    "program.exe": (lambda: bytes(range(256)) * 9, "not supported"),
    "old.xls": (lambda: b"anything", "Save it as XLSX"),
    "cut.pdf": (lambda: b"%PDF-1.7 cut off", "damaged"),
    "blank.pdf": (lambda: pdf(""), "empty"),
    "locked.pdf": (lambda: pdf("Secret", trailer=LOCK), "password"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(99), "password"),
    "cut.docx": (lambda: memo()[:999], "damaged"),
    "other.pptx": (memo, "damaged"),
    "blank.docx": (lambda: saved(docx.Document()), "no text"),
    "bomb.xlsx": (lambda: zipped({"sheet.xml": bytes(101 * MB)}), "101 MB, and the limit is 100 MB"),
    "bomb.png": (lambda: saved(PIL.Image.new("1", (12_000, 12_000)), "PNG"), "megapixels"),
    "cut.png": (lambda: saved(PIL.Image.effect_noise((99, 99), 9), "PNG")[:999], "damaged"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_has_a_reason(name):
    make, reason = UNREADABLE[name]
    with pytest.raises(Unreadable, match=reason):
        kinds.read(Upload(name, make()))


async def test_the_refusal_names_the_file():
    with pytest.raises(UserError, match=r"^deck\.pdf cannot be read: it is damaged"):
        await read([Upload("notes.txt", b"fine"), Upload("deck.pdf", b"%PDF-1.7 cut off")])


async def test_a_slow_reader_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.001)
    with pytest.raises(UserError, match=r"deck\.pdf .* took more than"):
        await read([Upload("deck.pdf", pdf("Ask"))])


WHOLE = {"a.pdf": pdf("Ask"), "a.docx": memo(), "a.png": saved(PIL.Image.new("P", (9, 9)), "PNG")}
WHOLE["a.zip"] = zipped({"plan.md": "Raise prices"})


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(sorted(WHOLE)), st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_damage_gives_content_or_a_reason(name, where, noise):
    at = int(where * len(WHOLE[name]))
    file = Upload(name, WHOLE[name][:at] + noise + WHOLE[name][at + len(noise) :])
    try:
        assert archives.unpack(file) if name == "a.zip" else kinds.read(file)
    except Unreadable as reason:
        assert str(reason).endswith(".")


@pytest.mark.parametrize(
    ("sizes", "limit"),
    [([20 * MB + 1], r"file0 is 20\.1 MB.* 20 MB"), ([1] * 31, "30 files"), ([20 * MB] * 6, "file5.* 100 MB")],
)
def test_limits_are_named(sizes, limit):
    check_limits([("full", 20 * MB), *[("small", 1)] * 29])
    with pytest.raises(UserError, match=limit):
        check_limits([(f"file{index}", size) for index, size in enumerate(sizes)])


TREE = {
    ".gitignore": b"*.log\nbuild/\n!\n",
    ".env": b"KEY=dummy",
    "__MACOSX/plan.md": b"clutter",
    "app.log": b"ignored",
    "build/out.js": b"ignored",
    "font.bin": bytes(range(256)),
    "plan.md": b"Raise prices",
    "src/.gitignore": b"!keep.log\n",
    "src/__init__.py": b"",
    "src/drop.log": b"ignored",
    "src/keep.log": b"kept",
}


async def test_a_zip_is_read_without_hidden_or_ignored_files_or_links():
    link = zipfile.ZipInfo("link.md")
    link.external_attr = 0o120777 << 16
    reading = await read([Upload("repo.zip", zipped(TREE | {link: "plan.md"}))])
    assert [each.name for each in reading.documents] == ["repo.zip/plan.md", "repo.zip/src/keep.log"]
    assert len(reading.notes) == 1 and reading.notes[0].startswith("Skipped. repo.zip/font.bin")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: {f"{index}.txt": "x" for index in range(31)}, "30 files"),
        (lambda: {"big.txt": bytes(21 * MB)}, r"all\.zip/big\.txt is 21 MB"),
        (lambda: {".env": "x"}, "no files"),
    ],
)
def test_a_zip_keeps_to_the_limits(make, reason):
    with pytest.raises((UserError, Unreadable), match=reason):
        archives.unpack(Upload("all.zip", zipped(make())))


async def test_a_zip_with_nothing_readable_is_refused():
    with pytest.raises(UserError, match=r"None of the files.*inner\.zip"):
        await read([Upload("all.zip", zipped({"inner.zip": zipped({"a.txt": "x"})}))])


@pytest.fixture
def repo(tmp_path, monkeypatch):
    for name, content in (TREE | {".git/HEAD": b"x"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "link.md").symlink_to("plan.md")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("paths", "found"),
    [
        (["."], {"font.bin": True, "plan.md": True, "src/keep.log": True}),
        (["src"], {"src/keep.log": True}),
        (["app.log", "src", "src/keep.log"], {"app.log": False, "src/keep.log": False}),
    ],
)
def test_a_folder_is_collected_as_git_sees_it(repo, paths, found):
    assert [(each.name, each.optional) for each in collect([*map(Path, paths)])] == list(found.items())


def test_a_missing_path_is_named(repo):
    with pytest.raises(UserError, match=r"nowhere\.md cannot be read"):
        collect([Path("nowhere.md")])
