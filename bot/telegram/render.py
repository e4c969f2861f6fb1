"""Markdown to Telegram's HTML, in as many messages as its limits require."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby

from bot.core.markup import Span, plain, spans
from bot.core.posts import paragraphs
from bot.core.text import shorten

TEXT, CAPTION = 4096, 1024  # UTF-16 units
ENTITIES = 90  # Telegram drops those past 100, and adds its own for commands and bare links
LINKS = 8000  # characters of link addresses


def render(markdown: str, limit: int = TEXT) -> list[str]:
    parts, rest = [], spans(markdown)
    while rest:
        part, rest = _cut(rest, _break_before(rest, _room(rest, limit)))
        if any(span.text.strip() for span in part):
            parts.append("".join(_html(part)))
    return parts


def heading(markdown: str) -> str:
    return (render(markdown.partition("\n")[0], 100) or ["…"])[0]


def first_words(markdown: str) -> str:
    """For a phone's notification. Not the whole answer, since what is sent may show twice."""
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
        entities, links = entities - len(span.styles) - bool(span.url), links - len(span.url or "")
        if entities < 0 or links < 0:
            break
        encoded = span.text[: units + 1].encode("utf-16-le")
        if len(encoded) > 2 * units:
            return fitting + len(encoded[: 2 * units].decode("utf-16-le", errors="ignore"))
        fitting, units = fitting + len(span.text), units - len(encoded) // 2
    return fitting


def _break_before(found: Sequence[Span], room: int) -> int:
    text = "".join(span.text for span in found)
    if room < len(text):
        for gap, earliest in (("\n\n", room // 2), ("\n", room // 2), (" ", room // 4)):
            if (at := text.rfind(gap, earliest, room)) > 0:
                return at + len(gap)
    return room


def _cut(found: list[Span], at: int) -> tuple[list[Span], list[Span]]:
    for index, span in enumerate(found):
        if at < len(span.text):
            head = [replace(span, text=span.text[:at])] if at else []
            return found[:index] + head, [replace(span, text=span.text[at:]), *found[index + 1 :]]
        at -= len(span.text)
    return found, []


def _html(part: Sequence[Span]) -> Iterator[str]:
    for quoted, group in groupby(part, lambda span: "blockquote" in span.styles):
        inner = "".join(map(_tagged, group))
        yield f"<blockquote>{inner}</blockquote>" if quoted else inner


def _tagged(span: Span) -> str:
    html = escape(span.text, quote=False)
    for tag in sorted(span.styles & {"code", "pre"} or span.styles - {"blockquote"}):  # code takes no other style
        html = f"<{tag}>{html}</{tag}>"
    return f'<a href="{escape(span.url)}">{html}</a>' if span.url else html
