"""Rows as a model reads them."""

from collections.abc import Iterable
from decimal import Decimal

from bot.core.text import shorten


def line(values: Iterable[object], widest: int) -> str:
    return " | ".join(shorten(_cell(value), widest).replace("|", "\\|") for value in values)


def _cell(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case Decimal():
            return f"{value:f}"
        case float():
            return f"{value:.15g}"  # further digits are noise
        case list():
            return f"[{', '.join(map(_cell, value))}]"
        case _:
            return str(value)
