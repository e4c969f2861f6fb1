"""Numbers in prose, as people spell them: `$11.2k`, `−1.200,50 €`, `₹5 lakh`, `4 percent`, `$35–40k`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from bot.figures.currencies import CURRENCY, currency_of
from bot.figures.scales import SCALE, zeros_of

POINTS = (".", ",")  # the decimal marks that a number such as 1.200 may have
ROUGHLY = Decimal("0.05")  # the most that "$300,000" is taken to have been rounded by
SMALL = 12  # a whole number up to this needs no source, and neither do the constants
CONSTANTS = frozenset((Decimal("0.5"), 24, 30, 52, 60, 100, 360, 365, 1000, 10**6))

_LETTER = r"[^\W\d\u3040-\u30ff\u4e00-\u9fff]"  # of a script that parts its words with spaces
_NUMBER = re.compile(
    rf"""
    (?: (?<!{_LETTER}) (?=\S{{1,4}}[ \xa0]{{0,2}}[-−(]?[\d.]) (?P<before>{CURRENCY}) [ \xa0]{{0,2}}
        (?P<minus> [-−] | \((?=[\d.,]+\)) )?
      | (?=[\d.]) (?<!{_LETTER}) (?<![\d#§@]) (?<!\d[.]) (?<![^\W\d_]{{2}}-) )
    (?P<digits>
        [1-9]\d?(?:,\d\d){{1,3}},\d{{3}}(?:\.\d+)?(?!\d)
      | [1-9]\d{{0,2}}(?P<group>[,.'’\ \xa0\u202f])\d{{3}}(?:(?P=group)\d{{3}}){{0,5}}(?!\d)
        (?:(?!(?P=group))[.,]\d{{1,18}})?
      | \d{{1,18}}(?:\.\d{{1,30}}|,\d{{1,18}}(?!\.?\d))?(?!\d)
      | \.\d{{1,18}}
    )
    (?: e(?P<exponent>[-+]?\d\d?) | [ \xa0]?(?P<scale>{SCALE})(?!{_LETTER}|\d|-{_LETTER})
        (?:\.(?=\ (?:{CURRENCY})(?!\d)))? )?
    (?: [ \xa0\u202f]?(?P<percent>%|per\ ?cent\b|prozent\b|por\ ciento\b|відсот\w+)
      | [ \xa0]?(?P<after>{CURRENCY})(?!{_LETTER}|\d) )?
    (?! (?![x_]){_LETTER} | x{_LETTER} | \d | [.]\d )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Whatever has digits and measures nothing.
_NOT_NUMBERS = re.compile(
    r"""
    https?://\S+ | \b\d{4}-\d\d-\d\d(?:T[\d:.]+)? | \b(?:19|20)\d\d[-/–](?:\d\d|(?:19|20)\d\d)\b(?![.,]\d{3})
    | \b\d\d?([./])\d\d?\1\d{2,4}\b | \b\d\d?:\d\d(?::\d\d)?\b | \b24/7\b | (?<![$€£])\b40[13]\(?[kb]\b\)?
    | \b(?:iso|iec|rfc|https?|form|fortune|microsoft|s&p|port|error|version|section|clause|article
          |page|pp?\.|slide|lines?|rows?|no\.)\ \d+(?:\.\d+)*\b(?![,%]\d)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SIGN = re.compile(r"(?:^|[\s(\[=≈~:|,;*])([-−–+])$")
_UNAMBIGUOUS = re.compile(r"\d+(?:\.(?:\d\d?|\d{4,}))?")
_DASHES = ("-", "–", "—", " – ")
_TO = (" to ", " and ", " bis ", " und ", " a ", " y ", " до ")
_IN_A_SUM = re.compile(r"\)? ?[+*/×÷=≈^]|-\d")


@dataclass(frozen=True)
class Number:
    """A number as it stands in a text."""

    written: str
    start: int
    end: int
    digits: str
    zeros: int = 0  # of its scale: 3 for `k`
    percent: bool = False
    currency: str = ""
    sign: int = 0  # 0 if it states none: a fall of 5% is -5% too
    low: "Number | None" = None  # the other end, if this one closes a range

    @property
    def is_year(self) -> bool:
        return self.written == self.digits and bool(re.fullmatch(r"(19|20)\d\d", self.digits))

    @property
    def is_bare(self) -> bool:
        return not (self.currency or self.percent or self.zeros)

    @property
    def is_figure(self) -> bool:
        """Whether it is money, a percentage, or a quantity of three digits or more."""
        long = sum(map(str.isdigit, self.digits)) + self.zeros >= 3
        is_code = re.match(r"0\d", self.digits)
        return bool(self.currency) or self.percent or (long and not self.is_year and not is_code)

    @property
    def is_constant(self) -> bool:
        """Whether it needs no source in a sum, like 12 or 365."""
        value = self.value()
        if self.percent or self.currency:
            return self.percent and value == 100
        return value in CONSTANTS or (value <= SMALL and value == int(value))

    @property
    def significant_digits(self) -> int:
        mantissa = self.mantissa()
        return len((mantissa if mantissa.as_tuple().exponent else mantissa.normalize()).as_tuple().digits)

    def mantissa(self, point: str = ".") -> Decimal:
        """Its value before its scale. Only a number such as 1.200 needs the decimal mark: 1,200 is never 1.2."""
        if _UNAMBIGUOUS.fullmatch(self.digits):
            return Decimal(self.digits)
        marks = re.findall("[.,]", self.digits)
        three_digits = re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}", self.digits)
        has_fraction = three_digits[1] == point == "." if three_digits else marks and marks.count(marks[-1]) == 1
        whole, _, fraction = self.digits.rpartition(marks[-1]) if has_fraction else (self.digits, "", "")
        return Decimal("".join(filter(str.isdigit, whole)) + "." + fraction)

    def value(self, point: str = ".") -> Decimal:
        """Its value with its scale and without its sign. That of 5% is 5."""
        return self.mantissa(point).scaleb(self.zeros)

    def last_digit(self, point: str = ".") -> Decimal:
        """What its last digit is worth: 100 in `$11.2k`."""
        return Decimal(1).scaleb(int(self.mantissa(point).as_tuple().exponent) + self.zeros)

    def step(self, point: str = ".") -> Decimal:
        """What its last digit before any trailing zeros is worth: 100,000 in `$300,000`."""
        mantissa = self.mantissa(point)
        if mantissa.as_tuple().exponent:
            return self.last_digit(point)
        return Decimal(1).scaleb(int(mantissa.normalize().as_tuple().exponent) + self.zeros)

    def leeway(self, point: str = ".") -> Decimal:
        """How far a value may lie from this one, and still be written so."""
        return max(self.last_digit(point) / 2, min(self.step(point) / 2, self.value(point) * ROUGHLY))


def numerals_in(text: str) -> Iterator[Number]:
    """Every number of a sum or a script, where a dash subtracts and nothing is a date."""
    for found in _NUMBER.finditer(text):
        currency, bracket = found["before"] or found["after"], found["minus"] == "("
        yield Number(
            written=found[0] + ")" * bracket,
            start=found.start(),
            end=found.end() + bracket,
            digits=found["digits"],
            zeros=zeros_of(found["scale"]) if found["scale"] else int(found["exponent"] or 0),
            percent=bool(found["percent"]),
            currency=currency_of(currency) if currency else "",
            sign=-1 if found["minus"] else 0,
        )


def numbers_in(text: str) -> list[Number]:
    """The numbers of prose, with their signs. The lower end of a range gets the units of the upper."""
    numbers: list[Number] = []
    for number in numerals_in(_NOT_NUMBERS.sub(lambda other: "#" * len(other[0]), text)):
        if numbers and _is_range(text, numbers[-1], number):
            numbers[-1:] = _as_range(text, numbers[-1], number)
        else:
            numbers.append(_signed(text, number))
    return numbers


def figures_in(text: str) -> list[Number]:
    return [number for number in numbers_in(text) if number.is_figure]


def _signed(text: str, number: Number) -> Number:
    found = _SIGN.search(text, max(number.start - 2, 0), number.start)
    if not found or number.sign:
        return number
    sign = 1 if found[1] == "+" else -1
    return replace(number, written=found[1] + number.written, start=number.start - 1, sign=sign)


def _is_range(text: str, low: Number, high: Number) -> bool:
    between = text[low.end : high.start]
    if between not in (*_DASHES, *_TO) or low.low or low.is_year or high.is_year:
        return False
    after_an_operator = text[max(low.start - 2, 0) : low.start].rstrip().endswith(tuple("+*/×÷"))
    if between in ("-", " – ") and (after_an_operator or _IN_A_SUM.match(text, high.end)):
        return False
    if between in _TO and (low.zeros or low.percent or (high.currency and not high.written[0].isdigit())):
        return False  # each has units of its own
    return low.value() < high.value() and (high.percent or not low.percent) and not (high.percent and low.currency)


def _as_range(text: str, low: Number, high: Number) -> tuple[Number, Number]:
    currency = low.currency or high.currency
    zeros = low.zeros or (high.zeros if low.mantissa() < high.mantissa() else 0)
    low = replace(low, zeros=zeros, percent=high.percent, currency=currency)
    dashed = text[low.end : high.start] in _DASHES
    return low, replace(high, currency=high.currency or currency, low=low if dashed else None)
