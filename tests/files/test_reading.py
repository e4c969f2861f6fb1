import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import UserError
from bot.core.isolation import isolated
from bot.core.language import speaking, spoken
from bot.files import Upload, archives, check_limits, collect, kinds, limits, read
from bot.files.upload import Unreadable
from tests.files.samples import memo, opened, pdf, saved, zipped

MB = 2**20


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
    assert reading.notes[0] == "Read plan.md: 1 line."
    assert any(note.startswith("plan.md is not Unicode, and was read as windows-1252.") for note in reading.notes)
    assert any("ambiguous" in note for note in reading.notes)


def test_importing_loads_no_parser():
    heavy = {"duckdb", "PIL", "pypdfium2", "docx", "pptx", "openpyxl", "anydoc", "trafilatura", "httpx2", "sqlalchemy"}
    code = "import sys, bot.files, bot.tables.execution; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_a_photo_is_turned_upright_and_made_small():
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    photo = saved(PIL.Image.effect_noise((2000, 1000), 9), "JPEG", exif=exif)
    (image,) = kinds.read(Upload("board.jpg", photo))
    assert (image.media_type, opened(image).size, dict(opened(image).getexif())) == ("image/jpeg", (784, 1568), {})


def test_even_a_grainy_photo_is_light_enough_to_send_fifty():
    (image,) = kinds.read(Upload("grain.png", saved(PIL.Image.effect_noise((1500, 1500), 90), "PNG")))
    assert limits.MAX_IMAGE_BYTES / 3 < len(image.data) <= limits.MAX_IMAGE_BYTES


def test_an_iphones_photo_opens_upright():
    (image,) = kinds.read(Upload("IMG_1.HEIC", Path(__file__).with_name("photo.heic").read_bytes()))
    assert opened(image).size == (64, 128)
    assert opened(image).getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=5)


def test_transparency_becomes_white():
    (image,) = kinds.read(Upload("logo.png", saved(PIL.Image.new("RGBA", (4, 4)), "PNG")))
    assert (image.media_type, opened(image).getpixel((0, 0))) == ("image/png", (255, 255, 255))


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
UNREADABLE = {
    "empty.txt": (lambda: b"", "empty"),
    "blank.txt": (lambda: b" \n", "empty"),
    "long.txt": (lambda: b"a" * 6_000_000, "characters"),
    "program.exe": (lambda: bytes(range(256)) * 9, "not supported"),
    "old.doc": (lambda: b"anything", "Save it as DOCX"),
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
    assert reading.notes[-1].startswith("Skipped repo.zip/font.bin: this kind of file")


async def test_the_receipt_for_many_files_is_short():
    texts = [Upload(f"{number}.md", b"words") for number in range(9)]
    reading = await read([*texts, Upload("a.txt", b" ", optional=True), Upload("b.txt", b" ", optional=True)])
    assert reading.notes == ("Read 9 files.", "Skipped a.txt, b.txt: it is empty. Check that it was saved.")


async def test_the_limit_on_text_is_for_all_files_together(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 9)
    with pytest.raises(UserError, match=r"With b\.txt, the files have more than 9 characters"):
        await read([Upload("a.txt", b"words"), Upload("b.txt", b"words")])


async def test_a_child_process_speaks_the_askers_language():
    with speaking("uk"):
        assert await isolated(spoken, seconds=60) == "uk"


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
