"""Cleans a ranking such as `B > A > C` of lookalike letters, emphasis and remarks, so that it can be read."""

import re
import unicodedata

_LOOKALIKES = str.maketrans("АВСЕΑΒΕ", "ABCEABE")  # Cyrillic and Greek
_ARROW = re.compile(r"&gt;|\\>|[-=]?>+|[→⇒≻›➜➔➡]")
_BRACKETED = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
DEEPEST = 4  # brackets within brackets


def latin(text: str) -> str:
    """Replace Cyrillic and Greek letters that look like A, B, C or E with the Latin ones."""
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)


def tidied(line: str) -> str:
    """Normalise a line: Latin letters, `>` for any arrow, and no emphasis."""
    return _ARROW.sub(">", re.sub("[*_`\ufe0f]", "", latin(line)))


def without_remarks(line: str) -> str:
    """Remove bracketed remarks. A letter or a whole ranking in brackets stays, without the brackets."""

    def replaced(found: re.Match[str]) -> str:
        inside, before = found[1] or found[2] or "", found.string[: found.start()].rpartition(">")[2]
        has_its_letter = re.search(r"\b[A-E]\b", before)
        return inside if not has_its_letter and re.match(r"\s*[A-E]\s*(?:$|[>,])", inside) else ""

    for _ in range(DEEPEST):
        line = _BRACKETED.sub(replaced, line)
    return line
