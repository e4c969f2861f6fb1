"""Finds other spellings of the values in a query: a filter on 'Porto' silently misses PORTO."""

import re
from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from bot.tables.duck import literal, quoted

_LITERAL = re.compile(r"'((?:[^']|'')*)'")
_MOST = 10


def missed(db: DuckDBPyConnection, tables: Iterable[str], sql: str) -> tuple[str, ...]:
    """The stored values that differ from a quoted one only in spelling, each as `sales.city = 'PORTO'`."""
    texts = {text.replace("''", "'") for text in _LITERAL.findall(sql) if any(map(str.isalpha, text))}
    if not texts:
        return ()
    alike = ", ".join(_plain(literal(text)) for text in texts)
    words, found = set(re.findall(r"\w+", sql.lower())), []
    for name in tables:
        table = db.table(quoted(name))
        for column, kind in zip(table.columns, table.types, strict=True):
            if column in words and str(kind) == "VARCHAR":
                seen = "lower" if _ignores_case(sql, column) else ""
                found_by_it = ", ".join(f"{seen}({literal(text)})" for text in texts)
                others = db.execute(f"""
                    FROM (SELECT DISTINCT {quoted(column)} AS cell FROM {quoted(name)})
                    WHERE {_plain("cell")} IN ({alike}) AND {seen}(cell) NOT IN ({found_by_it})
                    ORDER BY 1 LIMIT {_MOST}
                """).fetchall()
                found += [f"{name}.{column} = {literal(cell)}" for (cell,) in others]
    return tuple(found[:_MOST])


def _ignores_case(sql: str, column: str) -> bool:
    name = rf'(?:\w+\.)?"?\b{re.escape(column)}\b"?'
    return bool(re.search(rf"(?:lower|upper)\((?:trim\()?{name}|{name}\s+ilike", sql.lower()))


def _plain(text: str) -> str:
    """SQL for a text without its case, accents, spaces and punctuation."""
    return rf"regexp_replace(lower(strip_accents({text})), '[\s.,_-]+', '', 'g')"
