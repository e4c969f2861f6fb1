"""Names that need no quotes in SQL."""

import itertools
import unicodedata
from collections.abc import Container


def identifier(label: str, fallback: str, reserved: Container[str] = ()) -> str:
    """`Net MRR (%)` is `net_mrr_pct`. Letters of any script are kept."""
    text = unicodedata.normalize("NFKC", label).lower().replace("%", " pct ")
    words = "".join(char if char != "_" and f"_{char}".isidentifier() else " " for char in text).split()
    name = "_".join(words)[:60].rstrip("_") or fallback
    if not name.isidentifier():
        return f"_{name}"
    return f"{name}_" if name in reserved else name


def unique(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}_{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)
