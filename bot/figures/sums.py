"""Sums written out in prose, such as `140 clinics × $80/month = $11,200`."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bot.figures.numbers import Number

LONGEST = 80  # numbers, signs and brackets; nobody writes out a longer sum, and parsing one would recurse too deep

_SIGNS = str.maketrans("×xх·∙÷−–[]", "*****/--()")
_UNIT = re.compile(
    r"(?:\.(?= [=≈*/×+]))?(?:/[^\W\d]{2,}| (?![xх]\b)[^\W\d]+){0,3}"
)  # after a number: "/mo", " paying clinics"
_PIECE = re.compile(
    r"""
      (?P<equals> [=≈] (?:\ ?(?:~|about\b|roughly\b|approximately\b|etwa\b|unos\b|близько\b|приблизно\b))? )
    | (?P<sign> [-+*/^()\[\]×·∙÷−–] | (?<![^\W\d])[xх](?![^\W\d]) )
    | (?P<word> [^\W\d]+ )
    | [^ \xa0\u202f~]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_WORD, _STOP, _EQUALS, _NEARLY = "word", "stop", "=", "≈"
_OPERATORS = ("+", "-", "*", "/", "^")

Token = Number | str


@dataclass(frozen=True)
class Sum:
    """An expression, and what the writer says that it comes to."""

    tokens: Sequence[Token]
    result: Number | None = None
    rough: bool = False  # written with ≈

    @property
    def operands(self) -> list[Number]:
        return [token for token in self.tokens if isinstance(token, Number)]

    def value(self, point: str = ".", *, scaled: bool = True) -> Decimal | None:
        """None if it is no expression, or has no value."""
        try:
            return _Parser(self.tokens, point, scaled).whole()
        except (ArithmeticError, IndexError, SyntaxError):
            return None


def sums_in(text: str, numbers: Sequence[Number]) -> Iterator[Sum]:
    """Every expression of two numbers or more, with its result if one follows an equals sign."""
    stretches = list(_stretches(_tokens(text, numbers)))
    for index, (tokens, ending) in enumerate(stretches):
        start, expression = _expression(tokens)
        if not expression:
            continue
        # In "MRR × 12 + 500" a part of the sum is in words, so the rest need not come to the result.
        after_a_word = index > 0 and stretches[index - 1][1] == _WORD
        subtracted = after_a_word and tokens[0] == "-" and text[Sum(expression).operands[0].start - 1] == " "
        partial = subtracted or (start > 0 and tokens[start - 1] in _OPERATORS)
        stated = ending in (_EQUALS, _NEARLY) and not partial
        yield Sum(expression, _result(stretches[index + 1][0]) if stated else None, rough=ending == _NEARLY)


def _tokens(text: str, numbers: Sequence[Number]) -> Iterator[Token]:
    position = 0
    for number in (*numbers, None):
        gap = text[position : number.start if number else None]
        if position and (unit := _UNIT.match(gap)) and re.match(r" ?[-+*/^()×xх·÷−=≈]", gap[unit.end() :]):
            gap = gap[unit.end() :]
        if position and gap == "–":  # a range
            yield from ("*", _STOP, "*")
        else:
            yield from map(_token, _PIECE.finditer(gap))
        if number:
            yield number
            position = number.end


def _token(piece: re.Match[str]) -> str:
    if piece["equals"]:
        return _EQUALS if piece[0] == "=" else _NEARLY
    if piece["sign"]:
        return piece[0].lower().translate(_SIGNS)
    return _WORD if piece["word"] else _STOP


def _stretches(tokens: Iterable[Token]) -> Iterator[tuple[list[Token], Token]]:
    """Numbers, operators and brackets with nothing else between them, and what ended them."""
    stretch: list[Token] = []
    for token in (*tokens, _STOP):
        if token in (_WORD, _STOP, _EQUALS, _NEARLY):
            yield stretch, token
            stretch = []
        else:
            stretch.append(token)


def _expression(tokens: Sequence[Token]) -> tuple[int, Sequence[Token]]:
    """The longest ending that is an expression, and where it starts. The sentence's own brackets are left out."""
    for start in range(len(tokens) if len(tokens) <= LONGEST else 0):
        for candidate in (Sum(tokens[start:]), Sum(tokens[start:-1])):
            fits = tokens[-1] == ")" or len(candidate.tokens) == len(tokens) - start
            if fits and len(candidate.operands) > 1 and candidate.value() is not None:
                return start, candidate.tokens
    return 0, ()


def _result(tokens: Sequence[Token]) -> Number | None:
    """A number by itself. A range, or a further step of the working, is no result."""
    for token, following in itertools.pairwise([*tokens, _STOP]):
        if isinstance(token, Number):
            alone = following not in _OPERATORS or (following == "-" and tokens[-1] == "-")
            return token if alone else None
    return None


class _Parser:
    """Recursive descent over the four operations and powers."""

    def __init__(self, tokens: Sequence[Token], point: str, scaled: bool) -> None:
        self._left, self._point, self._scaled = list(reversed(tokens)), point, scaled

    def whole(self) -> Decimal:
        value = self._terms()
        if self._left:
            raise SyntaxError
        return value

    def _terms(self) -> Decimal:
        of_amount = not _is_percent(self._left[-1])
        value = self._factors()
        while self._next_is("+", "-"):
            sign = 1 if self._left.pop() == "+" else -1
            share = of_amount and _is_percent(self._left[-1]) and self._left[-2:-1] not in (["*"], ["/"])
            value += sign * self._factors() * (value if share else 1)  # 200 + 10% is 220
        return value

    def _factors(self) -> Decimal:
        value = self._power()
        while self._next_is("*", "/"):
            value = value * self._power() if self._left.pop() == "*" else value / self._power()
        return value

    def _power(self) -> Decimal:
        value = self._operand()
        if self._next_is("^"):
            self._left.pop()
            return value ** self._power()
        return value

    def _operand(self) -> Decimal:
        token = self._left.pop()
        if isinstance(token, Number):
            value = token.value(self._point) if self._scaled else token.mantissa(self._point)
            return value / 100 if token.percent else value
        if token == "-":
            return -self._power()
        if token == "(":
            value = self._terms()
            if self._left.pop() == ")":
                return value
        raise SyntaxError

    def _next_is(self, *signs: str) -> bool:
        return bool(self._left) and self._left[-1] in signs


def _is_percent(token: Token) -> bool:
    return isinstance(token, Number) and token.percent
