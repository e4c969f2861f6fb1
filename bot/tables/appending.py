"""Reading several exports as one table, in which a row that two of them have counts once."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from bot.core.language import _
from bot.tables import summary
from bot.tables.sheet import BadTable

if TYPE_CHECKING:  # the bot's own process only hands these functions to a child, and never loads DuckDB
    from duckdb import DuckDBPyConnection

_KEY_NAME = re.compile(
    r"(^|_)(u?u?id|key|no|nr|num|number|ref|reference|invoice|order|ticket|receipt|transaction|sku)$"
    r"|nummer$|^(rechnung|beleg|factura|n[uú]mero|номер|рахунок)"
)
_MOVES = "stat|stage|updat|modif|chang|last|clos|due"
_MAY_CHANGE = re.compile(f"{_MOVES}|paid|cancel|balance")  # while a row stays
_PERIOD = re.compile(r"(^|_)(period|month|statement|monat|zeitraum|mes|місяць|період)(_|$)")
_REMARK = re.compile("note|comment")
_EDITED = re.compile(f"{_REMARK.pattern}|status|^state$|complet|settle|categor|gl_code|amount_?(paid|due)")
_BALANCE = re.compile("balance|saldo")


@dataclass(frozen=True)
class Export:
    """One upload's rows of a table."""

    parquet: bytes = field(repr=False)
    summary: str
    source: str
    sent_on: date
    key: str | None = None  # the column by which its rows replace those of earlier exports


@dataclass(frozen=True)
class Appended:
    """The result of appending the last of several exports."""

    key: str | None
    summary: str  # of them all
    repeated: int  # rows that an earlier export had too


def append(exports: Sequence[Export]) -> Appended:
    """Work out the key, summary and repeated rows of appending the last export to the others.

    Raises BadTable if it cannot be added up with them.
    """
    from bot.tables import duck

    remarks = _remarks(exports)
    with duck.connect() as db:
        kinds = _stack(db, exports)
        if clash := next((name for name, each in kinds.items() if len(each) > 1), None):
            reason = _("Their column {column} holds different kinds of values. Replace, or keep both.", column=clash)
            raise BadTable(reason)
        *earlier, last = exports
        key = _key(db, kinds, len(earlier))
        _join(db, "before", kinds, earlier)
        _join(db, "joined", kinds, [*earlier, replace(last, key=key)])
        [(added,)] = db.execute(f"SELECT count(*) FROM _stacked WHERE _part = {len(earlier)}").fetchall()
        repeated = len(db.table("before")) + added - len(db.table("joined"))
        origin = f"several exports, the latest being {last.source}"
        return Appended(key, summary.write(db, "joined", origin, remarks, []), repeated)


def load(db: "DuckDBPyConnection", name: str, exports: Sequence[Export]) -> None:
    """Make the table `name` of one export, or of several that were appended."""
    from bot.tables import duck

    if len(exports) > 1:
        _join(db, name, _stack(db, exports), exports)
        db.execute("DROP TABLE _stacked")
    else:
        with duck.scratch(exports[0].parquet) as path:
            db.execute(f"CREATE TABLE {duck.quoted(name)} AS FROM read_parquet('{path}')")


def load_history(db: "DuckDBPyConnection", name: str, exports: Sequence[Export]) -> None:
    """Make the table `name` of every row of each export, with where it is from."""
    from bot.tables import duck

    _stack(db, exports)
    files, days = [each.source for each in exports], [each.sent_on for each in exports]
    db.execute(
        f"CREATE TABLE {duck.quoted(name)} AS SELECT * EXCLUDE _part, "
        "$files[_part + 1] AS _file, _part + 1 AS _version, $days[_part + 1] AS _sent FROM _stacked",
        {"files": files, "days": days},
    )
    db.execute("DROP TABLE _stacked")


def as_one(exports: Sequence[Export]) -> bytes:
    """Join several appended exports into one Parquet file."""
    from bot.tables import duck

    with duck.connect() as db:
        load(db, "joined", exports)
        return duck.parquet(db, "joined")


def _stack(db: "DuckDBPyConnection", exports: Sequence[Export]) -> dict[str, set[str]]:
    """Make the table `_stacked`, where `_part` numbers the exports. Returns the kinds of value in each column."""
    from bot.tables import duck

    kinds: dict[str, set[str]] = {}
    selects = []
    db.execute(f"SET max_expression_depth = {1000 + 4 * len(exports)}")
    with ExitStack() as files:
        for number, export in enumerate(exports):
            path = files.enter_context(duck.scratch(export.parquet))
            rows = db.read_parquet(path)
            [counts] = rows.aggregate("count(COLUMNS(*))").fetchall()
            selected = [f"{number} AS _part"]
            for name, kind, cells in zip(rows.columns, map(str, rows.types), counts, strict=True):
                # An empty column has no type of its own.
                selected.append(duck.quoted(name) if cells else f"NULL AS {duck.quoted(name)}")
                if cells and name != "_row":
                    family = "number" if duck.is_numeric(kind) else kind.replace("TIMESTAMP", "DATE")
                    kinds.setdefault(name, set()).add(family)
            selects.append(f"SELECT {', '.join(selected)} FROM read_parquet('{path}')")
        db.execute(f"CREATE TABLE _stacked AS {' UNION ALL BY NAME '.join(selects)}")
    return kinds


def _join(db: "DuckDBPyConnection", name: str, kinds: dict[str, set[str]], exports: Sequence[Export]) -> None:
    """Make the table `name` from `_stacked`, without the rows that a later export replaces.

    A row gives way to a later one with its key. With no key, only to its equal, and only if it has a date.
    """
    from bot.tables.duck import quoted

    keys = {export.key for export in exports[1:]}
    dated = " OR ".join(f"{quoted(each)} NOT NULL" for each in _dates(kinds)) or "false"
    counters, replaced = [], []

    def is_later(key: str | None, alike: str) -> str:
        parts = ", ".join(str(number) for number, export in enumerate(exports) if export.key == key)
        return f"_part < max(_part) FILTER (_part IN ({parts})) OVER (PARTITION BY {alike})"

    replaced += [is_later(key, quoted(key)) for key in keys if key]
    for number, (condition, columns) in enumerate(_equalities(kinds) if None in keys else ()):
        alike = ", ".join(map(quoted, columns))
        counters.append(f"row_number() OVER (PARTITION BY _part, {alike} ORDER BY _row) AS _nth{number}")
        replaced.append(f"(({dated}) AND {condition} AND {is_later(None, f'_nth{number}, {alike}')})")
    unwanted = ", ".join(["_part", *(f"_nth{number}" for number in range(len(counters)))])
    db.execute(f"""
        CREATE TABLE {quoted(name)} AS SELECT * EXCLUDE ({unwanted})
        FROM (SELECT {", ".join(["*", *counters])} FROM _stacked WHERE _part < {len(exports)})
        {f"QUALIFY NOT coalesce({' OR '.join(replaced)}, false)" if replaced else ""} ORDER BY _part, _row
    """)


def _equalities(kinds: dict[str, set[str]]) -> list[tuple[str, list[str]]]:
    """When two rows with no key are one transaction: a condition on the earlier, and the columns that must agree.

    A status or a category may have been edited since. A pending row had no balance yet.
    """
    from bot.tables.duck import quoted

    def still_tell(columns: list[str]) -> bool:
        return all(any(kinds[each] == {kind} for each in columns) for kind in ("number", "DATE"))

    lasting = [each for each in kinds if not _EDITED.search(each)]
    lasting = lasting if still_tell(lasting) else list(kinds)
    others = [each for each in lasting if not _BALANCE.search(each)]
    pending = [(f"{quoted(each)} IS NULL", others) for each in lasting if each not in others]
    return [("true", lasting), *(pending if still_tell(others) else ())]


def _key(db: "DuckDBPyConnection", kinds: dict[str, set[str]], last: int) -> str | None:
    """The column that identifies a row across exports, even when the row has changed. None if there is none."""
    from bot.tables.duck import quoted

    def holds(condition: str, rows: str = "_stacked") -> bool:
        return bool(db.execute(f"SELECT {condition} FROM {rows}").fetchall()[0][0])

    for name, kind in kinds.items():
        column, others = quoted(name), [other for other in kinds if other != name]
        if not holds(f"count(*) = count(DISTINCT (_part, {column})) AND count(*) = count({column})"):
            continue
        if kind == {"DATE"}:  # a month or a day whose figures were revised
            monthly = f"bool_and(day({column}) = 1) OR bool_and({column} = last_day({column}))"
            daily = f"count(*) > 2 AND count(*) = 1 + date_diff('day', min({column}), max({column}))"
            is_series = holds(monthly) or holds(daily, f"_stacked WHERE _part = {last}")
            if is_series and all(kinds[other] == {"number"} or _REMARK.search(other) for other in others):
                return name
            continue
        is_code = kind == {"VARCHAR"} and holds(rf"bool_and(regexp_full_match({column}, '[\w#/.-]*\d[\w#/.-]*'))")
        if not others or not (is_code or _KEY_NAME.search(name)):
            continue
        # Line numbers start again in each export, and a customer has a row in each month: their rows do not agree.
        matched = f"_stacked new JOIN _stacked old USING ({column}) WHERE new._part = {last} AND old._part < {last}"
        steady = [other for other in others if not _MAY_CHANGE.search(other)]
        agrees = {other: f"(new.{quoted(other)} IS NOT DISTINCT FROM old.{quoted(other)})::INT" for other in steady}
        same_day = " OR ".join(f"avg({agrees[other]}) > 0.5" for other in _dates(kinds) if other in steady)
        same_rows = same_day or "count(*) > 0"
        if steady and (not same_day or holds(f"min({column})::VARCHAR = '1'")):
            same_rows = f"({same_rows}) AND avg({' + '.join(agrees.values())}) >= {len(steady) / 2}"
        for period in map(quoted, filter(partial(_may_be_period, kinds), others)):  # as in the next month's payroll
            same_rows = f"({same_rows}) AND NOT coalesce(bool_and(new.{period} <> old.{period}), false)"
        if holds(same_rows, matched):
            return name
    return None


def _may_be_period(kinds: dict[str, set[str]], column: str) -> bool:
    return bool(_PERIOD.search(column)) or (kinds[column] == {"DATE"} and not re.search(_MOVES, column))


def _dates(kinds: dict[str, set[str]]) -> list[str]:
    return [name for name, each in kinds.items() if each == {"DATE"}]


def _remarks(exports: Sequence[Export]) -> dict[str, str]:
    """Merge the exports' remarks on their columns. Raises BadTable if they disagree on a column's currency."""
    remarks: dict[str, str] = {}
    for export in exports:
        for name, _type, remark in summary.columns(export.summary):
            units = {each.rpartition("; ")[2] for each in (remark, remarks.get(name, ""))}
            if sum(unit.startswith("in ") and unit != "in UTC" for unit in units) > 1:
                raise BadTable(_("Their column {column} is in different units. Replace, or keep both.", column=name))
            remarks[name] = remark or remarks.get(name, "")
    return remarks
