"""The fonts as reportlab knows them. It keeps them for the life of the process."""

from functools import cache
from io import BytesIO
from zlib import crc32

from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from bot.core import fonts


@cache
def typeface(style: str) -> TTFont:
    """Load and register a font: Regular, Bold, Italic or BoldItalic; or Sans, for signs, and SansMono, for code."""
    path = fonts.dejavu(style) if style.startswith("Sans") else fonts.lato(style)
    registerFont(font := TTFont(style, str(path)))
    return font


def cjk_typeface(characters: str) -> TTFont | None:
    """A font of those characters that Noto Sans CJK has. reportlab embeds only TrueType, so they are converted."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen
    from fontTools.ttLib import TTFont as FontFile

    with FontFile(fonts.noto_cjk(), lazy=True) as noto:
        known, outlines = noto.getBestCmap(), noto.getGlyphSet()
        names = {ord(each): known[ord(each)] for each in characters if ord(each) in known and ord(each) <= 0xFFFF}
        glyphs, metrics = {}, {}
        for name in [".notdef", *names.values()]:
            pen = TTGlyphPen(None)
            outlines[name].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
            glyphs[name], metrics[name] = pen.glyph(), noto["hmtx"][name]
    if not names:
        return None
    family = f"CJK{crc32(characters.encode())}"
    builder = FontBuilder(unitsPerEm=1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.save(file := BytesIO())
    registerFont(font := TTFont(family, BytesIO(file.getvalue())))
    return font
