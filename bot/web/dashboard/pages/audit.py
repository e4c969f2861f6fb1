"""The audit table, as pages and as CSV."""

import asyncio
import codecs
from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict
from typing import Any

from starlette.responses import Response, StreamingResponse

from bot.store import audit, exports, listings
from bot.store.database import Database, Row, Tx
from bot.web.dashboard import audit_filter, people
from bot.web.dashboard.audit_filter import Form
from bot.web.dashboard.problems import Problem
from bot.web.dashboard.visit import Visit

SHOWN = 50
LAST_PAGE = 10**7  # an offset must fit 32 bits


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    form, personas = Form.of(visit), visit.services.personas
    advisers = sorted({people.adviser(persona, personas) for seats in personas.values() for persona in seats})
    shown: dict[str, Any] = {
        "filters": asdict(form),
        "statuses": audit_filter.STATUSES,
        "advisers": advisers,
        "complaint": None,
        "chosen": None,
    }
    try:
        which = audit_filter.read(visit, form)
    except Problem as problem:
        return shown | {"status": problem.status, "complaint": problem.remedy}
    shown["chosen"], upto = which.status, visit.number("upto")
    if (number := min(visit.number("page") or 1, LAST_PAGE)) > 1:
        upto = await listings.turn_at(tx, which, (number - 1) * SHOWN)
        if not upto:
            return shown | {"turns": None}
    turns = await listings.turns(tx, which, SHOWN, upto)
    names = {turn.id: turn.metadata.get("seat") or people.adviser(turn.persona, personas) for turn in turns.rows}
    return shown | {"turns": turns, "names": names}


def as_csv(visit: Visit) -> Response:
    which = audit_filter.read(visit, Form.of(visit))
    headers = {"Content-Disposition": 'attachment; filename="audit.csv"'}
    return StreamingResponse(_chunks(visit.services.db, which), media_type="text/csv", headers=headers)


async def _chunks(db: Database, which: audit.Filter) -> AsyncIterator[bytes]:
    yield codecs.BOM_UTF8 + _lines(exports.AUDIT_COLUMNS, [])  # the mark tells Excel the encoding
    async for rows in audit.pages(db, which):
        yield await asyncio.to_thread(_lines, None, rows)


def _lines(columns: Sequence[str] | None, rows: Sequence[Row]) -> bytes:
    return "".join(exports.csv_lines(columns, rows)).encode()
