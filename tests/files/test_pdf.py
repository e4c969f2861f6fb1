import PIL.Image
import pypdfium2 as pdfium
import pytest

from tests.files.samples import BARS, made_of, opened, pdf, saved

PROSE = "The parties agree. " * 80
CELLS = "20 20 60 20 re f 80 20 60 20 re f 20 40 60 30 re f 80 40 60 30 re f"


def pasted(width, height, pixel="a"):
    return f"q {width} 0 0 {height} 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID {pixel} EI Q"


def test_pages_keep_their_numbers():
    text, images, receipt = made_of("deck.pdf", pdf("Problem", "", "Ask"))
    assert text == "[Page 1]\nProblem\n\n[Page 2]\n\n\n[Page 3]\nAsk"
    assert (images, receipt) == ([], ["Read deck.pdf: 3 pages."])


def test_a_scan_is_needed_only_when_there_is_no_text_to_go_on():
    scan = saved(PIL.Image.new("RGB", (400, 200), "red"), "PDF")
    mixed = pdfium.PdfDocument(pdf("Cover"))
    mixed.import_pages(pdfium.PdfDocument(scan))
    text, (image,), receipt = made_of("deck.pdf", saved(mixed))
    assert (image.name, opened(image).size, image.optional) == ("deck.pdf, page 2", (1568, 784), True)
    assert opened(image).getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=3)
    assert "[Page 2]\n⟦This page has a picture" in text
    assert receipt == ["Read deck.pdf: 2 pages, with pictures of 1."]
    assert not made_of("scan.pdf", scan)[1][0].optional


@pytest.mark.parametrize(
    ("text", "drawing", "seen"),
    [
        ("Revenue", BARS, True),
        ("Churn", "20 20 m 100 80 l 200 40 l S", True),
        ("Product", pasted(150, 100), True),
        ("Logo", pasted(20, 20), False),
        ("Underlined", "20 90 200 1 re f", False),
        (PROSE, BARS, True),
        (PROSE, CELLS, False),
        (PROSE, pasted(300, 200), False),
    ],
    ids=["bars", "line", "screenshot", "logo", "rule", "report", "table", "scan with its text"],
)
def test_a_page_is_seen_when_its_meaning_is_in_a_picture(text, drawing, seen):
    assert bool(made_of("a.pdf", pdf((text, drawing)))[1]) == seen


def test_a_background_is_no_picture_but_screenshots_in_one_frame_are():
    assert not made_of("a.pdf", pdf(*[("Words", pasted(150, 100))] * 4))[1]
    assert len(made_of("a.pdf", pdf(*[("Words", pasted(150, 100, pixel)) for pixel in "abcd"]))[1]) == 4


def test_pages_with_the_fewest_words_are_seen_first_and_the_rest_are_counted(monkeypatch):
    monkeypatch.setattr("bot.files.pdf.MAX_ILLUSTRATIONS", 1)
    _, (image,), receipt = made_of("a.pdf", pdf(("Revenue by quarter", BARS), ("Churn", BARS)))
    assert image.name == "a.pdf, page 2"
    assert receipt[1].startswith("1 picture in a.pdf is left out")


def test_comments_and_form_fields_are_read():
    notes = "<</Subtype/Text/Rect[0 0 9 9]/T(Ann)/Contents(Too low)>><</Subtype/Widget/Rect[0 0 9 9]/T(Cap)/V($6M)>>"
    text, _, _ = made_of("safe.pdf", pdf("Terms", extra=f"/Annots[{notes}]"))
    assert text == "[Page 1]\nTerms\n⟦Comment by Ann: Too low⟧\n⟦Form field Cap: $6M⟧"
