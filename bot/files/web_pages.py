"""A web page's main text, without its menus and footers."""

import re

import trafilatura

from bot.core.evidence import Document
from bot.core.language import _, ngettext
from bot.core.text import decode, storable
from bot.files.upload import Part, Summary, Unreadable, Upload

_PRICE = re.compile(r"[$€£¥₴₹] ?\d+|\d ?[€₴]")


def read(file: Upload) -> list[Part]:
    html = decode(file.data)
    text = trafilatura.extract(html, output_format="markdown", favor_recall=True) or ""
    whole = trafilatura.html2txt(html)
    if set(_PRICE.findall(whole)) - set(_PRICE.findall(text)):  # a pricing page's cards look like clutter to it
        text = whole
    if not text:
        raise Unreadable(_("the page has no text without a browser or a login. Paste the text, or send it as a PDF."))
    summary = ngettext("Read {name}: {n} word.", "Read {name}: {n} words.", len(text.split()), name=file.name)
    return [Document(name=file.name, text=storable(text)), Summary(summary)]
