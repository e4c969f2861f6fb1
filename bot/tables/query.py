"""Read-only SQL over a chat's tables, and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.core.isolation import Stopped, isolated
from bot.core.text import storable

if TYPE_CHECKING:  # the child process imports this module, and has no use for SQLAlchemy
    from bot.store.datasets import Dataset

MAX_ROWS = 200
MAX_CHARACTERS = 500_000
SECONDS = 15
_NARROW = "Filter or aggregate more, and check that every join has a condition."


class QueryError(Exception):
    """Why a query gave no result, in words that help its author mend it."""


@dataclass(frozen=True)
class Result:
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    more: bool  # there were rows beyond these


async def query(datasets: Sequence["Dataset"], sql: str) -> Result:
    if not datasets:
        raise QueryError("This chat has no tables. They come from the CSV and XLSX files that are sent to it.")
    named = [dataset for dataset in datasets if dataset.name in sql.lower()]  # the others need not be loaded
    tables = {dataset.name: dataset.parquet for dataset in named or datasets}
    known = [dataset.name for dataset in datasets]
    try:
        return await isolated(_run, tables, storable(sql), known, seconds=SECONDS)
    except Stopped as reason:
        raise QueryError(f"The query was stopped: it {reason}. {_NARROW}") from None


def _run(tables: dict[str, bytes], sql: str, known: list[str]) -> Result:
    import duckdb

    from bot.tables.duck import connect, quoted

    db = connect()
    try:
        statements = db.extract_statements(sql)
        # A PIVOT is parsed as MULTI. Whatever else hides there can only touch this throwaway copy.
        if [statement.type.name for statement in statements] not in (["SELECT"], ["MULTI"]):
            raise QueryError("Send exactly one SELECT statement. The tables are read-only.")
        for number, (name, parquet) in enumerate(tables.items()):
            Path(f"{number}.parquet").write_bytes(parquet)
            db.execute(f"CREATE TABLE {quoted(name)} AS FROM '{number}.parquet'")
        db.execute("SET enable_external_access = false; SET lock_configuration = true")
        rows = db.execute(sql).fetchmany(MAX_ROWS + 1)
    except duckdb.OutOfMemoryException:
        raise Stopped("needed too much memory") from None
    except duckdb.PermissionException:
        raise QueryError(f"Files and the network are out of reach. The tables are: {', '.join(known)}.") from None
    except duckdb.CatalogException as error:
        raise QueryError(f"{str(error).splitlines()[0][:1000]} The tables are: {', '.join(known)}.") from None
    except duckdb.Error as error:
        raise QueryError(str(error)[:1000]) from None
    if len(repr(rows)) > MAX_CHARACTERS:
        raise QueryError("The result is too large. Select fewer columns or shorter values.")
    return Result(tuple(column[0] for column in db.description), tuple(rows[:MAX_ROWS]), more=len(rows) > MAX_ROWS)
