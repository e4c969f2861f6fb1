"""A formula as a shallow tree: brackets nest, and operators stay as they were written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import formualizer

_Kind, _Part = formualizer.TokenType, formualizer.TokenSubType


class Reference(NamedTuple):
    """A reference to a cell, a range, a name or a table."""

    written: str


class FunctionCall(NamedTuple):
    """A call of a function, or plain brackets, which have no name."""

    name: str
    arguments: list["Expression"]


Expression = list[Reference | FunctionCall | str]  # a string is an operator or a constant


def parse(formula: str) -> Expression:
    """Parse a formula into an Expression. Raises ValueError if it is no formula."""
    try:
        tokens = formualizer.tokenize(f"={formula.removeprefix('=')}").tokens()
    except formualizer.TokenizerError as error:
        raise ValueError(formula) from error
    first, *others = _arguments(iter(tokens))
    return [FunctionCall("", [first, *others])] if others else first


def _arguments(tokens: Iterator[formualizer.Token]) -> list[Expression]:
    """Everything up to the closing bracket, split at its commas."""
    arguments: list[Expression] = [[]]
    for token in tokens:
        kind, part, text = token.token_type, token.subtype, token.value
        if part == _Part.Range:
            arguments[-1].append(Reference(text))
        elif part == _Part.Close:
            break
        elif kind == _Kind.Array:
            arguments[-1].append(_array(tokens))
        elif part == _Part.Open:
            arguments[-1].append(FunctionCall(re.sub(r"_xl(fn|ws)\.", "", text[:-1]).upper(), _arguments(tokens)))
        elif text == ",":
            arguments.append([])
        elif kind != _Kind.Whitespace:
            arguments[-1].append(text)
    return arguments


def _array(tokens: Iterator[formualizer.Token]) -> str:
    text = "{"
    for token in tokens:
        text += token.value
        if token.subtype == _Part.Close:
            break
    return text
