"""What is told of a model, and of its next version."""

from openpyxl.comments import Comment

from bot.workbooks.differences import differences
from bot.workbooks.outline import LONGEST, outline
from tests.workbooks.books import Saved, load, plan, xlsx


def test_it_has_the_inputs_the_rows_and_their_headings():
    def comment(book):
        book["Inputs"]["B4"].comment = Comment("List price, before discounts", "Ada")
        book.create_sheet("Salaries").sheet_state = "hidden"
        book["Salaries"].append(["Ben's pay", "=Inputs!B4"])

    assert outline(load(plan(prepare=comment))).splitlines() == [
        "Sheet Inputs",
        "B1 Opening cash = 90000",
        "B2 Customers = 200",
        "B3 Monthly churn = 0.02 (2%)",
        "B4 Price = 50 # List price, before discounts",
        "Sheet Plan",
        "B1 2027-01, C1 2027-02, D1 2027-03, E1 2027-04, F1 2027-05, G1 2027-06",
        "B2:G2 Customers → 206, …, 234.247",
        "B3:G3 Closing cash → 80300, …, 36094.1",
    ]


def test_a_long_list_of_data_does_not_crowd_out_the_rest():
    data = {f"{column}{row}": held for row in range(1, 900) for column, held in (("A", f"Deal {row}"), ("B", row * 7))}
    told = outline(load(xlsx(Deals=data, Plan={"A1": "Revenue", "B1": Saved("SUM(Deals!B:B)", 2_831_850)})))
    assert len(told) <= LONGEST and "B1 Revenue → 2831850" in told and "more lines" in told


def test_a_new_version_is_matched_by_label():
    old = xlsx(S={"A1": "Price", "B1": 50, "A2": "Revenue", "B2": Saved("B1*1000", 50_000)})
    new = xlsx(S={"A1": "Our plan", "A2": "Price", "B2": 60, "A3": "Revenue", "B3": Saved("B2*1000", 60_000)})
    assert differences(load(old), load(new)) == (
        ["Price ('S'!B2): 50 → 60"],
        ["Revenue ('S'!B3): 50\u202f000 → 60\u202f000"],
    )
    assert differences(load(old), load(old)) == ([], [])
