"""Whether words that a model presents as a quotation are really in their source."""

import re
import unicodedata

# Fewer letters and digits than this occur in almost any text, and so prove nothing.
SHORTEST = 8

_ELLIPSIS = re.compile(r"\[\.{3}\]|\.{3,}|\. \. \.")
_DECORATION = re.compile(r"""[*_`~"'\u2018-\u201f\u00ab\u00bb\u2039\u203a\u300c-\u300f]|^[ \t]*>+""", re.M)
_BETWEEN_CELLS = re.compile(r"\||:(?!\d)")  # a row of a table is quoted with a colon, or with nothing
_DASH = re.compile(r"[\u2010-\u2015\u2212]")


def occurs(quote: str, source: str) -> bool:
    """Whether a quote is in its source.

    Spacing, case, quote marks and emphasis may differ; an ellipsis stands for omitted words.
    """
    parts = [part.strip(" .,;:") for part in _ELLIPSIS.split(_plain(quote))]
    if max(sum(map(str.isalnum, part)) for part in parts) < SHORTEST:
        return False
    text, position = _plain(source), 0
    for part in filter(None, parts):
        found = _pattern(part).search(text, position)
        if not found:
            return False
        position = found.end()
    return True


def _plain(text: str) -> str:
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", text))
    return " ".join(_BETWEEN_CELLS.sub(" ", _DASH.sub("-", text)).casefold().split())


def _pattern(part: str) -> re.Pattern[str]:
    """A pattern that matches the part literally, but not inside a number: "churn is 5" is not in "churn is 50"."""
    before = r"(?<!\d)(?<!\d[.,])" if part[0].isdigit() else ""
    after = r"(?![.,]?\d)" if part[-1].isdigit() else ""
    return re.compile(before + re.escape(part) + after)
