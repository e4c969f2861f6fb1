"""The sections that each seat is asked for, and reading them back from whatever it wrote."""

import re
from collections.abc import Sequence

from bot.core.language import _

FIRST = {
    "scholar": ("Findings", "Sources", "Confidence", "Dissent"),
    "engineer": ("Analysis", "Verification", "Confidence", "Dissent"),
    "muse": ("Perspective", "Alternative Angles", "Confidence", "Dissent"),
}
SECOND = ("Critique of Others", "Contradictions", "Updated Position", "Updated Confidence", "What Changed")

_ANY_HEADING = re.compile(r"^(?:#{1,6} .*|\*\*[^*\n]+\*\*:?[ \t]*)$", re.MULTILINE)
_PERCENT = re.compile(r"\d+(?:[.,]\d+)? ?%")
_CLAUSE_END = re.compile(r"[.,:;]\s|\s-\s|[—–(\n。，]")


def read_sections(text: str, names: Sequence[str]) -> dict[str, str]:
    """Split an answer into its sections, by their names, or by their order if the seat translated the headings."""
    named = re.compile(
        rf"^[^\w\n]*(?:\d[.)][^\w\n]*)?({'|'.join(names)})[*_ ]*(?::[*_]*|$)", re.IGNORECASE | re.MULTILINE
    )
    headings = list(named.finditer(text))
    titles = [next(name for name in names if name.casefold() == match[1].casefold()) for match in headings]
    if len(set(titles)) < len(names) and len(plain := list(_ANY_HEADING.finditer(text))) == len(names):
        headings, titles = plain, list(names)
    ends = [match.start() for match in headings[1:]] + [len(text)]
    return {title: text[match.end() : end].strip() for title, match, end in zip(titles, headings, ends, strict=False)}


def level_in(confidence: str) -> str:
    """The level that a Confidence section states: a percentage, a short opening such as "High", or "no figure"."""
    if percent := _PERCENT.search(confidence):
        return percent[0]
    opening = _CLAUSE_END.split(confidence.replace("*", "").strip())[0].strip("_.- ")
    return opening if 0 < len(opening) <= 20 else _("no figure")
