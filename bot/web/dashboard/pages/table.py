"""One table of the library, under its own headings, with its file's other sheets and versions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from babel.dates import format_date
from babel.numbers import format_decimal

from bot.core.isolation import Stopped
from bot.core.language import _, spoken
from bot.store import datasets, paging, uploads
from bot.store.database import Tx
from bot.store.datasets import Listed
from bot.store.paging import Listing
from bot.tables import summary, viewing
from bot.tables.query import exports_of
from bot.web.dashboard.problems import Problem, not_found
from bot.web.dashboard.visit import Visit

ROWS = 50
VERSIONS = 12


@dataclass(frozen=True)
class Tab:
    """A table, named as its file names it."""

    table: Listed
    title: str


def as_sent(tables: Sequence[Listed]) -> list[Tab]:
    """A tab for each of a file's sheets. The bot's own table of figures gets one only if there is nothing else."""
    own = [table for table in tables if not viewing.is_of_figures(table.summary)] or list(tables)
    titles = [viewing.sheet_of(table.summary) or table.source or table.name for table in own]
    return [
        Tab(table, title if titles.count(title) == 1 else f"{title} {titles[: at + 1].count(title)}")
        for at, (table, title) in enumerate(zip(own, titles, strict=True))
    ]


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    table, siblings = await _asked_for(tx, visit)
    first = max((visit.number("upto") or 1) - 1, 0)  # a version never changes, so a row's place is its key
    if sheet := viewing.sheet_as_displayed(await datasets.displayed(tx, table)) if len(table.uploads) == 1 else None:
        headings, rows, total = ["", *sheet[0][1:]], sheet[1:][first : first + ROWS], len(sheet) - 1
    else:
        headings, rows, total = await _rows(tx, table, first)
    back = first - ROWS + 1 if first > ROWS else None
    versions = await uploads.of_series(tx, table.series)
    return {
        "template": "table",
        "table": table,
        "sheets": as_sent(siblings),
        "headings": headings,
        "rows": Listing(rows, total, min(first, total), back, first + ROWS + 1 if first + ROWS < total else None),
        "versions": paging.page_of(versions, lambda version: version.id, VERSIONS, visit.number("versions")),
    }


async def _asked_for(tx: Tx, visit: Visit) -> tuple[Listed, list[Listed]]:
    """The table that the address names, and all the tables of that version of its file.

    If the version lacks that table, its first is returned instead.
    """
    lineage = (await datasets.names(tx, visit.chat_id)).get(visit.text("table"))
    version = await uploads.get(tx, visit.chat_id, visit.number("version") or 0)
    if not lineage or (visit.text("version") and not version):
        raise not_found()
    current = await datasets.listed(tx, visit.chat_id)
    upload_id = version.id if version else next((each.upload_id for each in current if each.lineage == lineage), None)
    upload_id = upload_id or (await datasets.last_of(tx, visit.chat_id, lineage)).upload_id
    tables = [each for each in current if each.upload_id == upload_id] or await datasets.of_upload(tx, upload_id)
    if not tables:
        raise not_found()
    return next((each for each in tables if each.lineage == lineage), as_sent(tables)[0].table), tables


async def _rows(tx: Tx, table: Listed, first: int) -> tuple[list[str], list[list[str]], int]:
    try:
        view = await viewing.rows(exports_of(tx, await datasets.parts(tx, table)), first, ROWS)
    except Stopped:
        raise Problem(503, _("That table could not be read just now"), _("Try again in a minute.")) from None
    remarks = {column.name: column.remark for column in summary.columns(table.summary)}
    headings = [_heading(name, view.headings.get(name), remarks.get(name, "")) for name in view.columns]
    rows = [
        [_cell(value, name, remarks.get(name, "")) for name, value in zip(view.columns, row, strict=True)]
        for row in view.rows
    ]
    return headings, rows, view.total


def _heading(name: str, own: str | None, remark: str) -> str:
    """A column's heading, with its unit.

    A table stored by an earlier release has only its columns' names, and the headings that differ from them.
    """
    if name == "_row":
        return ""
    headed = re.search(r"headed “(.*)”", remark)
    heading = own or (headed[1] if headed else name.replace("_", " ").strip())
    unit = re.search(r"(?:^|; )in (\S+)$", remark)
    return f"{heading} ({unit[1]})" if unit and unit[1] not in heading else heading


def _cell(value: Any, name: str, remark: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return _("Yes") if value else _("No")
        case datetime():
            return f"{format_date(value, locale=spoken())}, {value:%H:%M}"
        case date():
            return format_date(value, locale=spoken())
        case int() | float() | Decimal() if "percentages as fractions" in remark:
            return format_decimal(Decimal(str(value)) * 100, "#,##0.####", locale=spoken()) + "%"
        case int() if name == "_row" or abs(value) < 10_000 or re.search(r"(^|_)(id|no|nr|number|zip|code)$", name):
            return str(value)  # a year or a code has no thousands
        case Decimal() if value.as_tuple().exponent == -2:
            return format_decimal(value, "#,##0.00", locale=spoken())
        case int() | float() | Decimal():
            return format_decimal(value, "0.##########" if -1 < value < 1 else "#,##0.####", locale=spoken())
    return str(value)
