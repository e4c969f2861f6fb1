"""What a figure may be quoted from: texts whose numbers are read once, and sorted."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.core.items import Item
from bot.figures import currencies
from bot.figures.figure import NO_ONE_PLACE, SEVERAL, Citation, Figure
from bot.figures.mentions import Mention, mentions_in
from bot.figures.numbers import POINTS, Number
from bot.figures.scales import SCALE, zeros_of

MOST_ALIKE = 6  # places that are kept of one spelling
MOST_NEAR = 30  # values that are looked at for one figure, so that a lookup's time does not grow with the text
MOST_CITED = 2
BY_CHANCE = Decimal("0.15")  # if so many figures of its size would match something, a rounded match shows nothing

# "in thousands", "(€m)", "$'000". "Millions of users" sets no scale.
_STATED_SCALE = re.compile(
    rf"(?:\b(?:in|en|у|в) (?:[$€£₹] ?|(?:usd|eur|gbp|inr) )?|(?<!\d)(?<!\d )[$€£₹]['’ ]?|\((?=\w{{3}}))({SCALE})\b"
    r"|(?<!\d)['’$€£(]000\b|\b000s\b|\bmiles de\b",
    re.IGNORECASE,
)
_IDLE_WORDS = {
    *("row", "the", "and", "for", "are", "was", "our", "you", "per", "not", "that", "with", "have", "this", "from"),
    *("your", "about", "milli", "thous", "der", "die", "das", "und", "ist", "los", "las", "del", "por", "que"),
    *("zeile", "fila", "рядок"),
}


@dataclass(frozen=True)
class Match:
    """A place where a source has a figure."""

    source: "SourceText"
    mention: Mention
    exact: bool
    weak: bool = False  # it counts only if the words round it agree too


class SourceText:
    """The numbers of one text."""

    def __init__(
        self,
        label: str,
        text: str,
        *,
        counts: Callable[[Number], bool] = lambda number: True,
        in_percent: bool = False,  # its bare numbers may have been multiplied by 100
        rests_on: Sequence[str] = (),  # numbers with no source, from which it was computed
    ) -> None:
        self.label, self.rests_on, self._in_percent = label, tuple(rests_on), in_percent
        self.items: tuple[Item, ...] = ()  # that it is taken from
        stated = (found[1] for line in text.splitlines() for found in _STATED_SCALE.finditer(line))
        self.scales = {zeros_of(word) if word else 3 for word in stated}
        spellings: defaultdict[tuple[str, str, int], list[Mention]] = defaultdict(list)
        for mention in mentions_in(text):
            alike = spellings[mention.number.written, mention.number.currency, mention.number.sign]
            if len(alike) < MOST_ALIKE and counts(mention.number):
                alike.append(mention)
        self._by_value: defaultdict[Decimal, list[Mention]] = defaultdict(list)
        self._scales_by_digits: defaultdict[Decimal, set[int]] = defaultdict(set)
        for alike in filter(None, spellings.values()):
            number = alike[0].number
            for value in {number.value(point) for point in POINTS}:
                self._by_value[value] += alike
            self._scales_by_digits[number.mantissa()] |= {number.zeros} if number.zeros else self.scales
        self._values = sorted(self._by_value)

    def scales_of(self, bare: Number) -> set[int]:
        """The scales with which the text has these digits: 3 for the 840 of `$840k`."""
        return self._scales_by_digits.get(bare.mantissa(), set())

    def matches(self, figure: Number) -> Iterator[Match]:
        """Yield each place that has the figure's value, to the digits shown, in no other sign, scale or currency."""
        for value, leeway in {(figure.value(point), figure.leeway(point)) for point in POINTS}:
            for shift in {0, 2} if figure.percent else {0, figure.zeros, *self.scales}:
                sought = value.scaleb(-shift), leeway.scaleb(-shift)
                for known, mention in self._near(*sought):
                    exact = known.scaleb(shift) == value
                    if self._agrees(figure, mention, shift, exact):
                        stated = figure.percent or not shift or (shift in self.scales and bool(mention.row))
                        scale_is_guessed = not stated and figure.significant_digits < 4
                        yield Match(self, mention, exact, scale_is_guessed or (not exact and self._is_crowded(*sought)))

    def _is_crowded(self, value: Decimal, leeway: Decimal) -> bool:
        reach = value / 5
        others = bisect_right(self._values, value + reach) - bisect_left(self._values, value - reach) - 1
        return others >= 8 and others * leeway > BY_CHANCE * reach

    def _near(self, value: Decimal, leeway: Decimal) -> Iterator[tuple[Decimal, Mention]]:
        middle = bisect_left(self._values, value)
        for known in self._values[max(middle - MOST_NEAR // 2, 0) : middle + MOST_NEAR // 2]:
            if abs(known - value) <= leeway:
                yield from ((known, mention) for mention in self._by_value[known])

    def _agrees(self, figure: Number, mention: Mention, shift: int, exact: bool) -> bool:
        """Whether a source's number, times ten to the `shift`, agrees with the figure in sign, unit and scale."""
        known = mention.number
        if figure.sign * known.sign < 0 or currencies.conflict(figure.currency, known.currency):
            return False
        if known.is_year:  # 2000 may be a rent, but nothing is a rounded year
            return exact and not shift and not figure.percent
        if figure.percent and shift:
            return known.is_bare and known.value() % 1 != 0  # a fraction
        if figure.percent:
            return known.percent or (known.is_bare and (self._in_percent or mention.may_be_percent))
        if known.percent or (shift and known.zeros):
            return False
        # A table may not say that it is in thousands, while the answer does.
        return not shift or shift in self.scales or (exact and bool(mention.row) and not self.scales)


def matches(figure: Number, sources: Sequence[SourceText], context: str | None = None) -> list[Match]:
    """The best of the places that have a figure. A weak one must share a word with its `context`, if it has any."""
    found = [match for source in sources for match in source.matches(figure)]
    if context is not None and any(match.weak for match in found):
        words = _stems(context)
        found = [match for match in found if not match.weak or words & _stems(match.mention.excerpt)]
    found = [match for match in found if not match.source.rests_on] or found
    return [match for match in found if match.exact] or found


def quoted(figure: Number, found: Sequence[Match], context: str) -> Figure:
    """Build the Figure for a number that has matches. It names a source only if one place has it, and not by chance."""
    words = _stems(context)
    places: dict[str, Match] = {}
    for match in found[: 10 * MOST_ALIKE]:
        places.setdefault(_place(match.mention), match)
    shared = {place: len(words & _stems(match.mention.excerpt)) for place, match in places.items()}
    likeliest = [match for place, match in places.items() if shared[place] == max(shared.values())][:MOST_CITED]
    best = likeliest[0]

    source = best.source.label if len(places) == 1 else SEVERAL
    cited = tuple(Citation(source=each.source.label, excerpt=each.mention.excerpt) for each in likeliest)
    if _is_coarse(figure, best) and not max(shared.values()):
        source, cited = NO_ONE_PLACE, ()
    guesses = best.source.rests_on
    items = tuple({item for each in likeliest for item in each.source.items}) if cited else ()
    return Figure(
        written=figure.written, source=source, citations=cited, sources=items, assumed=bool(guesses), rests_on=guesses
    )


def _is_coarse(figure: Number, match: Match) -> bool:
    """Whether the match is inexact and to two digits at most, as would be found in any large table."""
    to_the_last_digit = abs(match.mention.number.value() - figure.value()) <= figure.last_digit() / 2
    digits = len(figure.mantissa().as_tuple().digits) if to_the_last_digit else figure.significant_digits
    return not match.exact and digits < 3


def _place(mention: Mention) -> str:
    """A key for where a number stands, which is the same for a workbook's cell in each table that shows it."""
    return f"{mention.row_number} {mention.number.value().normalize()}" if mention.row_number else mention.excerpt


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]{3,}", text.lower())} - _IDLE_WORDS
