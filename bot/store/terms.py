"""What a note is indexed under, with no dictionary of any language."""

import re
import unicodedata

_LONGEST_QUERY, _MOST_WORDS = 4_000, 60
_HAN = "\u3400-\u9fff"
UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff{_HAN}\uac00-\ud7af"
_WORDS = re.compile(f"([{UNSPACED}]+)|([^\\W_{UNSPACED}]+)")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|s|e)$")  # for words too short for their beginnings to meet
_FILLER = re.compile(
    r"\b(?:an?|about|and|any|are|as|at|be|by|can|could|did|do|does|for|from|has|have|how|i|if|in|is|it|me|my|of|on|or"
    r"|our|said|say|should|that|the|there|this|to|us|was|we|what|when|which|who|why|will|with|would|you)\b",
    re.IGNORECASE,
)
_PARTICLES = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)|ו?[הבלמש]ה?)(?=...)")  # Arabic and Hebrew join them to the word


def fold(text: str) -> str:
    """In lower case, without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    marks = {ord(char): None for char in set(decomposed) if unicodedata.category(char).startswith("M")}
    return unicodedata.normalize("NFC", decomposed.translate(marks))


def words(text: str) -> list[frozenset[str]]:
    """For each distinct word, the forms that count as a match for it."""
    found: list[frozenset[str]] = []
    for unspaced, word in dict.fromkeys(match.groups() for match in _WORDS.finditer(fold(text))):
        found += [_forms(word)] if word else [frozenset([piece]) for piece in _pieces(unspaced)]
    return list(dict.fromkeys(found))


def keywords(query: str) -> list[frozenset[str]]:
    """A query's words. Among a few notes "what" is as rare as "hiring", so English filler is dropped by name."""
    query = query[:_LONGEST_QUERY]
    return (words(_FILLER.sub(" ", query)) or words(query))[:_MOST_WORDS]


def terms(text: str) -> set[str]:
    return {form for forms in words(text) for form in forms}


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
