"""`council audit`."""

import asyncio
import sys
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from bot.config.settings import Settings
from bot.core.errors import UserError, unknown
from bot.store import audit, exports, handovers
from bot.store.database import Database, Row
from bot.store.migrate import open_database
from bot.terminal.options import Files
from bot.terminal.startup import load, tell

Page = Sequence[Sequence[Any]]

SHOWN = 100
BRIEF = ("id", "run", "when", "persona", "model", "status", "tokens", "cost_usd")
SUMS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd")
GROUPS: dict[str, Callable[[Row, tzinfo], object]] = {
    "day": lambda row, zone: row.invoked_at.astimezone(zone).date(),
    "persona": lambda row, zone: row.persona,
    "model": lambda row, zone: row.model,
    "user": lambda row, zone: row.user_id,
}


@dataclass(frozen=True)
class Query:
    """The flags of `council audit`."""

    run: int | None
    persona: str | None
    status: str | None
    since: str | None
    by: str | None
    as_json: bool
    as_csv: bool

    def __post_init__(self) -> None:
        if self.as_json and self.as_csv:
            raise UserError("Choose --json or --csv, not both.")
        if self.by and self.by not in GROUPS:
            raise UserError(unknown("--by", self.by, GROUPS))


def show(files: Files, query: Query) -> None:
    asyncio.run(_show(load(files)[0], query))


async def _show(settings: Settings, query: Query) -> None:
    zone = settings.council_timezone
    which = audit.Filter.typed(
        datetime.now(zone), run=query.run, persona=query.persona, status=query.status, since=query.since
    )
    async with open_database(settings) as db:
        if query.by:
            await _write(query, [query.by, "turns", *SUMS], _totals(db, which, query.by))
        elif query.as_json or query.as_csv:
            await _write(query, exports.AUDIT_COLUMNS, audit.pages(db, which))
        else:
            await _write(query, BRIEF, _latest(db, which))


async def _totals(db: Database, which: audit.Filter, by: str) -> AsyncIterator[Page]:
    """The sums of each group. By model, what a turn cost before its fallback took over goes to its first model."""
    totals: defaultdict[Any, Counter[str]] = defaultdict(Counter)
    handed_over = await db.look(handovers.by_turn) if by == "model" else {}
    async for page in audit.pages(db, which):
        for row in page:
            totals[GROUPS[by](row, db.zone)].update(_sums(row), turns=1)
            if first := handed_over.get(row.id):
                totals[row.model].subtract(_sums(first))
                totals[first.model].update(_sums(first))
    yield [[key, *(totals[key][name] for name in ("turns", *SUMS))] for key in sorted(totals)]


def _sums(row: Row) -> dict[str, Any]:
    return {name: getattr(row, name) for name in SUMS}


async def _latest(db: Database, which: audit.Filter) -> AsyncIterator[Page]:
    turns = await db.look(audit.latest, which, SHOWN)
    if len(turns) == SHOWN:
        tell(f"The latest {SHOWN} turns. --json and --csv give them all.")
    yield [
        [
            t.id,
            t.run_id,
            f"{t.invoked_at.astimezone(db.zone):%m-%d %H:%M}",
            t.persona,
            t.model,
            t.status,
            audit.tokens(t),
            t.cost_usd,
        ]
        for t in turns
    ]


async def _write(query: Query, columns: Sequence[str], pages: AsyncIterator[Page]) -> None:
    if query.as_csv:
        sys.stdout.writelines(exports.csv_lines(columns, []))
        async for page in pages:
            sys.stdout.writelines(exports.csv_lines(None, page))
    elif query.as_json:
        separator = "["
        async for page in pages:
            for row in page:
                print(separator + exports.json_object(columns, row))
                separator = ","
        print("[]" if separator == "[" else "]")
    else:
        table = Table(*(Column(name, overflow="fold") for name in columns), box=None, pad_edge=False)
        async for page in pages:
            for row in page:
                table.add_row(*(Text(str(cell)) for cell in row))
        Console(width=None if sys.stdout.isatty() else 200).print(table if table.rows else "No turns match.")
