"""Numbers as people spell them: `$1,200.50`, `1.200,50 €`, `(300)`, `▲800`, `12%`, `1.2M`.

A number is its digits in a dress, such as `($#)`.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from bot.figures.scales import SCALE, zeros_of
from bot.tables.sheet import Convention

CURRENCY_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SGD|HKD|TWD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|UAH|RUB|KZT|GEL|TRY|"
    "ILS|AED|SAR|EGP|NGN|KES|ZAR|BRL|MXN|ARS|CLP|COP|PEN|KRW|IDR|MYR|PHP|THB|VND|PKR"
)
_WORDS = "zł|Kč|kr|Fr|Rs|Rp|RM|Ft|lei|TL|грн|руб|лв"
UNIT = re.compile(
    rf"[A-Z]{{0,2}}\$|[%£¥￥円元원฿\u20a0-\u20c0]|(?<![^\W\d])(?:{CURRENCY_CODES}|{_WORDS})(?![^\W\d])\.?"
)
_DRESS = re.compile(  # in a ledger, Cr is a credit and no crore
    rf"(?P<open>\()?(?P<sign>[-−–▲△+])?#(?:[.,][-–]+)?(?:(?!cr$)(?P<scale>{SCALE})\.?)?(?P<times>[x×])?"
    r"(?(open)\))(?P<after>-|dr|cr)?",
    re.IGNORECASE,
)
DIGITS = r"(?:\B[.,])?\d(?:[\d.,'’ ]*\d)?(?:[eE][-+]?\d\d?)?"  # read alike by Python and by DuckDB
MARKS: dict[Convention, tuple[str, str]] = {"decimal point": (".", ", '’"), "decimal comma": (",", ". '’")}
_MAGNITUDES = {
    convention: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?"
    )
    for convention, (mark, group) in MARKS.items()
}
CODE = re.compile(r"0\d+|\+\d{9,}|\d{16,}|\d{2,}[eE]\d+")  # postcodes, phones, cards, hashes: arithmetic spoils them
MISSING = re.compile(r"[$€£]? ?[-–—]+ ?[$€£%]?|\?+|\.|n/?a|n\.a\.|nan|null|none|nil|tb[cd]|\\N|#[A-Z/0]+[!?]?", re.I)


@dataclass(frozen=True)
class CellNumber:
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


def read(cell: str, likelier: Convention) -> CellNumber | None:
    return parse(cell, likelier) or parse(cell, "decimal comma") or parse(cell, "decimal point")


@lru_cache(2**16)
def parse(cell: str, convention: Convention) -> CellNumber | None:
    found = re.search(DIGITS, cell, re.ASCII) if len(cell) < 60 else None
    if not found or not _MAGNITUDES[convention].fullmatch(found[0]):
        return None
    dress = f"{cell[: found.start()]}#{cell[found.end() :]}"
    if not (meaning := _meaning(dress)):
        return None
    _mark, group = MARKS[convention]
    return CellNumber(re.sub(f"[{group}]", "", found[0]).replace(",", "."), dress, *meaning)


def _meaning(dress: str) -> tuple[Decimal, str] | None:
    """The factor and the unit that a dress such as `($#)` stands for. None if it is unknown or ambiguous."""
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
