"""The parts of a long text that best match a question."""

import math
from collections.abc import Sequence

from bot.library.locations import Location, places
from bot.store.terms import fold, keywords, ungrouped

_GAP = 60  # characters that it takes to say what is left out


def best(pieces: Sequence[Location], query: str) -> list[Location]:
    """The pieces that share a word with the query, best first. A word counts for more the fewer pieces have it."""
    texts = [ungrouped(fold(f"{piece.label} {piece.text}")) for piece in pieces]
    scores = [0.0] * len(pieces)
    for keyword in keywords(query):
        having = {index: closeness for index, text in enumerate(texts) if (closeness := keyword.in_text(text))}
        for index, closeness in having.items():
            scores[index] += closeness * math.log(1 + len(pieces) / len(having))
    ranked = sorted(range(len(pieces)), key=lambda index: -scores[index])
    return [pieces[index] for index in ranked if scores[index]]


def abridged(text: str, query: str, most: int) -> str:
    """Cut a text to `most` characters: its opening, its best passages, then what else fits, with each gap marked."""
    pieces = places(text)
    chosen: set[Location] = set()
    room = most - _GAP
    for piece in dict.fromkeys([*pieces[:1], *best(pieces, query), *pieces]):
        if (size := len(piece.text) + len(piece.label) + _GAP) <= room:
            chosen.add(piece)
            room -= size
    parts, end = [], 0
    for piece in sorted(chosen, key=lambda piece: piece.start):
        if piece.start > end:
            parts.append(f"\n[… {piece.start - end:,} characters left out; from {piece.label}:]\n")
        parts.append(piece.text)
        end = piece.start + len(piece.text)
    if end < len(text):
        parts.append(f"\n[… {len(text) - end:,} characters left out, to {pieces[-1].label}]")
    return "".join(parts)
