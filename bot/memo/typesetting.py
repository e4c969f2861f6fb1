"""The memo's type. DejaVu Sans has Latin, Cyrillic and Greek, and comes in matplotlib's wheel."""

import unicodedata
from html import escape
from importlib.metadata import distribution

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

INK, QUIET, ACCENT = HexColor("#1d2329"), HexColor("#5d6670"), HexColor("#0f6b63")
RULE, TINT = HexColor("#d9dcdf"), HexColor("#eef6f4")
MISSING = "□"


def _font(name: str) -> TTFont:
    font = TTFont(name, str(distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")))
    registerFont(font)
    return font


_REGULAR, _BOLD = _font("DejaVuSans"), _font("DejaVuSans-Bold")
_GLYPHS = _REGULAR.face.charToGlyph.keys() & _BOLD.face.charToGlyph.keys()

BODY = ParagraphStyle("body", fontName=_REGULAR.fontName, fontSize=9.5, leading=14, textColor=INK, spaceAfter=4)
STRONG = ParagraphStyle("strong", BODY, fontName=_BOLD.fontName)
ASIDE = ParagraphStyle("aside", BODY, textColor=QUIET)
SMALL = ParagraphStyle("small", ASIDE, fontSize=7.5, leading=10)
STEP = ParagraphStyle("step", BODY, leftIndent=16, bulletFontName=_BOLD.fontName, bulletFontSize=9.5)
LABEL = ParagraphStyle("label", STRONG, fontSize=8, leading=11, textColor=ACCENT, spaceBefore=13)
QUESTION = ParagraphStyle("question", BODY, fontSize=12, leading=17)
DECISION = ParagraphStyle("decision", STRONG, fontSize=14, leading=19)


class Typesetter:
    """Makes paragraphs of plain text, and notes what it could not keep."""

    def __init__(self) -> None:
        self.shortened = False
        self.lost_letters = False

    def __call__(
        self, text: str, style: ParagraphStyle = BODY, most: int = 300, bullet: str | None = None
    ) -> Paragraph:
        text = unicodedata.normalize("NFC", self.cut(text, most))
        return Paragraph(escape("".join(map(self._drawable, text))), style, bulletText=bullet)

    def cut(self, text: str, most: int) -> str:
        """At a space, so that no figure is left with half its digits."""
        if len(text) <= most:
            return text
        self.shortened = True
        return (text[:most].rpartition(" ")[0] or text[:most]) + " …"

    def _drawable(self, character: str) -> str:
        backwards = unicodedata.bidirectional(character) in ("R", "AL")  # they would be drawn left to right
        if character.isspace() or (ord(character) in _GLYPHS and not backwards and ord(character) <= 0xFFFF):
            return character
        if not character.isalnum() and unicodedata.category(character) != "Sc":
            return ""  # an emoji, say
        self.lost_letters = True
        return MISSING
