import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches

from bot.library.locations import passage
from tests.files.samples import made_of, memo, png, saved

W = nsdecls("w")


def contract(*clauses, second=("decimal", "%1.%2")):
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/></w:lvl>'
        for level, (kind, label) in enumerate([("decimal", "%1."), second, ("lowerLetter", "(%3)")])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {W} w:abstractNumId="90">{levels}</w:abstractNum>'))
    series = numbering.add_num(90).numId
    for level, text in clauses:
        numbered = document.add_paragraph(text)._p.get_or_add_pPr().get_or_add_numPr()
        numbered.get_or_add_ilvl().val, numbered.get_or_add_numId().val = level, series
    return document


def test_clauses_keep_their_numbers_comments_and_deletions():
    document = contract((0, "Price"), (0, "Rights"), (1, ""), (1, "One seat."), (1, "A veto on:"), (2, "a sale"))
    struck, seat = document.paragraphs[2:4]
    struck._p.pPr.append(parse_xml(f'<w:rPr {W}><w:del w:author="Ann"/></w:rPr>'))
    struck._p.append(parse_xml(f'<w:del {W} w:author="Ann"><w:r><w:delText>No board.</w:delText></w:r></w:del>'))
    document.add_comment(seat.runs, "Push back", author="Bo")
    text, _, receipt = made_of("terms.docx", saved(document))
    assert passage(text, "clause 2.1").strip() == "- 2.1 One seat. ⟦Comment by Bo: Push back⟧"
    assert " ".join(passage(text, "2.2(a)").split()) == "- 2.2 A veto on: - (a) a sale"
    assert "⟦Tracked change: Ann deleted “No board.”⟧" in passage(text, "section 2")
    assert "1 tracked change" in receipt[1] and receipt[2] == "Read 1 comment in terms.docx."


def test_a_section_break_takes_no_number_and_a_padded_number_keeps_its_zero():
    sections = [(1, f"Term {letter}") for letter in "ABCDEFGHIJ"]
    document = contract((0, ""), (0, "Terms"), *sections, second=("decimalZero", "Section %1.%2"))
    document.paragraphs[0]._p.pPr.append(parse_xml(f"<w:sectPr {W}/>"))
    text, _, _ = made_of("terms.docx", saved(document))
    assert "Section 1.01 Term A" in passage(text, "1.01") and "Section 1.10 Term J" in passage(text, "1.10")


def test_changes_read_as_accepted_and_say_what_stood_before():
    text, _, _ = made_of("safe.docx", memo())
    assert text.startswith("## Terms\n\n- Vesting\n\nThe cap is $6M ⟦Tracked change: someone deleted “$8M”⟧")
    assert text.endswith("| Discount | 20% |\n\n⟦Page footer: Draft⟧")


def test_a_large_picture_is_seen_and_a_small_one_counted():
    document = contract((0, "Plan"))
    document.add_picture(png("red"), Inches(5))
    document.add_picture(png("blue"), Inches(1))
    text, (image,), receipt = made_of("plan.docx", saved(document))
    assert (image.name, image.optional) == ("plan.docx, picture 1", True)
    assert "⟦Picture 1⟧" in text and receipt[1].startswith("1 picture in plan.docx is left out")
