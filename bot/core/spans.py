"""Styled text, as every door and every kind of document draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Span:
    """A stretch of text that has one look."""

    text: str
    styles: frozenset[str] = frozenset()  # b, i, s, code, pre, blockquote, folded
    url: str | None = None

    def styled(self, style: str) -> "Span":
        return replace(self, styles=self.styles | {style})


def text_of(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans)


def with_addresses(spans: Sequence[Span]) -> list[Span]:
    """Replace each link with its words, followed by its address in brackets."""
    found = []
    for span, following in zip(spans, [*spans[1:], Span("")], strict=False):
        found.append(replace(span, url=None))
        if span.url and span.url not in (following.url, span.text):
            found.append(Span(f" ({span.url})"))
    return found


def cut(spans: Sequence[Span], at: int) -> tuple[list[Span], list[Span]]:
    """The first `at` characters, and the rest."""
    for index, span in enumerate(spans):
        if at < len(span.text):
            head = [replace(span, text=span.text[:at])] if at else []
            return [*spans[:index], *head], [replace(span, text=span.text[at:]), *spans[index + 1 :]]
        at -= len(span.text)
    return list(spans), []


def break_before(text: str, room: int) -> int:
    """Where to cut a text so that at most `room` characters come first: after a paragraph, line, sentence or word."""
    if room < len(text):
        for gap, earliest in (("\n\n", room // 2), ("\n", room // 2), (". ", room // 2), (" ", room // 4)):
            if (at := text.rfind(gap, earliest, room)) > 0:
                return at + len(gap)
    return room


def pieces(spans: Sequence[Span], most: int) -> list[list[Span]]:
    """Cut spans into pieces of at most `most` characters."""
    found, rest, text = [], list(spans), text_of(spans)
    while len(text) > most:
        at = break_before(text, most)
        piece, rest = cut(rest, at)
        found.append(piece)
        text = text[at:]
    return [*found, rest]
