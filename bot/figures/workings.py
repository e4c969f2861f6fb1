"""Finds the workings that a seat writes after its figures, as in `49%{45/92}` and `$299{~}`, and takes them out."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bot.figures.scales import SCALE

GUESS = "~"

CODE = r"```.*?(?:```|\Z)|``[^\n]{1,2000}?``|`[^`\n]{1,2000}`"
_BRACES = re.compile(
    rf"{CODE} | (?P<space>[ \xa0]?) \\?\{{ (?P<inside>[^{{}}\n]{{0,1000}}?) (?: \\?\}} | (?P<open>\Z) )",
    re.VERBOSE | re.DOTALL,
)
_AFTER_A_FIGURE = re.compile(r"(?<![A-Za-z])\d[^\d\s{}^]{0,12}(?:[ \xa0][^\d\s{}^]{1,14}){0,3}(?<![/=])$")
_AFTER_A_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,}[*)]{0,2}$")
_LATEX = re.compile(r"(?:[\^\\{}$#]|\\[A-Za-z]+|(?<![\d%])_)$")
_DOLLARS_AFTER = re.compile(rf"\d ?(?:(?:{SCALE})\.? )?\$$", re.IGNORECASE)  # "4 Mio. $", and no template's `${`
_SUM = re.compile(r"[\w%)€£$] ?(?:[-+*/^×·÷−–]| x | of )+ ?[\w($€£₹.~]|\w\(\d")
_ONLY_ARITHMETIC = re.compile(r"(?:[\d\s.,;%$€£₹()=≈~+*/^×·÷−–-]|(?<=\d)[kKMx])+")
_DATA = re.compile(r"""["':|<>]""")


@dataclass(frozen=True)
class Working:
    """What stood in a pair of braces."""

    at: int  # in the text without workings
    text: str

    @property
    def is_guess(self) -> bool:
        return self.text.startswith(GUESS)


def separate(text: str, *, unfinished: bool = False) -> tuple[str, list[Working]]:
    """The text as people read it, and its workings. While it is `unfinished`, an open brace may be one."""
    kept: list[str] = []
    workings: list[Working] = []
    position = length = 0
    for found in _BRACES.finditer(text) if "{" in text else ():
        if found["inside"] is None:
            continue
        follows_one = bool(workings) and found.start() == position
        before = "0" if follows_one else text[max(found.start() - 64, position) : found.start()]
        inside = found["inside"].replace("\\", "").strip()
        is_open = found["open"] is not None
        if (is_open and unfinished) or _is_working(before, inside, spaced=bool(found["space"])):
            kept.append(text[position : found.start()])
            position, length = found.end(), length + len(kept[-1])
            workings.append(Working(length, "" if is_open else inside))
    return "".join([*kept, text[position:]]), workings


def without_workings(text: str, *, unfinished: bool = False) -> str:
    return separate(text, unfinished=unfinished)[0]


def data_without_workings(value: Any) -> Any:
    """Take the workings out of every string of a tool's arguments or a structured answer."""
    match value:
        case str():
            return without_workings(value)
        case list():
            return [data_without_workings(each) for each in value]
        case dict():
            return {key: data_without_workings(each) for key, each in value.items()}
    return value


def separate_json(answer: str) -> tuple[str, str]:
    """A structured answer without its workings, and all its words with them."""
    data = json.loads(answer)
    stripped = data_without_workings(data)
    return answer if stripped == data else json.dumps(stripped, ensure_ascii=False), "\n\n".join(strings_in(data))


def strings_in(value: Any) -> Iterator[str]:
    """Each text in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def _is_working(before: str, inside: str, *, spaced: bool) -> bool:
    """Whether the text in a pair of braces is a working.

    The less it looks like a sum, the closer it must stand to a figure. So templates, sets and LaTeX stay.
    """
    if inside == GUESS:
        return True
    after_a_figure = bool(_AFTER_A_FIGURE.search(before))
    if _LATEX.search(before) and not (after_a_figure and _DOLLARS_AFTER.search(before)):
        return False
    is_sum, is_arithmetic = bool(_SUM.search(inside)), bool(_ONLY_ARITHMETIC.fullmatch(inside))
    if inside.startswith(GUESS) or (is_sum and is_arithmetic):
        return after_a_figure or (not spaced and bool(_AFTER_A_WORD.search(before)))
    if not after_a_figure or _DATA.search(inside):
        return False
    if not re.search(r"\d", inside):
        return is_sum and not spaced and bool(re.search(r"[*/+×]| - ", inside))  # `{cash/burn}`, and no `{first-name}`
    return is_sum or (is_arithmetic and not spaced and not before.endswith("]"))  # `[0-9]{3}` is a pattern
