"""One document of the library, as readable text."""

import base64
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from bot.core.evidence import Image
from bot.core.language import _
from bot.store import documents
from bot.store.database import Tx
from bot.web.dashboard.problems import not_found
from bot.web.dashboard.visit import Visit

PART = 20_000  # characters on one page, give or take a line

_PLACE = re.compile(r"\[(Page|Slide) (\d+)(?:, hidden)?\]")
_HEADING = re.compile(r"#{1,6} +(\S.*)")
_AS_WRITTEN = re.compile(r"\.(?!(?:md|markdown|docx?|odt|rtf|pptx?|html?|pdf)$)[a-z0-9]{1,5}$", re.IGNORECASE)


@dataclass(frozen=True)
class Stretch:
    """A stretch of a document that is drawn in one way."""

    kind: Literal["place", "heading", "table", "markdown", "plain"]
    text: str = ""
    rows: tuple[list[str], ...] = ()


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    document = await documents.get(tx, visit.chat_id, visit.number("document") or 0)
    if not document:
        raise not_found()
    shown = {"template": "document", "document": document}
    if isinstance(document, Image):
        return shown | {"picture": f"data:{document.media_type};base64,{base64.b64encode(document.data).decode()}"}
    text, parts = document.text, (len(document.text) - 1) // PART + 1
    part = max(min(visit.number("part") or 1, parts), 1)
    start = _line_start(text, (part - 1) * PART)
    in_a_fence = f"\n{text[:start]}".count("\n```") % 2
    piece = text[start : _line_start(text, part * PART)]
    is_code = "://" not in document.name and _AS_WRITTEN.search(document.name)
    is_pdf = document.name.lower().endswith(".pdf")
    reopened = f"```\n{piece}" if in_a_fence and not is_pdf else piece
    blocks = [Stretch("plain", piece)] if is_code else list(_blocks(reopened, is_pdf=is_pdf))
    return shown | {"picture": None, "blocks": blocks, "part": part, "last": parts}


def _line_start(text: str, at: int) -> int:
    """Move the offset `at` back to the start of its line, unless that would move it far."""
    if not 0 < at < len(text):
        return at
    return text.rfind("\n", at - PART // 4, at) + 1 or at


def _blocks(text: str, *, is_pdf: bool) -> Iterator[Stretch]:
    """Split text into page marks, headings, tables and prose. A PDF's is no Markdown, so its stars and hashes stay."""
    fenced = False

    def kind_of(line: str) -> str:
        nonlocal fenced
        fenced ^= line.startswith("```")
        if _PLACE.fullmatch(line):
            return "place"
        if line.startswith("|") and line.rstrip().endswith("|") and not fenced:
            return "table"
        return "heading" if _HEADING.fullmatch(line) and not (fenced or is_pdf) else "text"

    for kind, group in itertools.groupby(text.split("\n"), kind_of):
        lines = list(group)
        if kind == "place":
            yield from (Stretch("place", _place(*found.groups())) for found in _PLACE.finditer("".join(lines)))
        elif kind == "heading":
            yield from (Stretch("heading", line.lstrip("# ")) for line in lines)
        elif kind == "table":
            yield Stretch("table", rows=tuple(_cells(line) for line in lines if not re.fullmatch(r"[|: -]+", line)))
        elif words := "\n".join(lines).strip("\n"):
            yield Stretch("plain" if is_pdf else "markdown", words)


def _place(kind: str, number: str) -> str:
    return _("Page {n}", n=number) if kind == "Page" else _("Slide {n}", n=number)


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line.strip()[1:-1])]
