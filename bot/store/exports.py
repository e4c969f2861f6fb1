"""Rows as CSV and JSON."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from bot.store import audit
from bot.store.database import Tx
from bot.store.schema import invocations

AUDIT_COLUMNS = [column.name for column in invocations.columns]
_PAGE = 50  # rows, each of which holds a whole question and answer


def csv_lines(columns: Sequence[str] | None, rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    for row in [columns, *rows] if columns else rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_cell, row))
        yield line.getvalue()


async def latest_as_csv(tx: Tx, which: audit.Filter, most_bytes: int) -> tuple[bytes, bool]:
    """The newest turns that fit, oldest first, and whether any were left out."""
    header = codecs.BOM_UTF8 + next(csv_lines(AUDIT_COLUMNS, [])).encode()
    lines: list[bytes] = []
    size, query = len(header), which.query().order_by(invocations.c.id.desc()).limit(_PAGE)
    page = await tx.all(query)
    while page and size <= most_bytes:
        for line in map(str.encode, csv_lines(None, page)):
            size += len(line)
            if size <= most_bytes:
                lines.append(line)
        page = await tx.all(query.where(invocations.c.id < page[-1].id))
    return b"".join([header, *reversed(lines)]), size > most_bytes


def json_object(columns: Sequence[str], row: Sequence[Any]) -> str:
    """Write a row as a JSON object, with money as a number with its exact digits, which `json` cannot do."""
    values = (f"{v:f}" if isinstance(v, Decimal) else json.dumps(v, default=_iso, ensure_ascii=False) for v in row)
    return "{" + ", ".join(f'"{name}": {value}' for name, value in zip(columns, values, strict=True)) + "}"


def _iso(moment: date) -> str:
    return moment.isoformat()


def _cell(value: Any) -> Any:
    match value:
        case dict() | list():
            return json.dumps(value, ensure_ascii=False)
        case date():
            return _iso(value)
        case str() if value.lstrip().startswith(tuple("=+-@＝＋－＠")) or value.startswith(("\t", "\r", "\n")):
            return f"'{value}"  # or a spreadsheet would run it as a formula
    return value
