"""The terms that a note is indexed under, and how closely each matches a word that is sought.

There is no dictionary of any language. The index holds whole words, and long ones backwards as well, so that a scan
from a beginning finds a word's other forms and the compounds that start or end with it.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

WHOLE, INFLECTED, PART = 1.0, 0.8, 0.3
BACKWARDS = "~"  # begins the term of a word that is spelled from its end

_LONGEST_QUERY, _MOST_WORDS, _LONGEST_WORD = 4_000, 60, 40
_PART, _REST = 4, 3  # letters, at least: of a compound's part, and of what is left beside it
_HAN = "\u3400-\u9fff"
UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff{_HAN}\uac00-\ud7af"
_WORDS = re.compile(f"([{UNSPACED}]+)|([^\\W_{UNSPACED}]+)")
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[,.' ’]\d{3})+(?!\d)")  # 90,000
_PLURAL = re.compile(r"(?<=\w\w[^s])s$")
_ENDING = re.compile(
    r"(?<=\w{3})(?:at(?:ion|e)|acion|ment|ing|ion|ung|ied?|[aeo]r|e[dn]|ly|[aeiouy]"
    r"|[ая]ми|[ое]го|[ое]му|[аяоеиіы][вмхюи]|[аеиіоуыьюяє])$"
)
_DERIVED = re.compile("ion|ment|ung|[eo]r|ly")  # a contractor is no form of a contract
_DOUBLED = re.compile(r"(?<=\w\w)([bdgmnprt])\1$")  # planning
_FILLER = re.compile(
    r"\b(?:an?|about|and|any|are|as|at|be|by|can|could|did|do|does|for|from|has|have|how|i|if|in|is|it|me|my|of|on|or"
    r"|our|said|say|should|that|the|there|this|to|us|was|we|what|when|which|who|why|will|with|would|you)\b",
    re.IGNORECASE,
)
_PARTICLES = re.compile(r"^(?:[وف]?(?:[بك]?ال|لل)|ו?[הבלמש]ה?)(?=...)")  # Arabic and Hebrew join them to the word


@dataclass(frozen=True)
class Keyword:
    """A word that is sought. Figures, codes and scripts without spaces match only as they are."""

    word: str

    @cached_property
    def inflects(self) -> bool:
        return self.word.isalpha() and len(self.word) > 2 and not re.match(f"[{UNSPACED}]", self.word)

    @cached_property
    def stem(self) -> str:
        return _stem(_bare(self.word)) if self.inflects else self.word

    @cached_property
    def root(self) -> str:
        """The prefix that all its forms share. Outside Latin script endings are unknown, so any short one is cut."""
        bare = _bare(self.word)
        return self.stem if bare.isascii() or not self.inflects else min(self.stem, bare[: max(3, len(bare) - 3)])

    @cached_property
    def parts(self) -> frozenset[str]:
        """The words that it may be a compound of."""
        cuts = range(_PART, len(self.word) - _REST + 1) if self.inflects else ()
        return frozenset(part for cut in cuts for part in (self.word[:cut], self.word[-cut - 1 :]))

    @cached_property
    def beginnings(self) -> tuple[str, ...]:
        """The prefixes to scan the index for. Every match but the word itself and its parts begins with one."""
        if not self.inflects:
            return ()
        return (self.root, BACKWARDS + self.stem[::-1]) if len(self.stem) >= _PART else (self.root,)

    def closeness(self, term: str) -> float:
        """How closely a term matches the word, from 0 for no match to `WHOLE`."""
        if term == self.word:
            return WHOLE
        if self._shares_its_stem(term):
            same_word = _DERIVED.findall(term, len(self.stem)) == _DERIVED.findall(self.word, len(self.stem))
            return INFLECTED if same_word else PART
        if term in self.parts:
            return PART
        if term.startswith(BACKWARDS):
            return PART if term.startswith(self.beginnings) and len(term) - 1 - len(self.stem) >= _REST else 0
        is_compound = self.inflects and len(self.word) >= _PART and term.startswith(self.word)
        return (
            PART if is_compound or (self.inflects and len(self.stem) > _PART + 1 and term.startswith(self.stem)) else 0
        )

    def among(self, found: Iterable[str]) -> float:
        """The closeness of the best match among these terms."""
        word, parts, beginnings = self.word, self.parts, self.beginnings
        likely = [term for term in found if term.startswith(beginnings) or term in parts or term == word]
        return max(map(self.closeness, likely), default=0)

    def in_text(self, folded: str) -> float:
        """The closeness of the best match in a long, folded text, of which only the likely words are looked at."""
        if self.root not in folded:
            return 0
        return self.among(terms(" ".join({word for word in folded.split() if self.root in word})))

    def _shares_its_stem(self, term: str) -> bool:
        if not (self.inflects and term.startswith(self.root)):
            return False
        if term == self.stem:  # Preis, which loses its own last letters as if they were an ending
            return True
        if _stem(term).replace("і", "о") == self.stem.replace("і", "о"):  # договір, договору
            return True
        pairs = zip(term, _bare(self.word), strict=False)
        shared = sum(1 for _pair in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
        rests = sorted(len(each) - shared for each in (term, _bare(self.word)))
        return not term.isascii() and rests[1] <= 3 and sum(rests) <= shared


def fold(text: str) -> str:
    """Put text in lower case, without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    marks = {ord(char): None for char in set(decomposed) if unicodedata.category(char).startswith("M")}
    return unicodedata.normalize("NFC", decomposed.translate(marks))


def ungrouped(folded: str) -> str:
    """Remove the thousands separators from figures, so that 90,000 becomes 90000."""
    return _GROUPED.sub(lambda figure: re.sub(r"\D", "", figure[0]), folded)


def keywords(query: str) -> list[Keyword]:
    """A query's words. Among a few notes "what" is as rare as "hiring", so English filler is dropped by name."""
    folded = ungrouped(fold(query[:_LONGEST_QUERY]))
    return [Keyword(word) for word in (_words(_FILLER.sub(" ", folded)) or _words(folded))[:_MOST_WORDS]]


def terms(text: str) -> set[str]:
    """The terms that a text is indexed under. A change here needs a migration that rebuilds the index."""
    folded = fold(text)
    found = {*_words(folded), *(ungrouped(figure) for figure in _GROUPED.findall(folded))}
    found |= {_bare(word) for word in found}
    stems = (_stem(word) for word in found if len(word) >= _PART + _REST and word.isalpha())
    return found | {BACKWARDS + stem[::-1] for stem in stems if len(stem) >= _PART + _REST}


def _words(folded: str) -> list[str]:
    found: list[str] = []
    for unspaced, word in dict.fromkeys(match.groups() for match in _WORDS.finditer(folded)):
        found += [word[:_LONGEST_WORD]] if word else _pieces(unspaced)
    return list(dict.fromkeys(found))


def _pieces(unspaced: str) -> list[str]:
    """Split text that has no spaces into pairs of characters, and single ones that can be a word by themselves."""
    pairs = [unspaced[start : start + 2] for start in range(max(1, len(unspaced) - 1))]
    return pairs + re.findall(f"[{_HAN}]|^[\uac00-\ud7af]", unspaced)


def _bare(word: str) -> str:
    return _PARTICLES.sub("", word)


def _stem(word: str) -> str:
    """Strip a word of the usual endings of English, German, Spanish and Ukrainian."""
    word = _ENDING.sub("", _ENDING.sub("", _PLURAL.sub("", word)))
    return _DOUBLED.sub(r"\1", word)
