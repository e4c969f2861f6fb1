"""Pairs each working, and each sum written out, with the figure that it explains."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bot.figures.comparison import Claim
from bot.figures.numbers import Number
from bot.figures.sums import Sum, sums_in, sums_of
from bot.figures.workings import GUESS, Working

_CLOSING = r"[ *_)”\"'.,+x×]*"
_WORD = r"[ /-]+[^\W\d_]+\.?"
_LINK = "an?|per|each|of|in|extra|more|new|net|pro|im|al|por|de|en|на|в|у"
_UNIT = re.compile(rf"{_CLOSING}(?:{_WORD})??(?:/[^\W\d_]+| +(?:{_LINK}){_WORD})?{_CLOSING}")
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
_FEW_WORDS = re.compile(rf"{_CLOSING}(?:{_WORD}){{0,5}}{_CLOSING}")
_FIRST_TERM = re.compile(r"\d(?::|/| (?:of|in|out of|von|de|з) )$")  # of a ratio, whose working is not its second's
_QUOTED = re.compile(r'(?:(?:^|[\s(])[“„«"](?! )[^“”»"\n]*|(?:^|\n)> [^\n]*)\Z')  # someone else's sum


@dataclass(frozen=True)
class Derivation:
    """A figure, and how the seat says that it came by it."""

    figure: Number
    written: str  # with the word for its unit, if it has no sign for one
    working: str = ""
    sums: Sequence[Sum] = ()
    is_guess: bool = False
    is_certain: bool = True  # that the sum is this figure's, so that it can prove it wrong
    in_prose: bool = False
    start: int = 0  # of a sum in prose


def derivations_in(text: str, numbers: Sequence[Number], workings: Sequence[Working]) -> Iterator[Derivation]:
    """Pair figures with their workings and written sums, in the text's order. A figure's sum precedes its working."""
    ends = [number.end for number in numbers]
    found = [each for written in sums_in(text, numbers) for each in _of_sum(text, numbers, ends, written)]
    previous = 0
    for working in workings:
        at = bisect_right(ends, working.at)
        if at and working.text and ends[at - 1] > previous:
            earlier = numbers[at - 2] if at > 1 and ends[at - 2] > previous else None
            found += (_or_of_earlier(text, each, earlier) for each in _of_working(text, numbers[at - 1], working))
        previous = working.at
    return iter(sorted(found, key=lambda each: each.figure.start))


def _of_working(text: str, number: Number, working: Working) -> Iterator[Derivation]:
    """Yield the derivation that a working gives the number before it, if it belongs to that number.

    In "$840k lasts nineteen months{…}" the working is not that of the last figure in digits.
    """
    gap = text[number.end : working.at]
    if len(gap) > 60 or not _FEW_WORDS.fullmatch(gap):
        return
    unit = re.match(_WORD, gap) if number.is_bare and not number.is_year else None
    written = text[(number.low or number).start : number.end] + (re.sub(" +", " ", unit[0]).rstrip(".") if unit else "")
    sums = sums_of(working.text)
    is_operand = any(operand.value() == number.value() for each in sums for operand in each.operands)
    is_certain = bool(re.fullmatch(_CLOSING, gap) or (_UNIT.fullmatch(gap) and not is_operand))
    is_certain = is_certain and not _FIRST_TERM.search(text, max(number.start - 8, 0), number.start)
    is_sum = all(len(each.operands) > 1 or "(" in each.signs for each in sums)
    if is_sum and working.text != GUESS and all(each.value() is not None for each in sums):
        yield Derivation(number, written, working.text, sums, is_certain=is_certain)
    elif working.is_guess and (is_certain or number.is_figure):
        yield Derivation(number, written, is_guess=True)


def _or_of_earlier(text: str, found: Derivation, earlier: Number | None) -> Derivation:
    """Give a working to the figure before, if only that one fits: "falls by $1.5M to $6.5M{0.15*10000000}"."""

    def fits(number: Number) -> bool:
        return any(Claim(text, number, each).holds() for each in found.sums)

    if not earlier or not earlier.is_figure or _SENTENCE_END.search(text, earlier.end, found.figure.start):
        return found
    is_its = len(found.sums) == 1 and not found.figure.low and fits(earlier) and not fits(found.figure)
    return replace(found, figure=earlier, written=earlier.written) if is_its else found


def _of_sum(text: str, numbers: Sequence[Number], ends: Sequence[int], written: Sum) -> Iterator[Derivation]:
    """Yield the derivation of a written sum's result, or with none those of its neighbours: "$134.4k (11,200 × 12)"."""
    first, last = written.operands[0], written.operands[-1]
    start = first.start - written.signs.partition("n")[0].count("(")
    end = text.rfind(")", last.end, last.end + 24) + 1 if written.signs.endswith(")") else last.end
    working = " ".join(text[max(start, 0) : end or last.end].split())
    if written.result:
        figure, is_own = written.result, not _QUOTED.search(text, max(start - 200, 0), max(start, 0))
        yield Derivation(figure, figure.written, working, [written], is_certain=is_own, in_prose=True, start=start)
        return
    before, after = bisect_right(ends, first.start) - 1, bisect_right(ends, last.end)
    for number in (*numbers[max(before, 0) : before + 1], *numbers[after : after + 1]):
        between = text[min(number.end, last.end) : max(number.start, first.start)]
        if number.is_figure and "\n" not in between and len(between) < len(working) + 40:
            yield Derivation(number, number.written, working, [written], is_certain=False, in_prose=True)
