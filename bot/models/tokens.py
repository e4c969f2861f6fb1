"""Counts a text's tokens without a tokenizer: the most that it can take, and what it probably takes."""

import math

_COMMON_LETTERS = b"abcdefghilmnoprstuwy"  # whose pairs are in every vocabulary
_AS_LETTERS = bytes.maketrans(_COMMON_LETTERS, b"a" * len(_COMMON_LETTERS))
_DENSE = bytes(byte for byte in range(128) if not chr(byte).islower() and chr(byte) != " ")  # digits, capitals, marks
_SMALL_CYRILLIC = "абвгдеєжзиіїйклмнопрстуфхцчшщыьэюя"  # two bytes each, and one token for any hosted model


def at_most(text: str) -> int:
    """An upper bound on a text's tokens, for the caps: one for each byte, less what every tokenizer saves on words.

    Of three common letters in a row, counting a word's space as one, at least two share a token.
    """
    data = text.encode(errors="replace")
    triples = data.translate(_AS_LETTERS).replace(b" a", b"#aa").count(b"aaa")
    return len(data) - triples - sum(map(text.count, _SMALL_CYRILLIC))


def likely(text: str, *, claude: bool) -> int:
    """Estimate a text's tokens.

    Claude takes about 2.6 characters a token of prose and 1.2 of a CSV, and others 4.3 and 1.6.
    """
    data = text.encode(errors="replace")
    words = len(data.translate(None, _DENSE))
    bytes_of_words, bytes_of_dense = (2.75, 1.2) if claude else (4.8, 1.6)
    return math.ceil(words / bytes_of_words + (len(data) - words) / bytes_of_dense)
