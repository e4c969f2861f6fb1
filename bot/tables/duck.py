"""DuckDB, as both the reader and the queries use it."""

from functools import cache
from pathlib import Path

import duckdb


def connect() -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(
        config={
            "memory_limit": "768MB",
            "threads": 2,
            "temp_directory": "",  # or the memory limit would become a way to fill the disk
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
    return db.execute("SET TimeZone = 'UTC'")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def parquet(db: duckdb.DuckDBPyConnection, table: str) -> bytes:
    """By way of a scratch file in the working directory."""
    db.execute(f"COPY {table} TO 'table.parquet' (COMPRESSION zstd, COMPRESSION_LEVEL 1)")
    return Path("table.parquet").read_bytes()


@cache
def reserved_words() -> frozenset[str]:
    keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    return frozenset(word for (word,) in duckdb.execute(keywords).fetchall())


def is_numeric(kind: str) -> bool:
    return kind.startswith(("BIGINT", "DECIMAL", "DOUBLE"))
