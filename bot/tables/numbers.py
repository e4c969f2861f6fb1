"""Numbers as people spell them: `$1,200.50`, `1.200,50 €`, `(300)`, `▲800`, `12%`, `1.2M`.

A number is its digits in a dress, such as `($#)`. Only Python reads a dress: SQL is told what each one means.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from bot.figures.scales import SCALE, zeros_of
from bot.tables.duck import literal
from bot.tables.sheet import Convention, Conversion

CURRENCY_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SGD|HKD|TWD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|UAH|RUB|KZT|GEL|TRY|"
    "ILS|AED|SAR|EGP|NGN|KES|ZAR|BRL|MXN|ARS|CLP|COP|PEN|KRW|IDR|MYR|PHP|THB|VND|PKR"
)
_WORDS = "zł|Kč|kr|Fr|Rs|Rp|RM|Ft|lei|TL|грн|руб|лв"
UNIT = re.compile(
    rf"[A-Z]{{0,2}}\$|[%£¥￥円元원฿\u20a0-\u20c0]|(?<![^\W\d])(?:{CURRENCY_CODES}|{_WORDS})(?![^\W\d])\.?"
)
_WITH_A_POINT = set("$£¥￥₹円")
_DRESS = re.compile(  # in a ledger, Cr is a credit and no crore
    rf"(?P<open>\()?(?P<sign>[-−–▲△+])?#(?:[.,][-–]+)?(?:(?!cr$)(?P<scale>{SCALE})\.?)?(?P<times>[x×])?"
    r"(?(open)\))(?P<after>-|dr|cr)?",
    re.IGNORECASE,
)
_DIGITS = r"(?:\B[.,])?\d(?:[\d.,'’ ]*\d)?(?:[eE][-+]?\d\d?)?"  # read alike by Python and by DuckDB
_MARKS: dict[Convention, tuple[str, str]] = {"decimal point": (".", ", '’"), "decimal comma": (",", ". '’")}
_MAGNITUDES = {
    convention: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?"
    )
    for convention, (mark, group) in _MARKS.items()
}
CODE = re.compile(r"0\d+|\+\d{9,}|\d{16,}|\d{2,}[eE]\d+")  # postcodes, phones, cards, hashes: arithmetic spoils them
MISSING = re.compile(r"[$€£]? ?[-–—]+ ?[$€£%]?|\?+|\.|n/?a|n\.a\.|nan|null|none|nil|tb[cd]|\\N|#[A-Z/0]+[!?]?", re.I)


@dataclass(frozen=True)
class Number:
    """A cell that was read as a number."""

    digits: str  # as Python would write them
    dress: str
    factor: Decimal  # the sign, the scale and the percent
    unit: str

    @property
    def value(self) -> Decimal:
        return Decimal(self.digits) * self.factor


def is_number(cell: str) -> bool:
    return read(cell, "decimal point") is not None


def read(cell: str, likelier: Convention) -> Number | None:
    return parse(cell, likelier) or parse(cell, "decimal comma") or parse(cell, "decimal point")


@lru_cache(2**16)
def parse(cell: str, convention: Convention) -> Number | None:
    found = re.search(_DIGITS, cell, re.ASCII) if len(cell) < 60 else None
    if not found or not _MAGNITUDES[convention].fullmatch(found[0]):
        return None
    dress = f"{cell[: found.start()]}#{cell[found.end() :]}"
    if not (meaning := _meaning(dress)):
        return None
    _mark, group = _MARKS[convention]
    return Number(re.sub(f"[{group}]", "", found[0]).replace(",", "."), dress, *meaning)


def _meaning(dress: str) -> tuple[Decimal, str] | None:
    """The factor and the unit."""
    unit = next(iter(UNIT.findall(dress)), "")
    parts = _DRESS.fullmatch(dress.replace(unit, "", 1).replace(" ", ""))
    if not parts or (parts["scale"] in ("m", "mm", "b", "к", "tn") and not unit):  # minutes, metres or tonnes
        return None
    if (parts["scale"] or "").lower() == "mil":  # a thousand in Spanish, and a million in English
        return None
    if parts["sign"] in ("▲", "△") and unit == "%":  # a minus in a Japanese ledger, but a rise on a dashboard
        return None
    negative = parts["open"] or parts["sign"] not in (None, "+") or (parts["after"] or "").lower() in ("-", "dr")
    factor = Decimal("0.01") if unit == "%" else Decimal(10 ** zeros_of(parts["scale"] or ""))
    return -factor if negative else factor, "x" if parts["times"] else unit


def conversions(column: str, examples: Sequence[str]) -> list[Conversion]:
    """Every way to read all of `examples` as numbers: none, one, or two if they are ambiguous like `1.234`."""
    found = []
    for convention in _MARKS:
        numbers = [number for example in examples if (number := parse(example, convention))]
        if len(numbers) < len(examples):
            continue
        sql = _sql(column, examples, numbers, convention)
        remark, units = _units(column, numbers)
        if not any(re.search(r"[.,]\d", example) for example in examples):
            return [Conversion(sql, None, remark, units)]
        found.append(Conversion(sql, convention, remark, units))
        if numbers[0].unit in _WITH_A_POINT and "." not in "".join(examples):
            break  # $1,200 is in no doubt
    return found


def _units(column: str, numbers: list[Number]) -> tuple[str, str]:
    """What to say of the column's unit, and SQL for each cell's if they differ."""
    units = {number.unit for number in numbers if number.unit or number.value}
    if len(units - {""}) > 1 or {"%", ""} <= units:
        each = _by_dress(column, {number.dress: literal(number.unit) for number in numbers})
        return "mixed units, with 5% as 0.05", f"nullif({each}, '')"
    unit = max(units, default="")
    return "percentages as fractions: 5% is 0.05" if unit == "%" else unit and f"in {unit}", ""


def _sql(column: str, examples: Sequence[str], numbers: list[Number], convention: Convention) -> str:
    whole = max(len(each.digits.partition(".")[0]) + max(each.factor.adjusted(), 0) for each in numbers)
    decimals = max(len(each.digits.partition(".")[2]) for each in numbers)
    if decimals > 9 or whole > 24 or any("e" in each.digits.lower() for each in numbers):
        kind = "DOUBLE"  # measured or computed, so never exact
    elif decimals or whole > 18:
        kind = f"DECIMAL({18 if whole + decimals <= 14 else 38}, {decimals})"
    else:
        kind = "BIGINT"
    if convention == "decimal point" and all(re.fullmatch(r"-?[\d.]+", example) for example in examples):
        return f"{column}::{kind}"
    digits = f"regexp_extract({column}, {literal(_DIGITS)})"
    for separator in set(_MARKS[convention][1]) & set("".join(examples)):
        digits = f"replace({digits}, {literal(separator)}, '')"
    factor = _by_dress(column, {number.dress: str(number.factor) for number in numbers})
    return f"(replace({digits}, ',', '.')::{kind} * {factor})"


def _by_dress(column: str, meanings: Mapping[str, str]) -> str:
    if len(set(meanings.values())) == 1:
        return max(meanings.values())
    dresses, values = ", ".join(map(literal, meanings)), ", ".join(meanings.values())
    return f"[{values}][list_position([{dresses}], regexp_replace({column}, {literal(_DIGITS)}, '#'))]"
