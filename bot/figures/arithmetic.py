"""Arithmetic on exact fractions, for the calculator and the check. An expression is parsed, never executed."""

import ast
import decimal
import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from bot.figures.scales import SCALE, zeros_of

_MAX_LENGTH = 1000
_MAX_DIGITS = 100  # before the point
_EXACT_BITS = 4000  # a longer fraction is rounded, which bounds the time that any step can take
_SHOWN_DIGITS = 15
_ROUNDED = decimal.Context(prec=150, Emax=_MAX_DIGITS, Emin=-1000)

_SYMBOLS = str.maketrans("×·∙÷−–[]{}", "***/--()()", "$€£¥₹₴")
_NUMBER = r"(?<![\w.])(?:\d[\d_]*\.?\d*|\.\d+)"
_GROUPED = re.compile(r"(?<![\w.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)")


class BadExpression(Exception):
    """Raised for an expression that has no value. The message tells a seat what to write instead."""


def evaluate(expression: str) -> Decimal:
    if len(expression) > _MAX_LENGTH:
        raise BadExpression(f"The expression is longer than {_MAX_LENGTH} characters. Work it out in steps.")
    source = _python(expression)
    try:
        return _decimal(_value(ast.parse(source, mode="eval").body, source.encode()))
    except ZeroDivisionError:
        raise BadExpression("That divides by zero.") from None
    except (OverflowError, decimal.Overflow):
        raise BadExpression(f"A number in it has more than {_MAX_DIGITS} digits.") from None
    except ArithmeticError:
        raise BadExpression("That has no real value, like the root or logarithm of a negative number.") from None
    except (RecursionError, MemoryError):
        raise BadExpression("The expression is nested too deeply. Work it out in steps.") from None
    except (SyntaxError, TypeError, ValueError):
        raise BadExpression(f"That is not one arithmetic expression. Use only {GRAMMAR}, with no units.") from None


def _python(expression: str) -> str:
    """Respell a sum, as a model might write it, in Python's syntax."""
    text = _ungrouped(" ".join(expression.lower().translate(_SYMBOLS).split()).strip("= "))
    text = re.sub(r"(?<![\w.])0+(?=\d)", "", text.replace("^", "**"))
    text = re.sub(r"(?<=[\d)%km ])x(?=[\d( ])| of ", "*", text)
    text = re.sub(rf"({_NUMBER}) ?(?!mil\b)({SCALE})\b", lambda found: f"{found[1]}e{zeros_of(found[2])}", text)
    return re.sub(rf"({_NUMBER}) ?%(?! ?[\w(.])", r"percent(\1)", text)  # before a number, % is the remainder


def _ungrouped(text: str) -> str:
    """Drop thousands commas, which must not be confused with the commas between arguments."""
    if _GROUPED.search(text) and re.search(r"(min|max|sum|avg|pow) ?\(", text) and ", " not in text:
        if text.count(",") > 1:
            raise BadExpression(
                "Those commas could separate thousands or arguments. Put a space after each argument's."
            )
        return text
    return _GROUPED.sub(lambda found: found[0].replace(",", ""), text)


def _value(node: ast.expr, source: bytes) -> Fraction:
    match node:
        case ast.Constant(value=int() | float()):  # read from its digits, since a float is already inexact
            digits = source[node.col_offset : node.end_col_offset].decode().replace("_", "")
            float(digits)  # refuses 0x1f
            value = Fraction(_ROUNDED.create_decimal(digits))
        case ast.Name(id=name) if name in _CONSTANTS:
            value = _CONSTANTS[name]
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            value = _value(operand, source) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            first = _value(left, source)
            if isinstance(op, ast.Add | ast.Sub) and _is_percent(right) and first > 2 and not _is_percent(left):
                raise BadExpression("Adding a percentage to an amount is ambiguous. Write it like 200 * (1 + 10%).")
            value = Fraction(_OPERATORS[type(op)](first, _value(right, source)))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            value = Fraction(_FUNCTIONS[name](*(_value(argument, source) for argument in arguments)))
        case _:
            raise SyntaxError
    if abs(value) >= 10**_MAX_DIGITS:
        raise OverflowError
    return value if value.denominator.bit_length() <= _EXACT_BITS else Fraction(_decimal(value))


def _is_percent(node: ast.expr) -> bool:
    return ast.unparse(node).startswith("percent(") and isinstance(node, ast.Call)


def _decimal(value: Fraction) -> Decimal:
    return _ROUNDED.divide(value.numerator, value.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction | Decimal:
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if exponent.denominator == 1 and bits * abs(exponent) <= _EXACT_BITS:
        return base**exponent.numerator
    return _ROUNDED.power(_decimal(base), _decimal(exponent))


def _ln(value: Fraction) -> Fraction:
    if value <= 0:
        raise ArithmeticError
    return Fraction(_ROUNDED.ln(_decimal(value)))


def _log(value: Fraction, base: Fraction | int) -> Decimal:
    """The logarithm to a base, rounded so that an exact answer such as log(8, 2) is not a hair under 3."""
    return decimal.Context(prec=100).plus(_decimal(_ln(value) / _ln(Fraction(base))))


def _round(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Round to `places`, with halves going away from zero, as in a spreadsheet."""
    scale = Fraction(_power(Fraction(10), Fraction(int(places))))
    return math.floor(abs(value) * scale + Fraction(1, 2)) / scale * (-1 if value < 0 else 1)


def shown(value: Decimal) -> str:
    """Format a result: every digit if there are few; otherwise rounded, but never before the cents."""
    number = value.normalize(_ROUNDED)
    if len(number.as_tuple().digits) > 2 * _SHOWN_DIGITS:
        number = number.normalize(decimal.Context(prec=max(_SHOWN_DIGITS, number.adjusted() + 3)))
    return f"{number:f}" if number.adjusted() > -30 else f"{number:e}"


_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction | Decimal | int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
_FUNCTIONS: dict[str, Callable[..., Fraction | Decimal | int]] = {
    "abs": abs,
    "round": _round,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values),
    "avg": lambda *values: Fraction(sum(values), len(values)),
    "pow": _power,
    "sqrt": lambda value: _ROUNDED.sqrt(_decimal(value)),
    "exp": lambda value: _ROUNDED.exp(_decimal(value)),
    "ln": _ln,
    "log": lambda value, base=None: _ln(value) if base is None else _log(value, base),
    "log2": lambda value: _log(value, 2),
    "log10": lambda value: _log(value, 10),
    "percent": lambda value: value / 100,
}
_CONSTANTS = {
    "e": Fraction("2.718281828459045235360287471352662"),
    "pi": Fraction("3.141592653589793238462643383279503"),
}
GRAMMAR = f"numbers, + - * / ^ ( ), percentages such as 5%, and {', '.join(_FUNCTIONS)}"
