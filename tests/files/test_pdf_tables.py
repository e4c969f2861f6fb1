import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from tests.files.samples import made_of

HEADER = ["Account", "Jan", "Feb", "Mar"]
ROWS = [["Advice", "", "", "2,250.00"], ["Licence fees", "70.00", "", "(30.00)"]]


def report(*pages, left_aligned_header=False, by_column=False, rotation=0):
    """Amounts are aligned right, in columns 100 points wide."""
    canvas = Canvas(data := io.BytesIO(), pagesize=(600, 600))
    for rows in pages:
        canvas.setPageRotation(rotation)
        canvas.transform(*((0, 1, -1, 0, 600, 0) if rotation else (1, 0, 0, 1, 0, 0)))
        canvas.drawString(50, 560, "Profit and loss")
        cells = [(column, line, text) for line, row in enumerate(rows) for column, text in enumerate(row)]
        for column, line, text in sorted(cells) if by_column else cells:
            if column == 0 or (left_aligned_header and line == 0):
                canvas.drawString(50 + 100 * column, 500 - 16 * line, text)
            else:
                canvas.drawRightString(145 + 100 * column, 500 - 16 * line, text)
        canvas.showPage()
    canvas.save()
    return made_of("report.pdf", data.getvalue())[0]


def tabled(text):
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in text.splitlines() if line.startswith("|")]


@pytest.mark.parametrize("drawn", [{}, {"left_aligned_header": True}, {"by_column": True}, {"rotation": 90}], ids=str)
def test_an_amount_stays_under_its_month(drawn):
    text = report([HEADER, *ROWS], **drawn)
    assert text.startswith("[Page 1]\nProfit and loss\n| Account") and tabled(text) == [HEADER, *ROWS]


def test_a_table_that_goes_on_over_the_page_gets_its_header_again():
    assert tabled(report([HEADER, *ROWS], ROWS[:1]).partition("[Page 2]")[2]) == [HEADER, ROWS[0]]


def test_a_full_table_is_left_as_it_is():
    assert report([HEADER, ["Fees", "1", "2", "3"]]).endswith("Account Jan Feb Mar\nFees 1 2 3")


AMOUNTS = st.sampled_from(["", "", "7", "$1,200.50", "1 200,50 €", "-45.00", "(9)", "12%"])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(AMOUNTS, min_size=3, max_size=3).filter(any), min_size=1, max_size=5))
def test_any_blank_cells_are_kept(amounts):
    rows = [HEADER, *(["Item", *row] for row in amounts), ROWS[0]]
    assert tabled(report(rows)) == rows


def test_a_table_whose_columns_cannot_be_told_apart_goes_as_a_picture():
    canvas = Canvas(data := io.BytesIO())
    words = [(50, 700, "Account"), (200, 700, "Jan"), (240, 700, "Feb"), (400, 700, "Mar"), (50, 680, "Fees")]
    for x, y, text in [*words, (200, 680, "1,000,000.00"), (50, 660, "Ads"), (200, 660, "7"), (240, 660, "9")]:
        canvas.drawString(x, y, text)
    canvas.save()
    text, pictures, _ = made_of("report.pdf", data.getvalue())
    assert len(pictures) == 1 and not tabled(text)
