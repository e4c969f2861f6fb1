"""The terms of the search index, as its migration rebuilt them. That migration runs on this, so it never changes."""

import re
import unicodedata

_HAN = "\u3400-\u9fff"
_UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff{_HAN}\uac00-\ud7af"
_WORDS = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[,.' ’]\d{3})+(?!\d)")
_PLURAL = re.compile(r"(?<=\w\w[^s])s$")
_ENDING = re.compile(
    r"(?<=\w{3})(?:at(?:ion|e)|acion|ment|ing|ion|ung|ied?|[aeo]r|e[dn]|ly|[aeiouy]"
    r"|[ая]ми|[ое]го|[ое]му|[аяоеиіы][вмхюи]|[аеиіоуыьюяє])$"
)
_PARTICLES = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)|ו?[הבלמש]ה?)(?=...)")


def indexed_under(text: str) -> list[str]:
    folded = _fold(text)
    terms = {re.sub(r"\D", "", figure) for figure in _GROUPED.findall(folded)}
    for unspaced, word in {match.groups() for match in _WORDS.finditer(folded)}:
        terms.update((word[:40], _PARTICLES.sub("", word[:40])) if word else _pieces(unspaced))
    stems = [_stem(word) for word in terms if word.isalpha()]
    terms.update(f"~{stem[::-1]}" for stem in stems if len(stem) >= 7)
    return sorted(terms, key=lambda term: (not term.isalpha(), len(term), term))[:30_000]


def _fold(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    marks = {ord(char): None for char in set(decomposed) if unicodedata.category(char).startswith("M")}
    return unicodedata.normalize("NFC", decomposed.translate(marks))


def _pieces(unspaced: str) -> list[str]:
    pairs = [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
    return pairs + re.findall(f"[{_HAN}]|^[\uac00-\ud7af]", unspaced)


def _stem(word: str) -> str:
    word = _ENDING.sub("", _ENDING.sub("", _PLURAL.sub("", word)))
    return re.sub(r"(?<=\w\w)([bdgmnprt])\1$", r"\1", word)
