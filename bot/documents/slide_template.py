"""An empty deck whose theme, master and layouts carry the look, so that a slide added later has it too."""

import re
from datetime import UTC, datetime
from typing import Any

import pptx
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from bot.core import canvas
from bot.documents import look
from bot.documents.slide_plan import BODY, HEIGHT, INDENT, LEFT, RIGHT, SIZES, SPACE, TITLE, WIDTH, Box

COVER, SECTION = "Title Slide", "Section Header"
CONTENT = ("Title Only", "Title and Content", "Two Content")  # by their number of texts
COVER_TITLE, COVER_SUBTITLE = Box(80, 110, 800, 180), Box(80, 330, 800, 130)
TITLE_SIZE, COVER_SIZE = 30, 46
TABLE_STYLE = "{7C1D5B0E-3F42-4A8B-9E65-2D90C4A7B1F3}"

_FOOT = {"DATE": Box(640, 502, 180, 20), "FOOTER": Box(56, 502, 570, 20), "SLIDE_NUMBER": Box(834, 502, 70, 20)}
_THEME = {"dk1": look.INK, "dk2": look.NAVY, "lt2": look.TINT, "accent1": look.ACCENT, "accent2": canvas.ORANGE}


def _fill(colour: str) -> str:
    value = f'srgbClr val="{colour[1:]}"' if colour.startswith("#") else f'schemeClr val="{colour}"'
    return f"<a:solidFill><a:{value}/></a:solidFill>"


def _rule(side: str, points: float, colour: str) -> str:
    return f'<a:{side}><a:ln w="{Pt(points)}">{_fill(colour)}</a:ln></a:{side}>'


_TABLE_STYLES = f"""<a:tblStyleLst {nsdecls("a")} def="{TABLE_STYLE}">
    <a:tblStyle styleId="{TABLE_STYLE}" styleName="Report Table">
    <a:wholeTbl><a:tcTxStyle><a:fontRef idx="minor"/><a:schemeClr val="dk1"/></a:tcTxStyle><a:tcStyle>
    <a:tcBdr>{_rule("bottom", 0.75, look.RULE)}{_rule("insideH", 0.75, look.RULE)}</a:tcBdr></a:tcStyle></a:wholeTbl>
    <a:firstRow><a:tcTxStyle b="on"><a:fontRef idx="minor"/><a:schemeClr val="lt1"/></a:tcTxStyle>
    <a:tcStyle><a:tcBdr/><a:fill>{_fill("dk2")}</a:fill></a:tcStyle></a:firstRow></a:tblStyle></a:tblStyleLst>"""


def blank(title: str) -> Any:
    deck: Any = pptx.Presentation()
    deck.slide_width, deck.slide_height = Pt(WIDTH), Pt(HEIGHT)
    del deck.element.sldSz.attrib["type"]  # it says 4:3
    about = deck.core_properties
    about.title, about.author, about.last_modified_by, about.comments = title, "", "", ""
    about.created = about.modified = datetime.now(UTC)
    for key, relation in list(deck.part.package._rels.items()):
        if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            deck.part.package.drop_rel(key)
    _set_theme(deck)
    _set_master(deck.slide_master)
    for layout in list(deck.slide_layouts):
        if layout.name in (COVER, SECTION):
            _set_opener(layout)
        elif layout.name not in CONTENT:
            deck.slide_layouts.remove(layout)
        for shape in layout.placeholders:
            if shape.placeholder_format.type.name in _FOOT:
                _set_foot(shape)
    for shape, box in zip(
        list(deck.slide_layouts.get_by_name(CONTENT[2]).placeholders)[1:], (LEFT, RIGHT), strict=False
    ):
        move(shape, box)
        _set_levels(shape, "")
    return deck


def move(shape: Any, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def element(tag: str, inner: str = "", **attributes: object) -> Any:
    given = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return parse_xml(f"<{tag} {nsdecls('a', 'p')} {given}>{inner}</{tag}>")


def _set_theme(deck: Any) -> None:
    theme = deck.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = theme.blob.decode()
    for name, colour in _THEME.items():
        xml = re.sub(f"(?s)<a:{name}>.*?</a:{name}>", f'<a:{name}><a:srgbClr val="{colour[1:]}"/></a:{name}>', xml)
    theme.blob = xml.encode()
    deck.part.part_related_by(RELATIONSHIP_TYPE.TABLE_STYLES).blob = _TABLE_STYLES.encode()


def _set_master(master: Any) -> None:
    for shape in master.placeholders:
        kind = shape.placeholder_format.type.name
        move(shape, {"TITLE": TITLE, "BODY": BODY, **_FOOT}[kind])
        shape.text_frame.margin_left = shape.text_frame.margin_right = 0
        shape.text_frame.margin_top = shape.text_frame.margin_bottom = 0
        if kind in _FOOT:
            _set_foot(shape)
        if kind == "TITLE":
            shape.text_frame._bodyPr.set("anchor", "b")
    titles, bodies = master.element.xpath("p:txStyles/p:titleStyle | p:txStyles/p:bodyStyle")
    titles[:] = element("a:lstStyle", _level(1, TITLE_SIZE, "tx2", bold=True))
    bullets = (_level(depth, SIZES[0], "tx1", bullet="–" if depth > 1 else "•") for depth in range(1, 6))
    bodies[:] = element("a:lstStyle", "".join(bullets))
    _add_bar(master, TITLE.left, TITLE.top + TITLE.height + 7)


def _set_foot(shape: Any) -> None:
    kind = shape.placeholder_format.type.name
    move(shape, _FOOT[kind])
    _set_levels(shape, _level(1, 11, look.QUIET, align="l" if kind == "FOOTER" else "r"))
    if kind == "FOOTER":
        shape.text = " "  # LibreOffice takes a footer's look from its text


def _set_opener(layout: Any) -> None:
    """Style the layout of the cover, which is dark, or of a section's first slide, which is tinted."""
    dark = layout.name == COVER
    layout.element.set("showMasterSp", "0")
    background = f"<p:bgPr>{_fill('tx2' if dark else 'bg2')}<a:effectLst/></p:bgPr>"
    layout.element.cSld.insert(0, element("p:bg", background))
    title, subtitle, *_ = layout.placeholders
    for shape, box, anchor in ((title, COVER_TITLE, "b"), (subtitle, COVER_SUBTITLE, "t")):
        move(shape, box)
        shape.text_frame._bodyPr.set("anchor", anchor)
    _set_levels(title, _level(1, COVER_SIZE, "bg1" if dark else "tx2", bold=True))
    _set_levels(subtitle, _level(1, 22, "#c5d2ea" if dark else look.QUIET))
    _add_bar(layout, COVER_TITLE.left, 306)


def _level(depth: int, size: int, colour: str, *, bold: bool = False, align: str = "l", bullet: str = "") -> str:
    indents, mark = 'marL="0" indent="0"', "<a:buNone/>"
    if bullet:
        indents = f'marL="{Pt(INDENT * depth)}" indent="{-Pt(INDENT)}"'
        mark = f"""<a:spcBef><a:spcPct val="{int(SPACE / 1.25 * 100_000)}"/></a:spcBef>
            <a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="{bullet}"/>"""
    font = f'<a:latin typeface="+{"mj" if bold else "mn"}-lt"/>'
    return f"""<a:lvl{depth}pPr {indents} algn="{align}">{mark}
        <a:defRPr sz="{size * 100}" b="{int(bold)}">{_fill(colour)}{font}</a:defRPr></a:lvl{depth}pPr>"""


def _set_levels(shape: Any, levels: str) -> None:
    shape.element.xpath("p:txBody/a:lstStyle")[0][:] = element("a:lstStyle", levels)


def _add_bar(sheet: Any, left: float, top: float) -> None:
    bar = f"""<p:nvSpPr><p:cNvPr id="99" name="Accent"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr><p:spPr>
        <a:xfrm><a:off x="{Pt(left)}" y="{Pt(top)}"/><a:ext cx="{Pt(52)}" cy="{Pt(3.5)}"/></a:xfrm>
        <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{_fill("accent1")}<a:ln><a:noFill/></a:ln></p:spPr>"""
    sheet.element.cSld.spTree.insert(2, element("p:sp", bar))
