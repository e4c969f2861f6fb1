import io
from datetime import date

import pptx
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
from pptx.util import Inches

from tests.files.samples import made_of, opened, png, saved


def deck(count):
    slides = pptx.Presentation()
    return slides, [slides.slides.add_slide(slides.slide_layouts[6]) for _ in range(count)]


def attach(slide, kind, xml):
    part = Part(PackURI(f"/ppt/{kind}.xml"), "application/xml", slide.part.package, xml.encode())
    slide.part.relate_to(part, f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}")


def test_slides_keep_their_numbers_notes_and_charts():
    slides, (first, second) = deck(2)
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    first.shapes.add_table(1, 1, 0, 10, 9, 9).table.cell(0, 0).text = "Cell"
    first.notes_slide.notes_text_frame.text = "Skip churn"
    months, dots = CategoryChartData(), XyChartData()
    months.categories = [date(2026, 1, 1), date(2026, 2, 1)]
    months.add_series("MRR", [None, 12.5], "[$€-407]#,##0")
    months.add_series("Churn", [0.07, 0.045], "0.0%")
    dots.add_series("Us").add_data_point(3, 9)
    second.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, months).chart.chart_title.text_frame.text = "Growth"
    second.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, 0, 0, 9, 9, dots)
    text, _, receipt = made_of("deck.pptx", saved(slides))
    assert text == (
        "[Slide 1]\nGrouped\nCell\nSpeaker notes: Skip churn\n\n"
        "[Slide 2]\nChart: Growth\nSeries | 2026-01-01 | 2026-02-01\nMRR |  | €12.5\nChurn | 7% | 4.5%\n"
        "Chart:\nSeries | 3\nUs | 9"
    )
    assert receipt == ["Read deck.pptx: 2 slides."]


def test_smartart_is_an_outline_and_comments_are_read():
    slides, (slide,) = deck(1)
    boxes = {"3": "Sales", "1": "CEO", "2": "Product"}
    points = "".join(f'<pt modelId="{id}"><t><p><r><t>{text}</t></r></p></t></pt>' for id, text in boxes.items())
    links = '<cxn srcId="1" destId="3" srcOrd="1"/><cxn srcId="1" destId="2" srcOrd="0"/><cxn srcId="0" destId="1"/>'
    attach(slide, "diagramData", f'<dataModel><pt modelId="0" type="doc"/>{points}{links}</dataModel>')
    attach(slide, "comments", "<cmLst><cm><text>Too flat</text></cm></cmLst>")
    text, _, _ = made_of("deck.pptx", saved(slides))
    assert text == "[Slide 1]\nDiagram:\n- CEO\n  - Product\n  - Sales\n⟦Comment: Too flat⟧"


def test_pictures_are_seen_unless_they_are_small_broken_or_on_every_slide():
    slides, pages = deck(3)
    for page in pages:
        page.shapes.add_textbox(0, 0, 9, 9).text = "Words"
        page.shapes.add_picture(png("white"), 0, 0, Inches(9))
    pages[0].shapes.add_picture(png("blue"), 0, 0, Inches(1))
    pages[1].shapes.add_picture(png("red"), 0, 0, Inches(6))
    pages[2].shapes.add_picture(io.BytesIO(png("green").read()[:60]), 0, 0, Inches(6))
    text, (image,), receipt = made_of("deck.pptx", saved(slides))
    assert (image.name, image.optional, opened(image).getpixel((0, 0))) == ("deck.pptx, slide 2", True, (255, 0, 0))
    assert "[Slide 2]\nWords\n⟦A picture." in text
    assert receipt[0].startswith("2 pictures in deck.pptx are left out")


def test_a_deck_of_nothing_but_pictures_needs_them():
    slides, (slide,) = deck(1)
    slide.shapes.add_picture(png("red"), 0, 0, Inches(9))
    text, (image,), _ = made_of("deck.pptx", saved(slides))
    assert not text and not image.optional
