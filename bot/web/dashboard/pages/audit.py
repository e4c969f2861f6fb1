"""The audit table, as pages and as CSV."""

import asyncio
import codecs
import re
from collections.abc import AsyncIterator, Sequence
from typing import Any

from starlette.responses import Response, StreamingResponse

from bot.core.errors import UserError
from bot.core.language import _
from bot.store import audit, exports, listings
from bot.store.database import Database, Row, Tx
from bot.web.dashboard.problems import Problem
from bot.web.dashboard.visit import Visit

FILTERS = ("run", "persona", "status", "since")
SHOWN = 50
LAST_PAGE = 10**7  # an offset must fit 32 bits


async def page(tx: Tx, visit: Visit) -> dict[str, Any]:
    number = min(visit.number("page") or 1, LAST_PAGE)
    personas = sorted({persona for seats in visit.services.personas.values() for persona in seats})
    form = {"filters": _typed(visit), "statuses": audit.STATUSES, "personas": personas, "page": number}
    try:
        which = _filter(visit)
    except Problem as problem:
        return form | {"status": problem.status, "complaint": problem.remedy}
    turns = await listings.turns(tx, which, SHOWN + 1, skip=(number - 1) * SHOWN)
    return form | {"complaint": None, "turns": turns[:SHOWN], "more": len(turns) > SHOWN}


def as_csv(visit: Visit) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="audit.csv"'}
    return StreamingResponse(_chunks(visit.services.db, _filter(visit)), media_type="text/csv", headers=headers)


async def _chunks(db: Database, which: audit.Filter) -> AsyncIterator[bytes]:
    yield codecs.BOM_UTF8 + _lines(exports.AUDIT_COLUMNS, [])  # the mark tells Excel the encoding
    async for rows in audit.pages(db, which):
        yield await asyncio.to_thread(_lines, None, rows)


def _lines(columns: Sequence[str] | None, rows: Sequence[Row]) -> bytes:
    return "".join(exports.csv_lines(columns, rows)).encode()


def _typed(visit: Visit) -> dict[str, str]:
    return {name: visit.text(name) for name in FILTERS}


def _filter(visit: Visit) -> audit.Filter:
    db, typed = visit.services.db, _typed(visit)
    run = typed.pop("run").lstrip("#")
    try:
        if run and not re.fullmatch(r"[0-9]{1,16}", run):
            raise UserError(_("A run is named by its number, such as 12."))
        now = db.clock().astimezone(db.zone)
        return audit.Filter.typed(now, chat_id=visit.chat_id, run=int(run) if run else None, **typed)
    except UserError as error:
        raise Problem(400, _("That filter cannot be read"), str(error)) from None
