"""How a spreadsheet relates to a kept one: as its new version, as its next export, or not at all."""

import re
from collections.abc import Sequence

from bot.store.datasets import Dataset, Listed
from bot.tables import file_names, summary
from bot.tables.names import FIGURES
from bot.tables.sheet import Proven

Tables = Sequence[Dataset] | Sequence[Listed]  # those of one file

_SHEET = re.compile(r"^[\d,]+ rows? from .*?, sheet “(.*?)”", re.MULTILINE)
_SAYS_NOTHING = re.compile(
    r"((work)?sheet|tabelle|blatt|hoja|feuil(le)?|foglio|planilha|аркуш|лист|table|page|data|export|report)? ?\d*"
)


def is_version(kept: Sequence[Listed], sent: Tables) -> bool:
    """Whether a file of the same name is the same file: it shares a sheet, or most of a table's columns."""
    for old in _flat(kept):
        for new in _flat(sent):
            same_sheet = _sheet(old) == _sheet(new) and not _SAYS_NOTHING.fullmatch(_sheet(new))
            if same_sheet or _overlap(old, new) > 0.5:
                return True
    return False


def same_series(kept: Tables, sent: Tables) -> bool:
    """Whether they have a table with the same columns, and names that differ only by a date or a copy mark.

    A statement or a model gains a column each month, so most of its columns will do.
    """
    may_grow = any(map(_is_figures, kept)) and any(map(_is_figures, sent))
    tables = [(old, new) for old in _flat(kept) for new in _flat(sent)]
    shared = any(same_columns(old, new) or (may_grow and _overlap(old, new) > 0.5) for old, new in tables)
    return shared and file_names.are_alike(kept[0].source, sent[0].source)


def same_columns(one: Dataset | Listed, other: Dataset | Listed) -> bool:
    return _columns(one) == _columns(other)


def is_older(sent: Tables, kept: Sequence[Listed]) -> bool:
    """Whether the sent file is older than the kept one, by the dates in their names, or else in their rows."""
    name, other = sent[0].source, kept[0].source
    if file_names.is_earlier(name, other) or file_names.is_earlier(other, name):
        return file_names.is_earlier(name, other)
    paired = pairs(kept, sent)
    dates = [(new.latest, paired[new.name].latest) for new in _flat(sent) if new.name in paired]
    earlier = [new < old for new, old in dates if new and old]
    return bool(earlier) and all(earlier)


def pairs(kept: Sequence[Listed], sent: Tables) -> dict[str, Listed]:
    """For each new table that has one, by its name, the kept table that it is a version of."""
    alone = len(_flat(kept)) == len(_flat(sent)) == 1

    def likeness(old: Listed, new: Dataset | Listed) -> float:
        if _is_figures(old) or _is_figures(new):
            return float(_is_figures(old) and _is_figures(new))
        if _sheet(old) and _sheet(old) == _sheet(new):
            return 2 + _overlap(old, new)
        if alone:
            return 1
        # Two sheets of a model often have the same columns, so these decide only where a sheet has no name.
        return _overlap(old, new) if not (_sheet(old) and _sheet(new)) else 0

    scored = [(likeness(old, new), old.name == new.name, new.name, old) for old in kept for new in sent]
    found: dict[str, Listed] = {}
    for score, _same_name, name, old in sorted(scored, key=lambda each: each[:2], reverse=True):
        if score > 0.5 and name not in found and old not in found.values():
            found[name] = old
    return found


def proven_for(name: str, kept: Sequence[Listed]) -> Proven:
    """How the kept files that this may be the next export of write their dates and numbers."""
    alike = (table for table in reversed(kept) if table.conventions and file_names.are_alike(table.source, name))
    return {frozenset(_columns(table)): table.conventions for table in alike}


def by_file(tables: Sequence[Listed]) -> dict[str, list[Listed]]:
    """The tables of each series, in the order given."""
    files: dict[str, list[Listed]] = {}
    for table in tables:
        files.setdefault(table.series, []).append(table)
    return files


def stand_ins(kept: Sequence[Listed]) -> dict[str, Listed]:
    """For each lineage that has one, its table in the newest next export that nobody has decided about yet."""
    files = list(by_file(kept).values())
    found: dict[str, Listed] = {}
    for sent in reversed([file for file in files if file[0].follows]):
        for earlier in files:
            if earlier[0].upload_id < sent[0].upload_id and same_series(earlier, sent):
                paired = pairs(earlier, sent)
                found |= {paired[new.name].lineage: new for new in sent if new.name in paired}
    return found


def _flat(tables: Tables) -> list[Dataset | Listed]:
    """A file's tables without its table of figures, whose columns are the same in every file."""
    return [table for table in tables if not _is_figures(table)]


def _is_figures(table: Dataset | Listed) -> bool:
    return FIGURES in table.name and {"label", "period", "value"} <= _columns(table)


def _sheet(table: Dataset | Listed) -> str:
    found = _SHEET.search(table.summary[:400])
    return found[1].casefold() if found else ""


def _overlap(one: Dataset | Listed, other: Dataset | Listed) -> float:
    """The share of their columns that both have. A table that has only gained or lost some is mostly the same."""
    fewer, more = sorted((_columns(one), _columns(other)), key=len)
    share = len(fewer & more) / (len(more) or 1)
    return max(share, 0.6) if len(fewer) > 1 and fewer <= more else share


def _columns(table: Dataset | Listed) -> set[str]:
    """A table's column names, without `_row` and those that only one month's stray cells may have called for."""
    names = {column.name for column in summary.columns(table.summary)} - {"_row"}
    return names - {f"{name}_{beside}" for name in names for beside in ("text", "unit")}
