"""How release 0.2.0 turned an answer into searchable text and terms. Migration 0007 runs on it, so it never changes."""

import json
import re
import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode as Node


def transcript(question: str, conclusion: str, answers: Sequence[tuple[str, str]]) -> str:
    others = (f"{speaker}: {plain(_prose(text))}" for speaker, text in answers if text and text != conclusion)
    return "\n\n".join(filter(None, (" ".join(question.split()), plain(conclusion), *others)))


def indexed_under(text: str) -> list[str]:
    terms: set[str] = set()
    for unspaced, word in {match.groups() for match in _WORDS.finditer(_fold(text))}:
        terms.update(_forms(word) if word else _pieces(unspaced))
    return sorted(terms, key=lambda term: (not term.isalpha(), len(term)))[:30_000]


def _prose(answer: str) -> str:
    try:
        return "\n".join(_strings_in(json.loads(answer))) if answer.startswith("{") else answer
    except ValueError:
        return answer


def _strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(item)


# Terms.

_HAN = "\u3400-\u9fff"
UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff{_HAN}\uac00-\ud7af"
_WORDS = re.compile(f"([{UNSPACED}]+)|([^\\W_{UNSPACED}]+)")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|s|e)$")  # for words too short for their beginnings to meet
_PARTICLES = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)|ו?[הבלמש]ה?)(?=...)")  # Arabic and Hebrew join them to the word


def _fold(text: str) -> str:
    """In lower case, without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    marks = {ord(char): None for char in set(decomposed) if unicodedata.category(char).startswith("M")}
    return unicodedata.normalize("NFC", decomposed.translate(marks))


def _forms(word: str) -> frozenset[str]:
    """The word and its beginnings, which stand in for a stem."""
    if not word.isalpha():
        return frozenset([word[:40]])
    bare = _PARTICLES.sub("", word)
    # Short Latin beginnings match too much; short inflected words in other scripts need theirs.
    lengths = (4, 6, 40) if word.isascii() else (3, 5, 40)
    return frozenset({_ENDING.sub("", word[:40]), *(each[:length] for each in (word, bare) for length in lengths)})


def _pieces(unspaced: str) -> list[str]:
    """Pairs of characters, and those that can be a word by themselves."""
    pairs = [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
    return pairs + re.findall(f"[{_HAN}]|^[\uac00-\ud7af]", unspaced)


# Markdown to plain text.

_DEEPEST = 20  # the parser drops whatever is nested deeper
_WEB_LINK = re.compile(r"https?://([a-z0-9-]+\.)+[a-z]{2,}(:\d{2,4})?([/?#][!-~]{0,1500})?", re.IGNORECASE)


def plain(markdown: str) -> str:
    markdown = re.sub("[\0\ud800-\udfff]", "\ufffd", markdown).replace("\r\n", "\n").replace("\r", "\n")
    tokens = _PARSER.parse(markdown)
    if any(token.level >= _DEEPEST - 1 for token in tokens):
        return markdown
    for token in tokens:
        _unmark_literals(token.children or [])
    return _blocks(markdown.split("\n"), Node(tokens).children, "\n\n", 0)


def _formula(state: StateInline, silent: bool) -> bool:
    found = formula_at(state.src, state.pos)
    if not found or found[1] > state.posMax:
        return False
    text, state.pos = found
    if not silent:
        state.push("text", "", 0).content = text
    return True


def _unmark_literals(tokens: list[Token]) -> None:
    """Turn emphasis back into the characters meant, as in `2*3*4` and `__init__.py`."""
    literal: list[bool] = []
    before = ""
    for token in tokens:
        if token.tag in {"em", "strong"}:
            if token.nesting == 1:
                literal.append(token.markup == "__" or bool(re.fullmatch(r"[A-Za-z0-9)]", before)))
            if literal[-1] if token.nesting == 1 else literal.pop():
                token.type, token.nesting, token.content = "text", 0, token.markup
        before = token.content[-1:] or ("" if token.type != "text" else before)


def _blocks(source: Sequence[str], nodes: Sequence[Node], between: str, depth: int) -> str:
    parts = []
    for index, node in enumerate(nodes):
        if index:
            above = source[node.map[0] - 1] if node.map else ""
            parts.append("\n" if nodes[index - 1].type == "heading" or above.strip(" >") else between)
        parts.append(_block(source, node, depth))
    return "".join(parts)


def _block(source: Sequence[str], node: Node, depth: int) -> str:
    match node.type:
        case "blockquote":
            return _blocks(source, node.children, "\n\n", depth)
        case "bullet_list" | "ordered_list":
            return _blocks(source, node.children, "\n", depth)
        case "list_item":
            marker = f"{node.info}. " if node.info else "• "
            return "  " * depth + marker + _blocks(source, node.children, "\n", depth + 1)
        case "fence" if node.info.strip() == "math":
            return readable(node.content)
        case "fence":
            remark = "" if re.fullmatch(r"[a-z+#]*", node.info.strip()) else f"{node.info.strip()}\n"
            return remark + node.content.removesuffix("\n")
        case "hr":
            return "———"
        case "table":
            return _table(source[slice(*node.map or (0, 0))])
    return _inline(node)


def _table(lines: Sequence[str]) -> str:
    head, _, *body = (_cells(line) for line in lines)
    rows = [_cell(" · ".join(head))]
    for first, *rest in body:
        labelled = zip([*head[1:], *[""] * len(rest)], rest, strict=False)
        rows.append(" · ".join(map(_cell, [first, *(f"{name}: {cell}" if name else cell for name, cell in labelled)])))
    return "\n• ".join(rows)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line.lstrip("> \t").strip().strip("|"))]


def _cell(markdown: str) -> str:
    tokens = _PARSER.parseInline(markdown)
    _unmark_literals(tokens[0].children or [])
    return _inline(Node(tokens))


def _inline(node: Node) -> str:
    match node.type:
        case "text" | "text_special" | "code_inline":
            return node.content
        case "softbreak" | "hardbreak":
            return "\n"
    text = "".join(map(_inline, node.children))
    return text + _address(node, text.strip()) if node.type in ("link", "image") else text


def _address(link: Node, words: str) -> str:
    url, shown = str(link.attrs.get("href") or link.attrs.get("src") or ""), ""
    hidden = words and _WEB_LINK.fullmatch(url) and not any(each.type == "code_inline" for each in link.walk())
    if url and not hidden and link.markup != "autolink":
        address = _PARSER.normalizeLinkText(url)
        shown = f" ({address})" if words else address
    return f"{shown} ({link.attrs['title']})" if link.attrs.get("title") else shown


_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST})
_PARSER.inline.ruler.before("escape", "formula", _formula)
_PARSER.enable(["table", "strikethrough"]).disable(["reference", "code", "lheading"])


# TeX to plain text.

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
    """A formula's plain form, and its end. `$5 to $10` and `\\[sic\\]` are none, having no TeX in them."""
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
    """On one line, only brackets show how far a fraction's bar or a root reaches."""
    return term if re.fullmatch(r"[\w.,$€£%]+|[^\W\d]+( [^\W\d]+)+|\([^()]*\)", term) else f"({term})"


def _greek(name: str) -> str | None:
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[:1].isupper() else 'SMALL'} LETTER {name}")
    return None
