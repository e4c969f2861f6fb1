"""DuckDB, as both the reader and the queries use it."""

import json
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import cache

import duckdb
from fsspec.implementations.memory import MemoryFileSystem

SCRATCH = "memory"  # the file system through which DuckDB gets and gives bytes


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
    db.register_filesystem(MemoryFileSystem())
    return db.execute("SET TimeZone = 'UTC'")


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def scratch(data: bytes = b"") -> Iterator[str]:
    """Yield the path of a temporary file in memory. One on disk would outlive a kill, and keep forgotten data."""
    files, path = MemoryFileSystem(), f"{SCRATCH}:///{uuid.uuid4().hex}"
    files.pipe_file(path, data)
    try:
        yield path
    finally:
        files.rm_file(path)


def parquet(db: duckdb.DuckDBPyConnection, table: str, headings: Mapping[str, str] | None = None) -> bytes:
    """A table as Parquet. `headings` are the file's own, by column, and are kept for showing the table to people."""
    options = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, USE_TMP_FILE false"
    if headings:
        options += f", KV_METADATA {{headings: {literal(json.dumps(headings).encode().hex())}}}"
    with scratch() as path:
        db.execute(f"COPY {table} TO '{path}' ({options})")
        return bytes(MemoryFileSystem().cat_file(path))


def latest_date(db: duckdb.DuckDBPyConnection, parquet: bytes) -> date | None:
    """The latest date in a table's first column of dates, or None."""
    with scratch(parquet) as path:
        rows = db.read_parquet(path)
        dated = (
            name for name, kind in zip(rows.columns, rows.types, strict=True) if str(kind) in ("DATE", "TIMESTAMP")
        )
        column = next(dated, None)
        return rows.aggregate(f"max({quoted(column)})::DATE").fetchall()[0][0] if column else None


@cache
def reserved_words() -> frozenset[str]:
    keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    return frozenset(word for (word,) in duckdb.execute(keywords).fetchall())


def is_numeric(kind: str) -> bool:
    return kind.startswith(("BIGINT", "DECIMAL", "DOUBLE"))
