"""DuckDB, as both the reader and the queries use it."""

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
