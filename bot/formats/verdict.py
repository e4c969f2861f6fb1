"""Reads a chair's prose into its conclusion, its reasons and its next steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.text import shorten
from bot.formats.sentences import is_bold, plain_line, prose_lines, sentences

LONGEST_CONCLUSION = 600

# Labels are only a hint, for the languages that the bot speaks. In any other, the steps are the list with the dates.
_NEXT_STEP = (
    r"(?:(?:next|first) (?:step|action)s?|(?:nächste|erste)\w* schritte?|(?:próximos?|siguientes?|primer) pasos?"
    r"|(?:наступн|перш)\w+ крок\w*|(?:следующ|перв)\w+ шаг\w*)\b"
)
_STEP_WORD = r"(?:steps?|actions?(?: items)?|to.?do|do (?:now|this)|pasos?|acciones|schritte?|крок\w*|далі|дії|шаги?)\b"
_STEPS = re.compile(rf"\b(?:{_STEP_WORD}|next\b|(?:d|would|should) do\b)", re.IGNORECASE)
_NOT_STEPS = re.compile(
    r"\b(ris[kiq]|riesgo|reason|why|objection|concern|unknown|assum|disagree|agree|option|gr[üu]nd|warum|einw[aä]nd"
    r"|raz[oó]n|por qué|objeci|ризик|риск|причин|чому|запереч|would change|ändern würde|cambiaría|змінило б)",
    re.IGNORECASE,
)
_ITEM = re.compile(r" ?[*_]*(?:(?P<number>\d{1,2})[.)]|[-*•])[*_]*\s+(?P<words>.*)")
_INLINE_STEP = re.compile(  # as in "- **Next step (by 5 May):** sign."
    rf"[-•*_#\s]*(?:\d[.)][*_ ]+)?"
    rf"(?P<label>(?:\w+ )?{_NEXT_STEP}(?: is \w+)?|{_STEP_WORD} \d|(?:{_STEP_WORD}|next)(?=\W*:))"
    r"(?P<detail>[^:—\n]{0,40}?)(?::|\*\* [—–])[*_]*\s+(?P<words>\S.*)",
    re.IGNORECASE,
)
_BEFORE_A_STEP = re.compile(rf"(?<=[.!?])(?<!\b\d\.) (?=[*_]*{_NEXT_STEP}[^:.\n]{{0,40}}:)", re.IGNORECASE)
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
    def is_called_next_steps(self) -> bool:
        return bool(re.search(_NEXT_STEP, self.label, re.IGNORECASE))

    @property
    def is_called_steps(self) -> bool:
        return self.is_called_next_steps or (bool(_STEPS.search(self.label)) and not _NOT_STEPS.search(self.label))


def verdict_in(markdown: str, *, steps_expected: bool = True) -> ChairsWords:
    """Split a chair's prose into its conclusion, reasons and next steps.

    Without `steps_expected`, a list is taken for the steps only if it is called "next steps".
    """
    conclusion, rest = _opening(markdown)
    lines = _BEFORE_A_STEP.sub("\n", rest).splitlines()
    steps = _steps_among([each for each in _lists(lines) if steps_expected or each.is_called_next_steps])
    if steps:
        lines[steps.start : steps.end] = [""]
    reasons = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    return ChairsWords(conclusion, reasons, [plain_line(item) for item in steps.items] if steps else [])


def headline(markdown: str) -> str:
    """The opening sentence, in plain text."""
    return _opening(markdown)[0]


def _opening(markdown: str) -> tuple[str, str]:
    """Split prose into its conclusion (the opening sentence, with any that leads up to it) and the rest."""
    lines = markdown.splitlines()
    number, line = next(prose_lines(markdown), (-1, ""))
    if _is_a_statement_in_a_heading(lines[:1]) and not is_bold(next(sentences(line))):
        number, line = 0, lines[0].lstrip("# ")
    if not line:
        return shorten(plain_line(markdown.strip().partition("\n")[0]), LONGEST_CONCLUSION), markdown
    said, below = list(sentences(line)), "\n".join(lines[number + 1 :])
    next_line, _, further = below.lstrip().partition("\n")
    if len(said) == 1 and any(prose_lines(next_line)) and not (_ITEM.fullmatch(next_line) or "|" in next_line):
        following = list(sentences(next_line))
        if _leads_up(said[0], following[0], most_words=1):
            said, below = said + following, further
    taken = 2 if said[1:] and _leads_up(said[0], said[1], most_words=2) else 1
    opening = plain_line(" ".join(said[:taken]))
    if len(opening) > LONGEST_CONCLUSION or _ITEM.fullmatch(line):
        return shorten(opening, LONGEST_CONCLUSION), markdown
    kept_above = lines[:number] if any("```" in each for each in lines[:number]) else []
    return opening, "\n".join([*kept_above, " ".join(said[taken:]), below])


def _leads_up(first: str, second: str, most_words: int) -> bool:
    """Whether the first sentence only leads up to the second.

    A bare "Yes." concludes nothing, and nor does "The motion falls." before the bold sentence that was asked for.
    """
    words = len(first.split())
    if is_bold(second) and len(second.split()) > 3:
        return words <= 3 or "**" not in first
    return words <= most_words and first.rstrip("*_").endswith((".", "!")) and not re.search(_NEXT_STEP, second, re.I)


def _is_a_statement_in_a_heading(lines: Sequence[str]) -> bool:
    return any(line.startswith("#") and len(line.split()) > 4 for line in lines)


def _lists(lines: Sequence[str]) -> Iterator[_List]:
    current: _List | None = None
    for index, line in enumerate(lines):
        item, inline = _ITEM.fullmatch(line), _INLINE_STEP.fullmatch(line)
        starts_again = current and item and item["number"] == "1" and current.end < index  # after a blank line
        if current and inline and current.is_called_steps:
            current.items += _inline_steps(inline)
            current.end = index + 1
        elif current and item and not inline and bool(item["number"]) == current.numbered and not starts_again:
            current.items.append(_words_of_item(line, item))
            current.end = index + 1
        elif current and line.startswith(("  ", "\t")) and line.strip():
            current.items[-1] = _continued(current.items[-1], line.strip())
            current.end = index + 1
        elif line.strip():
            if current:
                yield current
            current = None
            if inline:
                current = _List(index, index + 1, inline["label"], True, _inline_steps(inline))
            elif item:
                start, label = _label_above(lines, index)
                current = _List(start, index + 1, label, bool(item["number"]), [_words_of_item(line, item)])
    if current:
        yield current


def _inline_steps(inline: re.Match[str]) -> list[str]:
    """The steps in a line such as "Next step (by 5 May): sign". A date or an owner in the label joins the first."""
    words = inline["words"].replace("**", "")
    steps = list(filter(None, re.split(r"(?:^|(?<=[.;]) )\d[.)] ", words))) or [words]
    detail = inline["detail"].strip(" ,()*_")
    return [f"{detail}: {steps[0]}", *steps[1:]] if detail else steps


def _continued(item: str, line: str) -> str:
    """Append an indented line to its list item, running in any nested list, since a step is one line."""
    nested = _ITEM.fullmatch(line)
    if not nested:
        return f"{item} {line}"
    return item + (" " if item.rstrip("*_").endswith((":", ".", ";", ",")) else "; ") + _words_of_item(line, nested)


def _words_of_item(line: str, item: re.Match[str]) -> str:
    """A list item's text, reopening any bold that began before its number."""
    return ("**" if line[: item.start("words")].count("**") % 2 else "") + item["words"]


def _label_above(lines: Sequence[str], index: int) -> tuple[int, str]:
    """Where a list begins, and what it is called. A label that says more than "steps" stays in the prose."""
    above = next((each for each in range(index - 1, max(index - 3, -1), -1) if lines[each].strip()), None)
    if above is None or _ITEM.fullmatch(lines[above]):
        return index, ""
    line = lines[above].strip()
    says_something = re.search(r"[.!?][*_]*$|:[*_]* .*[^:*_][*_]*$", line)
    if len(line) <= 40 and (line.startswith("#") or not says_something):
        return above if _STEPS.search(line) else index, line
    return index, list(sentences(line))[-1] if line.rstrip("*_").endswith(":") else ""


def _steps_among(lists: Sequence[_List]) -> _List | None:
    """Pick the list of next steps: one that is called steps, or else the numbered one that is most dated.

    A numbered list under another label must have a date.
    """
    if called := [each for each in lists if each.is_called_steps]:
        return max(called, key=lambda each: each.is_called_next_steps)
    numbered = (each for each in lists if each.numbered and not _NOT_STEPS.search(each.label))
    possible = (each for each in numbered if not each.label or _DATE.search(each.label.lower()) or _share_dated(each))
    return max(possible, key=_share_dated, default=None)


def _share_dated(listed: _List) -> float:
    return sum(bool(_DATE.search(item)) for item in listed.items) / len(listed.items)
