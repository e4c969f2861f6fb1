"""Markdown to Telegram's HTML, in as many messages as its limits require."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

from bot.core.markup import plain, spans
from bot.core.posts import paragraphs
from bot.core.spans import Span, break_before, cut, text_of
from bot.core.text import shorten

TEXT, CAPTION = 4096, 1024  # UTF-16 units
ENTITIES = 90  # Telegram drops those past 100, and adds its own for commands and bare links
LINKS = 8000  # characters of link addresses
_QUOTES = {"blockquote": "blockquote", "folded": "blockquote expandable"}


def render(markdown: str, limit: int = TEXT) -> list[str]:
    parts, rest = [], spans(markdown)
    while rest:
        part, rest = cut(rest, break_before(text_of(rest), _room(rest, limit)))
        if any(span.text.strip() for span in part):
            parts.append("".join(_html(part)))
    return parts


def heading(markdown: str) -> str:
    return (render(markdown.partition("\n")[0], 100) or ["…"])[0]


def first_words(markdown: str) -> str:
    """The heading and the opening words as HTML, for a phone's notification.

    It is not the whole answer, since what is sent may show twice.
    """
    title, _, body = markdown.partition("\n")
    if not (words := plain(body[:1000])):
        return heading(markdown)
    words = words[:30] + words[30:].partition("\n\n")[0]
    most = min(160, max(20, len(words) * 2 // 3))
    return paragraphs(heading(title), escape(shorten(words, most), quote=False))


def _room(found: Sequence[Span], units: int) -> int:
    """How many characters fit in one message."""
    fitting, entities, links = 0, ENTITIES, LINKS
    for span in found:
        entities, links = entities - len(span.styles - {"folded"}) - bool(span.url), links - len(span.url or "")
        if entities < 0 or links < 0:
            break
        encoded = span.text[: units + 1].encode("utf-16-le")
        if len(encoded) > 2 * units:
            return fitting + len(encoded[: 2 * units].decode("utf-16-le", errors="ignore"))
        fitting, units = fitting + len(span.text), units - len(encoded) // 2
    return fitting


def _html(part: Sequence[Span]) -> Iterator[str]:
    for quote, group in groupby(part, _quote_of):
        inner = "".join(map(_tagged, group))
        yield f"<{quote}>{inner}</blockquote>" if quote else inner


def _quote_of(span: Span) -> str | None:
    return next((tag for style, tag in _QUOTES.items() if style in span.styles), None)


def _tagged(span: Span) -> str:
    html = escape(span.text, quote=False)
    for tag in sorted(span.styles & {"code", "pre"} or span.styles - _QUOTES.keys()):  # code takes no other style
        html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(span.url)}">{html}</a>' if span.url else html
