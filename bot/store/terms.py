"""What a note is indexed under, with no dictionary of any language."""

import re
import unicodedata

_HAN = "\u3400-\u9fff"
_UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff{_HAN}\uac00-\ud7af"
_WORDS = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|s|e)$")  # for words too short for their beginnings to meet
_FILLER = re.compile(
    r"\b(?:an?|about|and|are|did|do|does|for|how|in|is|it|of|on|our|said|say|the|to|was|we|what|when|who|why)\b",
    re.IGNORECASE,
)
_PARTICLES = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)|ו?[הבלמש]ה?)(?=...)")  # Arabic and Hebrew join them to the word


def words(text: str) -> list[frozenset[str]]:
    """For each distinct word, the forms that count as a match for it."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    unmarked = "".join(char for char in decomposed if not unicodedata.category(char).startswith("M"))
    found: list[frozenset[str]] = []
    for unspaced, word in _WORDS.findall(unicodedata.normalize("NFC", unmarked)):
        found += [_forms(word)] if word else [frozenset([piece]) for piece in _pieces(unspaced)]
    return list(dict.fromkeys(found))


def keywords(query: str) -> list[frozenset[str]]:
    """A query's words. Among a few notes "what" is as rare as "hiring", so English filler is dropped by name."""
    return words(_FILLER.sub(" ", query)) or words(query)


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
