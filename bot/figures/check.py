"""The check of figures: a seat says where each one comes from, and code checks what it says."""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.figures import currencies
from bot.figures.comparison import Claim
from bot.figures.derivations import Derivation, derivations_in
from bot.figures.figure import A_SUM, Figure, distinct
from bot.figures.numbers import Number, numbers_in
from bot.figures.operands import as_percentages, operand_matches, scales_of
from bot.figures.prose import passage_round, readable, sentence_round
from bot.figures.signs import sign_of
from bot.figures.sources import SourceText, matches, quoted
from bot.figures.sums import Sum
from bot.figures.workings import separate


@dataclass(frozen=True)
class Checked:
    """A text as people read it, and each of its figures once."""

    text: str
    figures: Sequence[Figure]


def check_figures(answer: str, sources: Sequence[SourceText], earlier: Sequence[Figure] = ()) -> Checked:
    """Check an answer's figures against their workings and the sources, and take the workings out.

    Of the `earlier` answers' figures, those that code computed need no working again.
    """
    text, workings = separate(answer)
    prose = readable(text)
    numbers = numbers_in(prose)
    derivations = list(derivations_in(prose, numbers, workings))
    operands = {operand.start: operand for each in derivations if each.in_prose for operand in each.sums[0].operands}
    check = _Check(text, prose, operands.keys(), sources, earlier)
    for _ in range(2):  # a sum may rest on a figure that is worked out further down
        derived = {each.figure.start: found for each in derivations if (found := check.derive(each))}
    constants = {start for start, operand in operands.items() if operand.is_constant}
    lower_ends = {number.low.start for number in numbers if number.low}
    wanted = (n for n in numbers if n.start in derived or (n.is_figure and n.start not in constants))
    figures = (derived.get(n.start) or check.look_up(n) for n in wanted if n.start not in lower_ends)
    return Checked(text, distinct(figures))


class _Results:
    """The figures that have been worked out or guessed, which other figures may repeat or rest on."""

    def __init__(self) -> None:
        self._values: list[Decimal] = []
        self._found: dict[Decimal, dict[str, tuple[Number, Figure]]] = {}

    def add(self, number: Number, figure: Figure) -> None:
        if number.value() not in self._found:
            insort(self._values, number.value())
        self._found.setdefault(number.value(), {})[number.written] = (number, figure)

    def find(self, number: Number, *, rounded: bool) -> Figure | None:
        value, leeway = number.value(), number.leeway() if rounded else 0
        near = self._values[bisect_left(self._values, value - leeway) : bisect_right(self._values, value + leeway)]
        for known, figure in (each for value in near[:10] for each in self._found[value].values()):
            conflicts = known.sign * number.sign < 0 or currencies.conflict(known.currency, number.currency)
            is_other_count = known.is_bare and number.currency and not known.is_figure
            if known.percent == number.percent and not conflicts and not is_other_count:
                return figure
        return None


class _Check:
    """The check of one text."""

    def __init__(
        self, text: str, prose: str, operands: Collection[int], sources: Sequence[SourceText], earlier: Sequence[Figure]
    ) -> None:
        self._text, self._prose, self._sources = text, prose, sources
        self._operands = operands  # where those of written sums start
        self._own, self._earlier = _Results(), _Results()
        for figure in earlier:
            for number in numbers_in(figure.written)[:1] if figure.kind == "computed" else ():
                self._earlier.add(number, figure)

    def derive(self, derivation: Derivation) -> Figure | None:
        """Judge a figure by its working or sum. None if that shows nothing, so it must be looked up like any other."""
        number, written = derivation.figure, derivation.written
        if derivation.is_guess:
            return self._keep(number, Figure(written=written, working=derivation.working, assumed=True))
        claims = list(self._claims(derivation))
        if claims and all(claim.holds() for claim in claims):
            return self._computed(derivation)
        wrong = next((claim for claim in claims if not claim.holds() and claim.is_disproved()), None)
        if not wrong or not derivation.is_certain or _lies_within(number, derivation.sums):
            return None
        start = derivation.start if derivation.in_prose else (number.low or number).start
        return Figure(
            written=re.sub(r"[*`\\]{2,}|[`\\]", "", self._text[start : number.end]) if derivation.in_prose else written,
            working="" if derivation.in_prose else derivation.working,
            should_be=wrong.right_value(),
            follows=self._text[max(start - 16, 0) : start].rpartition("\n")[2],
        )

    def look_up(self, number: Number) -> Figure:
        """Look for the source of a figure that has no working. A range is as well founded as its weaker end."""
        ends = [self._look_up_one(end) for end in filter(None, (number, number.low))]
        weaker = min(ends, key=lambda end: (end.is_traced, end.assumed))
        return weaker.model_copy(update={"written": self._prose[(number.low or number).start : number.end]})

    def _look_up_one(self, number: Number) -> Figure:
        number = replace(number, sign=sign_of(number, self._prose))
        if same := self._own.find(number, rounded=False):
            return same
        found = matches(number, self._sources, passage_round(self._prose, number))
        if not found and number.start in self._operands:
            found = operand_matches(number, self._sources)
        worked_out = self._own.find(number, rounded=True) or self._earlier.find(number, rounded=True)
        if found and (found[0].exact or not worked_out):
            return quoted(number, found, sentence_round(self._prose, number))
        return worked_out or Figure(written=number.written)

    def _claims(self, derivation: Derivation) -> Iterator[Claim]:
        number, sums = derivation.figure, derivation.sums
        ends = [number.low, number] if number.low else [number]
        for each in sums if len(sums) <= len(ends) else ():
            claims = [Claim(self._prose, end, each, scales_of(each.operands, self._sources)) for end in ends]
            yield next((claim for claim in claims if claim.holds()), claims[-1])

    def _computed(self, derivation: Derivation) -> Figure | None:
        number = derivation.figure
        operands = [operand for each in derivation.sums for operand in each.operands if not operand.is_constant]
        if operands and all(self._is_other_money(operand, number) for operand in operands):
            return None
        guesses = tuple(dict.fromkeys(guess for operand in operands for guess in self._guesses_in(operand)))[:5]
        source = None if guesses else A_SUM
        figure = Figure(
            written=derivation.written,
            source=source,
            working=derivation.working,
            assumed=bool(guesses),
            rests_on=guesses,
        )
        return self._keep(number, figure)

    def _keep(self, number: Number, figure: Figure) -> Figure:
        for end in filter(None, (number, number.low)):
            self._own.add(end, figure)
        return figure

    def _guesses_in(self, operand: Number) -> Sequence[str]:
        """The unsourced numbers that an operand rests on: none, itself, or those that went into it."""
        spellings = [operand, *as_percentages(operand)]
        same = next(filter(None, (self._own.find(each, rounded=False) for each in spellings)), None)
        if same and same.assumed and not same.rests_on:
            return [operand.written]
        if found := operand_matches(operand, self._sources):
            return found[0].source.rests_on
        results = (each.find(spelling, rounded=True) for each in (self._own, self._earlier) for spelling in spellings)
        worked_out = same or next(filter(None, results), None)
        return worked_out.rests_on if worked_out and worked_out.working else [operand.written]

    def _is_other_money(self, operand: Number, result: Number) -> bool:
        stated = [operand.currency] if operand.currency else []
        stated = stated or [match.mention.number.currency for match in operand_matches(operand, self._sources)]
        return bool(stated) and all(currencies.conflict(result.currency, each) for each in stated)


def _lies_within(figure: Number, sums: Sequence[Sum]) -> bool:
    """Whether a range may agree with its sums: it holds one's value, or a dash in one may only part its two ends."""
    if not figure.low:
        return False
    values = [abs(each.value() or Decimal(0)).scaleb(zeros) for each in sums for zeros in (0, 2, figure.zeros)]
    inside = any(figure.low.value() <= value <= figure.value() for value in values)
    return inside or any("-" in each.signs for each in sums)
