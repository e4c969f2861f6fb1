"""Looks for the source of a number in a sum or a script, where it is often written without its units."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from bot.figures.numbers import Number
from bot.figures.sources import Match, SourceText, matches


def operand_matches(operand: Number, sources: Sequence[SourceText]) -> list[Match]:
    operand = replace(operand, sign=0)
    for spelling in (operand, *as_percentages(operand)):
        if found := matches(spelling, sources):
            return found
    scaled = (replace(operand, zeros=zeros) for zeros in {3, 6, *scales_of([operand], sources)} if operand.is_bare)
    return [match for spelling in scaled for match in matches(spelling, sources) if match.exact and not match.weak]


def scales_of(operands: Sequence[Number], sources: Sequence[SourceText]) -> set[int]:
    """The scales that a sum's bare numbers may have left off."""
    bare = [operand for operand in operands if not (operand.zeros or operand.percent)]
    return {zeros for operand in bare for source in sources for zeros in source.scales_of(operand)}


def as_percentages(operand: Number) -> Iterator[Number]:
    """Yield the percentages that a bare operand may stand for: 18, 0.18, 1.18 and 0.82 may each mean 18%."""
    if operand.is_bare:
        yield replace(operand, percent=True)
        value = operand.value()
        for share in (value, abs(value - 1)) if value < 2 else ():
            digits = f"{share.scaleb(2).quantize(min(operand.last_digit().scaleb(2), Decimal(1))):f}"
            yield replace(operand, digits=digits, percent=True)
