"""Numbers as people spell them: `$1,200.50`, `1.200,50 €`, `(300)`, `12%`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.tables.duck import literal
from bot.tables.sheet import Convention, Conversion

_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SGD|HKD|SEK|NOK|DKK|PLN|CZK|HUF|RON|UAH|RUB|TRY|ILS|AED|BRL|MXN|ZAR|KRW"
)
_UNIT = re.compile(rf"[A-Z]{{0,2}}\$|[%£¥￥円元\u20a0-\u20c0]|{_CODES}|zł|Kč|(?:kr|Fr|Rs|грн|руб)\.?")
_SIGNED = re.compile(r"\((.+)\)|[-−–+] ?(.+)|(.+)-|(.+)")
_GROUPING = " '’"
_MARKS: dict[Convention, tuple[str, str]] = {"decimal point": (".", ","), "decimal comma": (",", ".")}
_MAGNITUDES = {
    convention: re.compile(
        rf"(?=.*\d)(?P<whole>\d*|[1-9]\d{{0,2}}(?:[{_GROUPING}{group}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}](?P<fraction>\d+))?(?P<exponent>(?<=\d)[eE][-+]?\d{{1,2}})?",
        re.ASCII,
    )
    for convention, (mark, group) in _MARKS.items()
}
_CODE = re.compile(r"0\d+|\+\d{9,}|\d{16,}|\d{2,}[eE]\d+")  # postcodes, phones, cards, hashes: arithmetic spoils them


@dataclass(frozen=True)
class _Number:
    unit: str
    digits: int
    decimals: int
    scientific: bool


def is_number(cell: str) -> bool:
    return any(_parse(cell, convention) for convention in _MARKS)


def conversions(column: str, examples: Sequence[str]) -> list[Conversion]:
    """Every way to read all of `examples` as numbers: none, one, or two if they are ambiguous like `1.234`."""
    if any(_CODE.fullmatch(example) for example in examples):
        return [Conversion(column)]
    found = []
    for convention in _MARKS:
        numbers = [number for example in examples if (number := _parse(example, convention))]
        if len(numbers) < len(examples):
            continue
        units = {number.unit for number, example in zip(numbers, examples, strict=True) if example.strip("0.,")}
        if len(units - {""}) > 1 or {"%", ""} <= units:
            mixed = " and ".join(unit or "plain numbers" for unit in sorted(units))
            return [Conversion(column, warning=f"mixes {mixed}, so it is kept as text. Use one unit in a column.")]
        unit = max(units, default="")
        sql = _sql(column, examples, numbers, unit, convention)
        remark = "percentages as fractions: 5% is 0.05" if unit == "%" else unit and f"in {unit}"
        if not any(re.search(r"[.,]\d", example) for example in examples):
            return [Conversion(sql, remark=remark)]
        found.append(Conversion(sql, convention, remark))
    return found


def _parse(cell: str, convention: Convention) -> _Number | None:
    unit = _UNIT.search(cell)
    signed = _SIGNED.fullmatch(_UNIT.sub("", cell, count=1).strip())
    magnitude = signed and _MAGNITUDES[convention].fullmatch("".join(signed.groups("")).strip())
    if not magnitude or (unit and _splits_digits(cell, unit)):
        return None
    digits, decimals = sum(map(str.isdigit, magnitude["whole"])), len(magnitude["fraction"] or "")
    return _Number(unit[0] if unit else "", digits, decimals, bool(magnitude["exponent"]))


def _splits_digits(cell: str, unit: re.Match[str]) -> bool:
    """`12€50` is not 1250."""
    return all(any(map(str.isdigit, side)) for side in (cell[: unit.start()], cell[unit.end() :]))


def _sql(column: str, examples: Sequence[str], numbers: list[_Number], unit: str, convention: Convention) -> str:
    digits, decimals = max(each.digits for each in numbers), max(each.decimals for each in numbers)
    if decimals > 9 or digits > 24 or any(each.scientific for each in numbers):
        kind = "DOUBLE"  # measured or computed, so never exact
    elif decimals or digits > 18:
        kind = f"DECIMAL({18 if digits + decimals <= 16 else 38}, {decimals})"
    else:
        kind = "BIGINT"
    if convention == "decimal point" and all(re.fullmatch(r"-?[\d.]+", example) for example in examples):
        return f"{column}::{kind}"
    mark, group = _MARKS[convention]
    bare = f"replace({column}, {literal(unit)}, '')"
    for separator in set(_GROUPING + group) & set("".join(examples)):
        bare = f"replace({bare}, {literal(separator)}, '')"
    magnitude = rf"replace(regexp_extract({bare}, '[{mark}]?\d(.*\d)?'), ',', '.')"
    value = rf"(if(regexp_matches({column}, '^\D*[-−–(]|-\D*$'), '-', '') || {magnitude})::{kind}"
    return f"{value} * 0.01" if unit == "%" else value
