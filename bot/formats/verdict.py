"""Reads a chair's prose into its conclusion, its reasons and its next steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.text import shorten
from bot.formats.sentences import plain_line, prose_lines, sentences

LONGEST_CONCLUSION = 600

# Labels are only a hint, for the languages that the bot speaks. In any other, the steps are the list with the dates.
_STEPS = re.compile(r"\b(steps?|next|actions?|to.?do|do now|pasos?|acciones)\b|schritt|крок|далі|\bдії|шаг", re.I)
_NOT_STEPS = re.compile(
    r"\b(ris[kiq]|riesgo|reason|why|objection|concern|unknown|assum|disagree|agree|option|gr[üu]nd|warum|einw[aä]nd"
    r"|raz[oó]n|por qué|objeci|ризик|риск|причин|чому|запереч)",
    re.IGNORECASE,
)
_ITEM = re.compile(r" ?[*_]*(?:(?P<number>\d{1,2})[.)]|[-*•])[*_]*\s+(?P<words>.*)")
_LABELLED = re.compile(r"[*_#\s]*(?P<label>[^:\n]{3,30}):[*_]*\s+(?P<words>\S.*)")
_DATE = re.compile(
    r"\b\d{1,2}(?:st|nd|rd|th|\.)? (?:de )?[^\W\d]{3,}|\b[A-Z][a-z]{2,8}\.? \d{1,2}\b|\d{4}-\d\d|\d\s?[月日]"
    r"|\b(?:by|today|tomorrow|this week|bis|antes|до)\b"
)


class ChairsWords(NamedTuple):
    """The fields of an outcome that the chair wrote."""

    conclusion: str
    reasons: str
    next_steps: Sequence[str]


@dataclass
class _List:
    """A list in the prose, with the line above it."""

    start: int
    end: int
    label: str
    numbered: bool
    items: list[str]

    @property
    def names_steps(self) -> bool:
        return bool(_STEPS.search(self.label)) and not _NOT_STEPS.search(self.label)


def verdict_in(markdown: str) -> ChairsWords:
    conclusion, rest = _opening(markdown)
    lines = rest.splitlines()
    steps = _steps_among(list(_lists(lines)))
    if steps:
        lines[steps.start : steps.end] = [""]
    reasons = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    return ChairsWords(conclusion, reasons, [plain_line(item) for item in steps.items] if steps else [])


def headline(markdown: str) -> str:
    """The opening sentence, in plain text."""
    return _opening(markdown)[0]


def _opening(markdown: str) -> tuple[str, str]:
    """The first sentence, and all that follows it. A bare "Yes." concludes nothing, so it keeps the next one."""
    lines = markdown.splitlines()
    number, line = next(prose_lines(markdown), (-1, ""))
    if _is_a_statement_in_a_heading(lines[:1]):
        number, line = 0, lines[0].lstrip("# ")
    if not line:
        return shorten(plain_line(markdown.strip().partition("\n")[0]), LONGEST_CONCLUSION), markdown
    said = list(sentences(line))
    taken = 2 if len(said[0].split()) < 3 and said[0].isascii() else 1
    opening = plain_line(" ".join(said[:taken]))
    if len(opening) > LONGEST_CONCLUSION or _ITEM.fullmatch(line):
        return shorten(opening, LONGEST_CONCLUSION), markdown
    kept_above = lines[:number] if any("```" in each for each in lines[:number]) else []
    return opening, "\n".join([*kept_above, " ".join(said[taken:]), *lines[number + 1 :]])


def _is_a_statement_in_a_heading(lines: Sequence[str]) -> bool:
    return any(line.startswith("#") and len(line.split()) > 4 for line in lines)


def _lists(lines: Sequence[str]) -> Iterator[_List]:
    current: _List | None = None
    for index, line in enumerate(lines):
        item, labelled = _ITEM.fullmatch(line), _LABELLED.fullmatch(line)
        if current and item and bool(item["number"]) == current.numbered and item["number"] != "1":
            current.items.append(_words(line, item))
            current.end = index + 1
        elif current and line.startswith(("  ", "\t")) and line.strip():
            current.items[-1] += f" {line.strip()}"
            current.end = index + 1
        elif line.strip():
            if current:
                yield current
            current = None
            if item:
                start, label = _label_above(lines, index)
                current = _List(start, index + 1, label, bool(item["number"]), [_words(line, item)])
            elif labelled and _STEPS.search(labelled["label"]):
                words = re.split(r"(?:^|(?<=[.;]) )\d[.)] ", labelled["words"])
                current = _List(index, index + 1, labelled["label"], True, list(filter(None, words)))
    if current:
        yield current


def _words(line: str, item: re.Match[str]) -> str:
    """Bold that opened before the number must open again after it."""
    return ("**" if line[: item.start("words")].count("**") % 2 else "") + item["words"]


def _label_above(lines: Sequence[str], index: int) -> tuple[int, str]:
    """Where a list begins, and what it is called. A label that says more than "steps" stays in the prose."""
    above = next((each for each in range(index - 1, max(index - 3, -1), -1) if lines[each].strip()), None)
    if above is None or _ITEM.fullmatch(lines[above]):
        return index, ""
    line = lines[above].strip()
    if len(line) <= 40 and (line.startswith("#") or not line.rstrip("*_").endswith((".", "!", "?"))):
        return above if _STEPS.search(line) else index, line
    return index, list(sentences(line))[-1] if line.rstrip("*_").endswith(":") else ""


def _steps_among(lists: Sequence[_List]) -> _List | None:
    """The list that is called steps. Else, of the numbered ones that are called nothing else, the most dated."""
    if named := next((each for each in lists if each.names_steps), None):
        return named
    possible = [each for each in lists if each.numbered and not _NOT_STEPS.search(each.label)]
    return max(possible, key=_share_dated, default=None)


def _share_dated(listed: _List) -> float:
    return sum(bool(_DATE.search(item)) for item in listed.items) / len(listed.items)
