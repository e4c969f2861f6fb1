"""Runs the standing queries whose tables have changed, and tells each chat what came of it.

A tripwire and a metric differ only in what they make of the rows.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from bot.commands.decisions import tripwires
from bot.commands.numbers import news
from bot.core.items import Item
from bot.core.language import speaking
from bot.core.metrics import ByMonth
from bot.library.metric_rows import by_month
from bot.routing.event import Services
from bot.routing.routes import Routes
from bot.store import chats, items, metrics, outbox, standing
from bot.store.database import Database, Tx
from bot.store.standing import StandingQuery, Unchecked
from bot.tables.query import QueryError, QueryResult, query

routes = Routes()


@dataclass
class Check:
    """One run of a standing query."""

    query: StandingQuery
    results: list[QueryResult] = field(default_factory=list)  # of its query and then its plan's, as far as they ran
    months: list[ByMonth] = field(default_factory=list)  # the same, for a metric
    earlier: dict[int, tuple[QueryResult, ByMonth] | None] = field(default_factory=dict)  # by the version that was read
    error: str | None = None

    @property
    def sources(self) -> set[Item]:
        results = [*self.results, *(found[0] for found in self.earlier.values() if found)]
        return {item for result in results for item in result.sources}


@routes.duty
async def run_standing_queries(services: Services) -> None:
    by_place = defaultdict(list)
    for each in await services.db.look(standing.due):
        by_place[each.place].append(each)
    for place, due in by_place.items():
        today = services.db.clock().astimezone(services.db.zone).date()
        checks = [await _run(services.db, each, today) for each in due]
        with speaking(await services.db.look(chats.language, place.chat)):
            await services.db.transact(_report, checks)


routes.urgent[Unchecked] = run_standing_queries


async def _run(db: Database, due: StandingQuery, today: date) -> Check:
    check = Check(due)
    try:
        for sql in filter(None, (due.sql, due.plan_sql)):
            result = await query(db, due.place.chat, sql, next_exports=True)
            if due.item.kind == "metric":
                check.months.append(by_month(result, today))
            check.results.append(result)
    except QueryError as error:
        check.error = str(error)
    if check.months and not due.reads_the_clock:
        for version in await db.look(metrics.unread_versions, due.place.chat, due.item.id):
            if Item("upload", version) not in check.results[0].sources:
                check.earlier[version] = await _read_earlier(db, due, version, today)
    return check


async def _read_earlier(
    db: Database, due: StandingQuery, version: int, today: date
) -> tuple[QueryResult, ByMonth] | None:
    try:
        result = await query(db, due.place.chat, due.sql, versions=[version])
        return result, by_month(result, today)
    except QueryError:
        return None  # it was laid out otherwise then


async def _report(tx: Tx, checks: Sequence[Check]) -> None:
    """Store the results of one place's checks, and post the news.

    One export may move twenty metrics, so they share a message.
    """
    place = checks[0].query.place
    await items.lock(tx, place.chat)
    before = await metrics.of_chat(tx, place.chat)
    broken: dict[int, str] = {}
    for check in checks:
        if not await items.all_kept(tx, place.chat, check.sources):
            continue  # it stays due, and is run again without what was forgotten
        if not await standing.settle(tx, check.query, broken=check.error is not None):
            continue
        new_error = None if check.query.broken_since else check.error
        if check.query.item.kind == "metric":
            await _record(tx, check)
            broken |= {check.query.item.id: new_error} if new_error else {}
        elif new_error:
            await tripwires.report_error(tx, place.chat, check.query.item.id, new_error)
        elif check.results:
            await tripwires.report(tx, place.chat, check.query.item.id, check.results[0])
    after = await metrics.of_chat(tx, place.chat)
    for post in filter(None, (news.of_changes(before, after, tx.today), news.of_errors(after, broken))):
        await outbox.put(tx, place, post)


async def _record(tx: Tx, check: Check) -> None:
    metric_id = check.query.item.id
    record = partial(metrics.record_read, tx, check.query.place.chat, metric_id)
    read = await metrics.versions_read(tx, metric_id)
    for planned, result, values in zip((False, True), check.results, check.months, strict=False):
        versions = set() if planned else {item.id for item in result.sources}
        awaits_a_tap = result.doubted and result.stand_ins  # a member's export, in place of an owner's table
        is_old_news = check.query.reads_the_clock and not planned and versions <= read
        if not (awaits_a_tap or is_old_news):
            await record(values, result.sources, planned=planned, gaps_only=result.doubted)
            read |= versions
    for result, values in filter(None, check.earlier.values()):
        await record(values, result.sources, planned=False, gaps_only=True)
    await metrics.mark_read(tx, metric_id, read | check.earlier.keys())
