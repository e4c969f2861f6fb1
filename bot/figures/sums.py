"""Reads a sum: a working such as `840000/45000`, or one written out, such as `140 clinics × $80/month = $11,200`."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

from bot.figures.arithmetic import BadExpression, evaluate
from bot.figures.numbers import Number, numerals_in

LONGEST = 80  # numbers, signs and brackets; nobody writes out a longer sum
LARGEST = Decimal(10) ** 18

_SIGNS = str.maketrans("×xх·∙÷−–[]", "*****/--()")
_UNIT = re.compile(  # after a number: "/mo", " paying clinics"
    r"(?:\.(?= [=≈*/×+]))?(?:/[^\W\d]{2,}\b(?!\()| (?![xх]\b|of $)[^\W\d]+\b(?!\()){0,3}"
)
_PIECE = re.compile(
    r"""
      (?P<equals> [=≈] (?:\ ?(?:~|about\b|roughly\b|approximately\b|etwa\b|unos\b|близько\b|приблизно\b))? )
    | (?P<sign> [-+*/^()\[\]×·∙÷−–] | (?<![^\W\d])[xх](?![^\W\d]) )
    | (?P<word> [^\W\d]+ )
    | [^ \xa0\u202f~]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GOES_ON = re.compile(  # what stands before the rest of a sum that began in words or in LaTeX
    r"(?:\b(?:of|times|plus|minus|less|over|(?:divided|multiplied) by|von|mal|de|por|від) +|[^\W\d] +[-−+] +|\})$",
    re.IGNORECASE,
)
_WORD, _STOP, _EQUALS, _NEARLY = "word", "stop", "=", "≈"
_OPERATORS = ("+", "-", "*", "/", "^")

Token = Number | str


@dataclass(frozen=True)
class Sum:
    """An expression, and for one in prose what the writer says that it comes to."""

    tokens: Sequence[Token]
    result: Number | None = None
    rough: bool = False  # written with ≈

    @cached_property
    def operands(self) -> list[Number]:
        return [token for token in self.tokens if isinstance(token, Number)]

    @cached_property
    def signs(self) -> str:
        """Its shape, with `n` for each number: `(n-n)/n`."""
        return "".join("n" if isinstance(token, Number) else token for token in self.tokens).replace(" ", "")

    @property
    def is_difference(self) -> bool:
        """Whether it subtracts, so that its result has a sign of its own.

        A product, such as a loss's cost, has none.
        """
        return bool(re.fullmatch(r"[^()]*[n)]-.*|\([^()]*n-[^()]*\)/[^+]*", self.signs))

    def value(self, point: str = ".") -> Decimal | None:
        """Evaluate the sum. None if it is no expression, or has no value that an answer could mean."""
        parts = [_spelled(token, point) if isinstance(token, Number) else token for token in self.tokens]
        last = self.operands[-1:]
        if re.search(r"[n)][-+]n$", self.signs) and last[0].percent and self.operands[0].value() > 2:
            at = self.tokens.index(last[0])
            if not any(operand.percent for operand in self.operands[:-1]):  # 200 + 10% is 220
                parts = ["(", *parts[: at - 1], ")*(1", *parts[at - 1 :], ")"]
        return _value_of("".join(parts))

    def other_readings(self) -> Iterator["Sum"]:
        """Yield the sum's other readings: a dash may only follow a label, and an accountant's brackets are a minus."""
        for at, token in enumerate(self.tokens):
            if token == "-" and at == 1 and len(self.operands) > 2:
                yield replace(self, tokens=self.tokens[at + 1 :])
        if "(n)" in self.signs:
            following = [*self.tokens[2:], _STOP, _STOP]
            pairs = zip(self.tokens, following, strict=True)
            yield replace(self, tokens=["(-" if pair == ("(", ")") else pair[0] for pair in pairs])


def sums_of(working: str) -> list[Sum]:
    """Parse a working into one sum, or one for each end of a range. What follows an equals sign is ignored."""
    expression = re.split("[=≈]", working.replace("~", ""))[0]
    pieces = [expression] if re.search(r"[a-z]\(", expression) else re.split(r"; ?|, | to |\.\.+", expression)
    return [Sum(list(_working_tokens(piece.strip()))) for piece in pieces]


def sums_in(text: str, numbers: Sequence[Number]) -> Iterator[Sum]:
    """Every expression of two numbers or more in prose, with its result if one follows an equals sign."""
    for (stretch, ending), (following, _ending) in itertools.pairwise(_stretches(_prose_tokens(text, numbers))):
        tokens = stretch[1:] if stretch[:1] in (["-"], ["+"]) else stretch  # a bullet
        start, expression = _expression(tokens)
        if not expression:
            continue
        # In "MRR × 12 + 500" a part of the sum is in words, so the rest need not come to the result.
        first = Sum(expression).operands[0].start
        partial = (start > 0 and tokens[start - 1] in _OPERATORS) or _GOES_ON.search(text, max(first - 20, 0), first)
        stated = ending in (_EQUALS, _NEARLY) and not partial
        yield Sum(expression, _result(following) if stated else None, rough=ending == _NEARLY)


@lru_cache(256)  # a sum is read in several ways, most of which spell it alike
def _value_of(expression: str) -> Decimal | None:
    try:
        value = evaluate(expression)
    except BadExpression:
        return None
    return +value if abs(value) < LARGEST else None


def _spelled(number: Number, point: str) -> str:
    value = number.value(point).scaleb(-2 * number.percent)
    return f"({'-' if number.sign < 0 else ''}{value:f})"


def _working_tokens(working: str) -> Iterator[Token]:
    if re.search(r"[a-z]\(", working):  # its commas part arguments, unless they stand before three digits
        working = re.sub(r"(?<=\d),(?!\d{3}\b)", ", ", working)
    position = 0
    for number in (*numerals_in(working), None):
        gap = working[position : number.start if number else None]
        if position and (unit := _UNIT.match(gap)):
            gap = gap[unit.end() :]
        if gap := re.sub(r"\b(?:of|[xх])\b", "*", gap).translate(str.maketrans("−–", "--")).strip():
            yield gap
        if number:
            yield number
            position = number.end


def _prose_tokens(text: str, numbers: Sequence[Number]) -> Iterator[Token]:
    previous = None
    for number in (*numbers, None):
        gap = re.sub("  +", " ", text[previous.end if previous else 0 : number.start if number else None])
        unit = _UNIT.match(gap)
        if previous and unit and re.match(r" ?(?:[-+*/^()×·÷−=≈]|[xх](?!\w))", gap[unit.end() :]):
            gap = gap[unit.end() :]
        if number and number.low:
            yield from ("*", _STOP, "*")
        elif previous and previous.percent and gap == " of ":
            yield "*"
        elif previous and number and number.sign and gap == " ":  # "40 -5 = 35"
            yield "+"
        else:
            yield from map(_token, _PIECE.finditer(gap))
        if number:
            yield number
        previous = number


def _token(piece: re.Match[str]) -> str:
    if piece["equals"]:
        return _EQUALS if piece[0] == "=" else _NEARLY
    if piece["sign"]:
        return piece[0].lower().translate(_SIGNS)
    return _WORD if piece["word"] else _STOP


def _stretches(tokens: Iterable[Token]) -> Iterator[tuple[list[Token], Token]]:
    """Yield each unbroken run of numbers, operators and brackets, with the token that ended it."""
    stretch: list[Token] = []
    for token in (*tokens, _STOP, _STOP):
        if token in (_WORD, _STOP, _EQUALS, _NEARLY):
            yield stretch, token
            stretch = []
        else:
            stretch.append(token)


def _expression(tokens: Sequence[Token]) -> tuple[int, Sequence[Token]]:
    """The longest ending that is an expression, and where it starts. The sentence's own brackets are left out."""
    if not 2 < len(tokens) <= LONGEST:
        return 0, ()
    signs = Sum(tokens).signs
    for start in range(len(signs)):
        for end in (None, -1) if signs.endswith(")") else (None,):
            if _is_well_formed(signs[start:end]):
                return start, tokens[start:end]
    return 0, ()


def _is_well_formed(signs: str) -> bool:
    alternates = re.fullmatch(r"[-(]*n\)*(?:[-+*/^][-(]*n\)*)+", signs)
    return bool(alternates) and signs.count("(") == signs.count(")")


def _result(tokens: Sequence[Token]) -> Number | None:
    """The number that the tokens after an equals sign state as the result. None for a range or a further step."""
    for at, (token, following) in enumerate(itertools.pairwise([*tokens, _STOP])):
        if isinstance(token, Number):
            alone = following not in _OPERATORS or (following == "-" and tokens[-1] == "-")
            negative = tokens[:at] == ["-"] or (tokens[:at] == ["("] and following == ")")
            return (replace(token, sign=-1) if negative else token) if alone else None
    return None
