"""Names that need no quotes in SQL."""

import itertools
import unicodedata
from collections.abc import Container

FIGURES = "_figures"  # ends the name of a file's table of figures
# Those of SQL's reserved words that a file might be called. The reader asks DuckDB, which the bot never loads.
_RESERVED = "all analyse analyze case check column default group limit offset order pivot references show table window"


def identifier(label: str, fallback: str, reserved: Container[str] = ()) -> str:
    """Make a SQL name of a label: `Net MRR (%)` is `net_mrr_pct`. Letters of any script are kept."""
    text = unicodedata.normalize("NFKC", label).lower().replace("%", " pct ")
    words = "".join(char if char != "_" and f"_{char}".isidentifier() else " " for char in text).split()
    name = "_".join(words)[:60].rstrip("_") or fallback
    if not name.isidentifier():
        return f"_{name}"
    return f"{name}_" if name in reserved else name


def unique(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}_{number}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def table_name(wanted: str, taken: Container[str], history: str) -> str:
    """The wanted name, with a number if it is taken, or if it and another would clash by the ending `history`."""
    stem, ending = (wanted.removesuffix(FIGURES), FIGURES) if wanted.endswith(FIGURES) else (wanted, "")
    numbered = (f"{stem}_{number}{ending}" for number in itertools.count(2))
    return next(
        name
        for name in itertools.chain([wanted], numbered)
        if not any(each in taken for each in (name, name + history, name.removesuffix(history)))
    )


def is_plain(name: str) -> bool:
    return name.isidentifier() and name not in _RESERVED.split()
