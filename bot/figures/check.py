"""The check of figures: each one in an answer is traced to a source, or marked. No model takes part."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from bot.core.evidence import Frozen
from bot.figures.numbers import ROUGHLY, Number, numbers_in, units_in
from bot.figures.sums import Sum, sums_in

A_SUM = "a sum"
POINTS = (".", ",")  # the decimal marks that a number such as 1.200 may have
CONSTANTS = (100, 360, 365, 1000)  # in a sum, these need no source

_SURE = r"confiden\w*|sure|certain|sicher\w*|zuversicht\w*|konfidenz|confianza|segur[oa]|впевнен\w*|уверен\w*"
_PERCENT = r"(?<![\d.,])\d{1,3}\s?%"
_CALLED_CONFIDENCE = (
    rf"{_PERCENT}\W{{1,3}}(?:de )?(?:{_SURE})\b"  # 70% sure
    rf"|\b(?:{_SURE})\b[^\w%.\n]{{0,8}}(?:[^\W\d]{{1,6}}\b[^\w%\n]{{1,4}})?{_PERCENT}"  # Confidence: high, 70%
)
_BY_ITSELF = rf"(?:(?<=[·|,;—–.*] )|(?<=\()){_PERCENT}(?=\**\s?(?:[·|,;.)—–]|$))"
CONFIDENCE = re.compile(f"{_CALLED_CONFIDENCE}|{_BY_ITSELF}", re.IGNORECASE | re.MULTILINE)
_BALLOT = rf"🗳[^\n]*|\b(?:[A-E] ?> ?){{1,4}}[A-E], ?{_PERCENT}"  # a small model leaves out the mark
_NOT_CHECKED = re.compile(rf"```.*?(?:```|\Z)|{_BALLOT}|{_CALLED_CONFIDENCE}", re.IGNORECASE | re.DOTALL)
_STANCE = re.compile("[🟢🔴🟡⚪].*")
_CSV_ROW = re.compile(r'(?<![\d\s]),["$€£-]{0,2}\d')  # prose has a space after such a comma
_CSV_FIELD = re.compile(r'"[^"]*"|[^,]+')


class Figure(Frozen):
    """A figure in an answer, and where code found it."""

    written: str  # as the answer has it; for a wrong sum, the whole sum
    source: str | None = None  # none if it is untraced
    should_be: str | None = None  # the right result of a wrong sum


class Source:
    """The numbers of one text, sorted, so that a long document is read once for a whole run."""

    def __init__(self, label: str, text: str) -> None:
        self.label, self.units = label, units_in(text)
        amounts: set[Decimal] = set()
        percents: set[Decimal] = set()
        self._bare: set[Decimal] = set()
        self._rates: set[Decimal] = set()
        # In a pasted "Costs,452,263", the commas may part thousands or cells.
        cells = (" | ".join(_CSV_FIELD.findall(line)) for line in text.splitlines() if _CSV_ROW.search(line))
        for number in {number.written: number for number in numbers_in("\n".join([text, *cells]))}.values():
            values = {number.value(point) for point in POINTS}
            if " " in number.digits:  # or they are neighbours in a row
                values |= {part.value() for piece in number.digits.split() for part in numbers_in(piece)}
            if number.percent:
                percents |= values
                self._rates |= values
            elif not number.zeros:
                self._bare |= values
            if number.percent or number.is_year:  # 2000 may be a count, but nothing is a rounded year
                continue
            amounts |= values
            if not number.zeros:
                amounts |= {value.scaleb(zeros) for value in values for zeros in self.units}
            if not (number.zeros or number.money):  # a column of rates may have no sign
                percents |= values | {value * 100 for value in values if value < 1}
        self._amounts, self._percents = sorted(amounts), sorted(percents)

    def has(self, figure: Number) -> bool:
        known = self._percents if figure.percent else self._amounts
        for point in POINTS:
            value, leeway = figure.value(point), figure.leeway(point)
            nearest = bisect_left(known, value - leeway)
            if nearest < len(known) and known[nearest] <= value + leeway:
                return True
        if figure.written == figure.digits and figure.value() in self._rates:  # in a sum, the % is often left off
            return True
        # A table may not say that it is in thousands, while the answer does.
        distinctive = not figure.zeros or len(figure.digits.rstrip("0")) >= 3
        return not figure.percent and distinctive and figure.mantissa() in self._bare


def check_figures(answer: str, sources: Sequence[Source]) -> list[Figure]:
    """Each figure once, in the order of the answer."""
    text = _STANCE.sub(lambda line: CONFIDENCE.sub(" ", line[0]), _NOT_CHECKED.sub(" ", answer))
    text = text.replace("**", "").replace("`", "").replace("\\", "")
    numbers = list(numbers_in(text))
    origins = {
        each.written: next((s.label for s in sources if s.has(each)), None) for each in numbers if each.is_figure
    }
    units = {zeros for source in sources for zeros in source.units}
    wrong: dict[Number, Figure] = {}
    constants: set[Number] = set()
    for each in sums_in(text, numbers):
        constants.update(operand for operand in each.operands if _is_constant(operand))
        if each.result and not _comes_to(each, each.result, units):
            wrong[each.result] = _miscalculated(text, each, each.result)
        elif all(origins.get(operand.written, True) or operand in constants for operand in each.operands):
            for number in numbers:
                if not origins.get(number.written, True) and _comes_to(each, number, units):
                    origins[number.written] = A_SUM
    figures = (
        wrong.get(number) or Figure(written=number.written, source=origins[number.written])
        for number in numbers
        if number in wrong or (number.is_figure and number not in constants)
    )
    return list(dict.fromkeys(figures))


def untraced(figures: Iterable[Figure]) -> list[str]:
    return [figure.written for figure in figures if not figure.source and not figure.should_be]


def miscalculated(figures: Iterable[Figure]) -> list[Figure]:
    return [figure for figure in figures if figure.should_be]


def confidence_in(line: str) -> int | None:
    """A percentage that is called a confidence, or stands by itself. That of "a 20% rise" is neither."""
    found = re.search(_CALLED_CONFIDENCE, line, re.IGNORECASE) or CONFIDENCE.search(line)
    percent = int(re.findall(r"\d+", found[0])[-1]) if found else None
    return percent if percent is not None and percent <= 100 else None


def figures_in(text: str) -> list[Number]:
    return [number for number in numbers_in(text) if number.is_figure]


def _is_constant(number: Number) -> bool:
    return not (number.money or number.zeros) and number.value() in CONSTANTS


def _comes_to(written: Sum, result: Number, units: set[int]) -> bool:
    for point in POINTS:
        stated, leeway = result.value(point), result.leeway(point)
        if written.rough and result is written.result:
            leeway = max(leeway, stated * ROUGHLY)
        for value in _readings(written, result, point, units):
            cut_short = result is written.result and 0 <= value - stated < _last_digit(result, point)
            if abs(value - stated) <= leeway or cut_short:
                return True
    return False


def _readings(written: Sum, result: Number, point: str, units: set[int]) -> Iterator[Decimal]:
    """What a sum's value may mean: people leave out a "× 100", and name a scale on one side only."""
    if (value := written.value(point)) is None:
        return
    yield abs(value)
    if result.percent:
        yield abs(value) * 100
    elif result.zeros and not any(operand.zeros for operand in written.operands):
        yield from (abs(value).scaleb(zeros) for zeros in {result.zeros, *units})
    elif bare := written.value(point, scaled=False):
        yield abs(bare).scaleb(result.zeros)


def _last_digit(number: Number, point: str) -> Decimal:
    return Decimal(1).scaleb(int(number.mantissa(point).as_tuple().exponent) + number.zeros)


def _miscalculated(text: str, written: Sum, result: Number) -> Figure:
    numbers = [*written.operands, result]
    point = "," if any(re.search(r",\d\d?$|\.\d{3}[.,]|\.000$", each.digits) for each in numbers) else "."
    value = written.value(point) or Decimal(0)
    times_100 = any(each.value() == 100 and not each.percent for each in written.operands)
    value *= 100 if result.percent and not times_100 else 1
    rounded = round(value, max(2, 2 - value.adjusted())) if abs(value) < 10**20 else value
    right = f"{rounded.normalize():,f}".translate(str.maketrans(",.", ".," if point == "," else ",."))
    brackets = "(" * written.tokens[: written.tokens.index(numbers[0])].count("(")
    return Figure(written=brackets + text[numbers[0].start : result.end], should_be=right + "%" * result.percent)
