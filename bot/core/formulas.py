"""Converts TeX, which models write and Telegram does not draw, to plain text."""

import re
import unicodedata
from collections import deque
from contextlib import suppress

_FORMULA = re.compile(
    r"\\\((?P<always>(?:(?!\\\()[^`]){1,1000}?)\\\)"
    r"|\$\$(?P<display>(?:\\\$|[^$`]){1,1000})\$\$"
    r"|\\\[(?P<bracketed>(?:(?!\\\[)[^`]){1,1000}?)\\\]"
    r"|\$(?P<inline>(?!\s)(?:\\\$|[^$`\n]){1,1000})(?<![\s\\])\$(?!\d)"
)
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\s+|.", re.DOTALL)
_SIGNS = dict(
    pair.split("=", 1)
    for pair in re.findall(
        r"\S+",
        """times=× cdot=· div=÷ pm=± approx=≈ sim=~ simeq=≈ equiv=≡ ne=≠ neq=≠ le=≤ leq=≤ ge=≥ geq=≥ lt=< gt=> ll=≪ gg=≫
        to=→ rightarrow=→ leftarrow=← Rightarrow=⇒ implies=⇒ iff=⇔ infty=∞ sum=Σ prod=Π int=∫ partial=∂ propto=∝ in=∈
        mid=| cap=∩ cup=∪ ldots=… cdots=… dots=… lceil=⌈ rceil=⌉ lfloor=⌊ rfloor=⌋ ast=* euro=€ pounds=£ lambda=λ
        log=log ln=ln exp=exp min=min max=max left= right= big= Big= displaystyle=""",
    )
)
_SPACES = {",", ";", ":", " ", "quad", "qquad"}
_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
_STYLE = re.compile(r"text(bf|it|rm)?|math(bf|it|rm|bb|cal)|operatorname|boxed|underline|underbrace")
_FRACTIONS = ("frac", "dfrac", "tfrac")
# A fraction is bracketed, lest it mix with its neighbours. As one whole side of an equation it has none.
_WHOLE_SIDE = re.compile(r"(^|[=≈] )\(((?:[^()]|\([^()]*\))* / (?:[^()]|\([^()]*\))*)\)(?=$| [=≈<>≤≥])")
_RAISED = str.maketrans("0123456789+-n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ")


def formula_at(text: str, at: int) -> tuple[str, int] | None:
    """The TeX formula at `at` as plain text, and where it ends.

    None for `$5 to $10` or `\\[sic\\]`, which hold no TeX.
    """
    if not (found := _FORMULA.match(text, at)):
        return None
    tex = found[found.lastgroup or 0]
    has_command = any(_is_known(token[1:]) for token in _TOKEN.findall(tex) if token.startswith("\\"))
    if has_command or found["always"] or (found["display"] and re.search(r"[=^]", tex)):
        return readable(tex), found.end()
    return None


def readable(tex: str) -> str:
    tokens, written = deque(_TOKEN.findall(tex)), ""
    try:
        while tokens:
            written += _next(tokens)
    except RecursionError:
        return tex
    return "\n".join(_WHOLE_SIDE.sub(r"\1\2", " ".join(line.split())) for line in written.strip().split("\n"))


def _is_known(name: str) -> bool:
    return name in (*_SIGNS, *_FRACTIONS, *_ACCENTS, "sqrt", "begin") or bool(_STYLE.fullmatch(name) or _greek(name))


def _next(tokens: deque[str]) -> str:
    token = tokens.popleft() if tokens else ""
    match token:
        case "{":
            group = ""
            while tokens and tokens[0] != "}":
                group += _next(tokens)
            return group + _next(tokens)
        case "}" | "&":
            return ""
        case "^":
            power = _argument(tokens)
            return power.translate(_RAISED) if re.fullmatch(r"[\dn+-]+", power) else f"^({power})"
        case _ if token.isspace() or token == "~":
            return " "
        case _ if token.startswith("\\") and token != "\\":
            return _command(token[1:], tokens)
    return token


def _command(name: str, tokens: deque[str]) -> str:
    if name in _FRACTIONS:
        return f"({_bracketed(_argument(tokens))} / {_bracketed(_argument(tokens))})"
    if name == "sqrt":
        return f"√{_bracketed(_argument(tokens))}"
    if name in _ACCENTS:
        return _argument(tokens) + _ACCENTS[name]
    if name in ("begin", "end"):
        _argument(tokens)
        return ""
    if _STYLE.fullmatch(name) or name == "!":
        return ""
    if name in _SPACES:
        return " "
    return "\n" if name == "\\" else _SIGNS.get(name, _greek(name) or name)


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _next(tokens).strip()


def _bracketed(term: str) -> str:
    """Put a compound term in brackets, to show how far a fraction's bar or a root reaches."""
    return term if re.fullmatch(r"[\w.,$€£%]+|[^\W\d]+( [^\W\d]+)+|\([^()]*\)", term) else f"({term})"


def _greek(name: str) -> str | None:
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[:1].isupper() else 'SMALL'} LETTER {name}")
    return None
