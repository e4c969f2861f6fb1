"""An empty Word document with the page, the styles and the footer, so that all of its look can be edited there."""

from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor

from bot.core.language import spoken
from bot.core.text import shorten
from bot.documents import look

TABLE, CELL, CODE = "Report Table", "Table Text", "Code"
LISTS = [f"List {kind}{level}" for kind in ("Bullet", "Number", "Continue") for level in ("", " 2", " 3")]
STYLES = {  # size, colour, bold, space before and after
    "Normal": (11, look.INK, False, 6, 6),
    "Title": (27, look.NAVY, True, 0, 3),
    "Subtitle": (13, look.QUIET, False, 0, 14),
    "Heading 1": (15.5, look.NAVY, True, 16, 4),
    "Heading 2": (12.5, look.NAVY, True, 11, 3),
    "Heading 3": (11, look.QUIET, True, 9, 2),
    "Quote": (12, look.NAVY, False, 12, 14),
    "Footer": (9, look.QUIET, False, 0, 0),
    CELL: (10, look.INK, False, 0, 0),
    CODE: (9.5, look.INK, False, 0, 0),
} | dict.fromkeys(LISTS, (11, look.INK, False, 0, 3))
NAVY, RULE, TINT, ACCENT = (colour[1:] for colour in (look.NAVY, look.RULE, look.TINT, look.ACCENT))

_CALL_OUT = f"""<w:pPr><w:keepLines/><w:pBdr>
    <w:top w:val="single" w:sz="4" w:space="6" w:color="{TINT}"/>
    <w:left w:val="single" w:sz="20" w:space="10" w:color="{ACCENT}"/>
    <w:bottom w:val="single" w:sz="4" w:space="6" w:color="{TINT}"/>
    <w:right w:val="single" w:sz="4" w:space="10" w:color="{TINT}"/>
    </w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="{TINT}"/><w:ind w:left="240" w:right="210"/></w:pPr>"""
_TABLE = f"""<w:style w:type="table" w:customStyle="1" w:styleId="ReportTable"><w:name w:val="{TABLE}"/>
    <w:basedOn w:val="TableNormal"/><w:tblPr><w:tblBorders>
    <w:bottom w:val="single" w:sz="4" w:color="{RULE}"/><w:insideH w:val="single" w:sz="4" w:color="{RULE}"/>
    </w:tblBorders><w:tblCellMar><w:top w:w="70" w:type="dxa"/><w:left w:w="100" w:type="dxa"/>
    <w:bottom w:w="70" w:type="dxa"/><w:right w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr>
    <w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders>
    <w:bottom w:val="single" w:sz="8" w:color="{NAVY}"/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>
    </w:tblStylePr></w:style>"""
_PAGE_NUMBER = '<w:fldSimple w:instr="PAGE"><w:r><w:t>2</w:t></w:r></w:fldSimple>'


def blank(title: str) -> Document:
    document = docx.Document()
    _describe(document, title)
    _set_styles(document)
    section = document.sections[0]
    section.page_width, section.page_height = Pt(look.PAGE_WIDTH), Pt(look.PAGE_HEIGHT)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Pt(look.MARGIN)
    section.footer_distance, section.different_first_page_header_footer = Pt(look.MARGIN / 2), True
    footer = section.footer.paragraphs[0]
    footer.text = f"{shorten(title, 80)}\t"
    footer._p.append(element(_PAGE_NUMBER))
    return document


def element(xml: str) -> Any:
    """Parse XML that uses the prefix `w`."""
    tag = xml.split(">")[0].split()[0].removesuffix("/")
    return parse_xml(xml.replace(tag, f"{tag} {nsdecls('w')}", 1))


def _describe(document: Document, title: str) -> None:
    """Set the document's title, language and version, and clear the template's author and thumbnail."""
    about = document.core_properties
    about.title, about.author, about.comments, about.language = title, "", "", spoken()
    about.created = about.modified = datetime.now(UTC)
    relations = document.part.package.rels
    for key in [key for key, each in relations.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[key]
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    for language in document.styles.element.xpath("//w:rPrDefault//w:lang"):
        language.set(qn("w:val"), spoken())


def _set_styles(document: Document) -> None:
    styles: Any = document.styles
    styles.element.append(element(_TABLE))
    for name in (CELL, CODE):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    styles["Quote"].element.insert_element_before(element(_CALL_OUT), "w:rPr")
    for name, (size, colour, bold, before, after) in STYLES.items():
        style = styles[name]
        for inherited in style.element.xpath("w:rPr | w:pPr/w:contextualSpacing | w:pPr/w:tabs"):
            inherited.getparent().remove(inherited)
        style.font.name = "Consolas" if name == CODE else "Calibri"
        style.font.size, style.font.bold, style.font.color.rgb = Pt(size), bold, RGBColor.from_string(colour[1:])
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1 if name in (CELL, CODE, "Title") else 1.12
    for border in styles["Title"].element.xpath("w:pPr/w:pBdr"):
        border.getparent().remove(border)
    for name in ("Title", "Subtitle"):
        styles[name].paragraph_format.keep_with_next = True
    styles["Normal"].paragraph_format.widow_control = True
    styles["Footer"].paragraph_format.tab_stops.add_tab_stop(Pt(look.TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
