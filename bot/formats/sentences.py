"""Where the sentences of a model's Markdown end."""

import re
from collections.abc import Iterator
from itertools import groupby

from bot.core.markup import spans

SIDE_MARKS = " 🟢🔴🟡⚪\ufe0f"

_STOP = re.compile(r"""(?:[.!?…]+|(?P<wide>[。！？]+))(?P<closing>[*_"”»)]*)(?(wide)\s*|\s+)(?=\S)""")
_LINK_OR_CODE = re.compile(r"\[[^\[\]]*\]\([^\s]*\)|`[^`]*`")
_SHORT_FORMS = """inc ltd llc co corp bros plc dr mr mrs ms prof st sr jr vs etc approx est dept fig incl excl
    jan feb mar apr jun jul aug sep sept oct nov dec bzw ca nr ggf inkl zzgl mio mrd tsd usw sra srta ud aprox
    ee uu ej млн млрд тис грн ін напр"""
_ABBREVIATED = re.compile(rf"(?<![\w$€£'’])(?:{'|'.join(_SHORT_FORMS.split())}|[^\W\d]\.\s?[^\W\d])$", re.IGNORECASE)
_INITIAL = re.compile(r"[A-Z]\w+ [A-Z]$| [a-z]$")  # as in "John F. Kennedy" and "z. B."
_GERMAN_ORDINAL = re.compile(
    r"(?<![\w$€£.,])\d\d?\. (?:Januar|Februar|März|April|Mai|Ju[nl]i|August|Oktober|\w+ember|Quartal|Monat|Woche)\b"
    r"|\b(?i:de[mnrs]|die|das|zu[mr]|[ai]m|vom|ab|bis) \d\d?\. "
)
_BOLD_SENTENCE = re.compile(r"\*\*[^*]+(?:[.!。]\*\*|\*\*[.!。])")
# Without a colon, only its words tell "**Verdict**" from "**Wait**".
_LABEL = re.compile(
    r"#|[^,]{0,30}:[*_]*$|\*\*(?:\w+ )?(?:verdict|conclusion|recommendation|decision|choice|answer|summary|bottom line"
    r"|urteil|fazit|empfehlung|entscheidung|wahl|veredicto|conclusión|recomendación|decisión|elección"
    r"|вердикт|висновок|рекомендація|рішення|вибір)\*\*$",
    re.IGNORECASE,
)


def sentences(line: str) -> Iterator[str]:
    """Split a line of Markdown into sentences, never inside bold, a link or code. In doubt, two stay together."""
    masked = _LINK_OR_CODE.sub(lambda found: "X" * len(found[0]), line)
    start = seen = bolds = 0
    for stop in _STOP.finditer(masked):
        bolds, seen = bolds + masked.count("**", seen, stop.end()), stop.end()
        if bolds % 2 == 0 and _ends_a_sentence(masked, stop):
            yield line[start : stop.end()].strip()
            start = stop.end()
    yield line[start:].strip()


def prose_lines(markdown: str) -> Iterator[tuple[int, str]]:
    """The lines that say something, with their numbers: no heading, code, or label such as "Verdict:"."""
    in_code = False
    for number, line in enumerate(markdown.splitlines()):
        line = line.strip(SIDE_MARKS)
        if line.startswith("```"):
            in_code = not in_code
        elif not in_code and re.search(r"\w", line) and not _LABEL.match(line):
            yield number, line


def is_bold(sentence: str) -> bool:
    return bool(_BOLD_SENTENCE.fullmatch(sentence))


def plain_line(markdown: str) -> str:
    """Turn Markdown into one line of plain text, with each link's address after its words."""
    parts = []
    for url, stretch in groupby(spans(markdown), key=lambda span: span.url):
        words = "".join(span.text for span in stretch)
        parts.append(f"{words} ({url})" if url and url != words else words)
    return " ".join("".join(parts).split()).strip(SIDE_MARKS).removeprefix("• ")


def _ends_a_sentence(line: str, stop: re.Match[str]) -> bool:
    before = line[max(stop.start() - 30, 0) : stop.start()]
    following = line[stop.end() : stop.end() + 8].lstrip('*_"“„«(¿¡')[:1]
    abbreviated = stop[0].startswith(".") and bool(_ABBREVIATED.search(before) or _INITIAL.search(before))
    if stop["wide"]:
        return True
    if "**" in stop["closing"]:
        return not (abbreviated and following.islower())
    if re.fullmatch(r"[\s*_]*\d+", before) or _is_german_ordinal(line, stop.start()):
        return False
    if before.endswith(" No") and following.isdigit():
        return False
    return not abbreviated and not following.islower()


def _is_german_ordinal(line: str, dot: int) -> bool:
    return any(each.start() < dot < each.end() for each in _GERMAN_ORDINAL.finditer(line, max(dot - 7, 0), dot + 14))
