"""Numbers in prose, as people spell them: `$11.2k`, `1.200,50 €`, `310 000 грн`, `4 percent`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

_ZEROS = {
    3: r"k|к|thousands?|tsd|tausend|mil(?!\smillones)|тис\w*|тыс\w*",
    6: r"m|mm|mn|millions?|millionen|mio|mill[oó]n(?:es)?|млн|мільйон\w*|миллион\w*",
    9: r"b|bn|billions?|mrd|milliarden?|mil\smillones|млрд|мільярд\w*|миллиард\w*",
}
_CURRENCY = r"[$€£¥₴₹]|(?:usd|eur|gbp|uah|chf|pln|грн|dollars?|euros?|dólares|долар\w*|грив\w*|євро)(?![^\W\d])"
_SCALE = "|".join(f"(?P<e{zeros}>{words})" for zeros, words in _ZEROS.items())
_NUMBER = re.compile(
    rf"""
    (?: (?P<before> (?:US|CA|AU|C|A)?[$€£¥₴₹] | \b(?:USD|EUR|GBP|UAH|CHF|PLN) ) [ \xa0]{{0,2}} (?:\((?=[\d.,]+\)))? -?
      | (?<![\w#§@]) (?<!\d[.]) (?<![^\W\d_]{{2}}-) )
    (?P<digits>
        [1-9]\d?(?:,\d\d){{1,3}},\d{{3}}(?:\.\d+)?(?!\d)
      | [1-9]\d{{0,2}}(?P<group>[,.'’\ \xa0\u202f])\d{{3}}(?:(?P=group)\d{{3}}){{0,5}}(?!\d)(?:(?!(?P=group))[.,]\d+)?
      | \d{{1,18}}(?:\.\d{{1,18}}|,\d{{1,18}}(?!\.?\d))?(?!\d)
      | \.\d{{1,18}}
    )
    (?: [ \xa0]?(?:{_SCALE})(?![\w-]) )?
    (?: [ \xa0\u202f]?(?P<percent>%|per\ ?cent\b|prozent\b|por\ ciento\b|відсот\w+)
      | [ \xa0]?(?P<after>{_CURRENCY})(?!\d) )?
    (?! [^\W\dx]|x[^\W\d]|\d|[.]\d )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Whatever has digits and measures nothing.
_NOT_NUMBERS = re.compile(
    r"""
    https?://\S+ | \b\d{4}-\d\d-\d\d(?:T[\d:.]+)? | \b(?:19|20)\d\d[-/–](?:\d\d|(?:19|20)\d\d)\b(?![.,]\d{3})
    | \b\d\d?([./])\d\d?\1\d{2,4}\b | \b\d\d?:\d\d(?::\d\d)?\b | \b24/7\b | \b40[13]\(?[kb]\b\)?
    | \b(?:iso|iec|rfc|https?|form|fortune|microsoft|office|s&p|port|error|version|section|clause|article
          |page|pp?\.|slide|lines?|rows?|no\.)\ \d+(?:\.\d+)*\b(?![,%]\d)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_UNITS = {
    3: re.compile(r"(?<![\d.] )\b(?:thousands?|tausend|tsd|miles de|тис\w*)\b|['’$€£(]000|\b000s|[$€£]k\b", re.I),
    6: re.compile(r"(?<![\d.] )\b(?:million(?:s|en)?|mio|millones|млн)\b|[$€£]['’ ]?m[mn]?\b", re.I),
    9: re.compile(r"(?<![\d.] )\b(?:billions?|mrd|млрд)\b|[$€£]['’ ]?bn?\b", re.I),
}
ROUGHLY = Decimal("0.05")  # the most that "$300,000" or "$2M" is taken to have been rounded by


@dataclass(frozen=True)
class Number:
    """A number as it stands in a text. It has no sign: a fall of 5% and -5% are the same figure."""

    written: str
    start: int
    end: int
    digits: str
    zeros: int  # of its scale: 3 for `k`
    percent: bool
    money: bool

    @property
    def is_year(self) -> bool:
        return self.written == self.digits and bool(re.fullmatch(r"(19|20)\d\d", self.digits))

    @property
    def is_figure(self) -> bool:
        """Money, a percentage, or a quantity of three digits or more."""
        long = sum(map(str.isdigit, self.digits)) + self.zeros >= 3
        is_code = re.match(r"0\d", self.digits)
        return self.money or self.percent or (long and not self.is_year and not is_code)

    def mantissa(self, point: str = ".") -> Decimal:
        """Before its scale. Only a number such as 1.200 needs the decimal mark: 1,200 is never 1.2."""
        marks = re.findall("[.,]", self.digits)
        three_digits = re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}", self.digits)
        has_fraction = three_digits[1] == point == "." if three_digits else marks and marks.count(marks[-1]) == 1
        whole, _, fraction = self.digits.rpartition(marks[-1]) if has_fraction else (self.digits, "", "")
        return Decimal("".join(filter(str.isdigit, whole)) + "." + fraction)

    def value(self, point: str = ".") -> Decimal:
        return self.mantissa(point).scaleb(self.zeros)

    def leeway(self, point: str = ".") -> Decimal:
        """How far a value may lie from this one, and still be written so."""
        mantissa = self.mantissa(point)
        last_digit = Decimal("0.5").scaleb(int(mantissa.as_tuple().exponent))
        if mantissa and last_digit == Decimal("0.5"):  # its trailing zeros may be rounding
            rounded = last_digit.scaleb(int(mantissa.normalize().as_tuple().exponent) + self.zeros)
            return max(last_digit, min(rounded, self.value(point) * ROUGHLY))
        return last_digit.scaleb(self.zeros)


def numbers_in(text: str) -> Iterator[Number]:
    for found in _NUMBER.finditer(_NOT_NUMBERS.sub(lambda other: "#" * len(other[0]), text)):
        yield Number(
            written=found[0] + ")" * ("(" in found[0]),
            start=found.start(),
            end=found.end() + ("(" in found[0]),
            digits=found["digits"],
            zeros=next((zeros for zeros in _ZEROS if found[f"e{zeros}"]), 0),
            percent=bool(found["percent"]),
            money=bool(found["before"] or found["after"]),
        )


def units_in(text: str) -> set[int]:
    """The scales that a text says its bare numbers are in, as with "in thousands" or "€m"."""
    return {zeros for zeros, statement in _UNITS.items() if statement.search(text)}
