"""Counts a text's tokens without a tokenizer: the most that it can take, and what it probably takes."""

import math
import string

# Every byte becomes "a" for a small Latin letter, " " for a space, "#" for other ASCII, or "u" for the rest.
_KINDS = bytes(
    ord("a" if char in string.ascii_lowercase else " " if char == " " else "#" if char.isascii() else "u")
    for char in map(chr, range(256))
)
_SMALL_CYRILLIC = "абвгдеєжзиіїйклмнопрстуфхцчшщыьэюя"  # two bytes each, and one token in any vocabulary


def at_most(text: str) -> int:
    """A bound, for the caps: a token for each byte, less what every tokenizer saves on words.

    Vocabularies have the pairs of small letters, with or without a space, so three in a row take two tokens at worst.
    """
    kinds = _kinds(text)
    triples = kinds.replace(b" a", b"#aa").count(b"aaa")
    return len(kinds) - triples - sum(map(text.count, _SMALL_CYRILLIC))


def likely(text: str, *, claude: bool) -> int:
    """An estimate. Claude takes about 2.6 characters a token of prose and 1.2 of a CSV, and others 4.3 and 1.6."""
    kinds = _kinds(text)
    dense = kinds.count(b"#")  # digits, capitals and punctuation
    bytes_of_words, bytes_of_dense = (2.75, 1.2) if claude else (4.8, 1.6)
    return math.ceil((len(kinds) - dense) / bytes_of_words + dense / bytes_of_dense)


def _kinds(text: str) -> bytes:
    return text.encode(errors="replace").translate(_KINDS)
